//! A keyring in memory, which a test can lock or take away.

use std::collections::BTreeMap;

use clawtray_engine::{Keyring, KeyringState};
use parking_lot::Mutex;
use zeroize::Zeroizing;

pub struct FakeKeyring {
    pub state: Mutex<KeyringState>,
    pub secrets: Mutex<BTreeMap<String, String>>,
}

impl Default for FakeKeyring {
    fn default() -> Self {
        Self { state: Mutex::new(KeyringState::Ready), secrets: Mutex::default() }
    }
}

impl FakeKeyring {
    fn open(&self) -> Result<(), String> {
        if self.state() == KeyringState::Ready { Ok(()) } else { Err("the keyring is not open".into()) }
    }
}

impl Keyring for FakeKeyring {
    fn state(&self) -> KeyringState {
        *self.state.lock()
    }

    fn get(&self, name: &str) -> Result<Option<Zeroizing<String>>, String> {
        self.open().map(|()| self.secrets.lock().get(name).cloned().map(Zeroizing::new))
    }

    fn set(&self, name: &str, secret: &str) -> Result<(), String> {
        self.open().map(|()| _ = self.secrets.lock().insert(name.into(), secret.into()))
    }
}
