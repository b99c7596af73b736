//! The OS keyring. Any call may block, and reading a locked keyring blocks on its dialog without limit.

use zeroize::Zeroizing;

const SERVICE: &str = "clawtray";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyringState {
    Missing,
    Locked,
    Ready,
}

pub trait Keyring: Send + Sync {
    /// Never shows a dialog.
    fn state(&self) -> KeyringState;
    fn get(&self, name: &str) -> Result<Option<Zeroizing<String>>, String>;
    fn set(&self, name: &str, secret: &str) -> Result<(), String>;
}

pub struct SystemKeyring;

impl SystemKeyring {
    fn entry(&self, name: &str) -> Result<keyring::Entry, String> {
        // The keyring crate remembers "no service" for good, and at login the service may start after us.
        if self.state() == KeyringState::Missing {
            return Err("this system has no keyring".into());
        }
        keyring::Entry::new(SERVICE, name).map_err(|error| error.to_string())
    }
}

impl Keyring for SystemKeyring {
    #[cfg(target_os = "linux")]
    fn state(&self) -> KeyringState {
        use secret_service::{EncryptionType, blocking::SecretService};

        let Ok(service) = SecretService::connect(EncryptionType::Plain) else { return KeyringState::Missing };
        // With no collection yet, storing a secret shows a dialog too.
        match service.get_default_collection().and_then(|collection| collection.is_locked()) {
            Ok(false) => KeyringState::Ready,
            _ => KeyringState::Locked,
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn state(&self) -> KeyringState {
        KeyringState::Ready
    }

    fn get(&self, name: &str) -> Result<Option<Zeroizing<String>>, String> {
        match self.entry(name)?.get_password() {
            Ok(secret) => Ok(Some(Zeroizing::new(secret))),
            Err(keyring::Error::NoEntry) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    fn set(&self, name: &str, secret: &str) -> Result<(), String> {
        self.entry(name)?.set_password(secret).map_err(|error| error.to_string())
    }
}
