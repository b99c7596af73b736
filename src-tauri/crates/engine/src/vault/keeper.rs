//! Getting the data key, and holding it for the life of the process.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use clawtray_model::Id;
use clawtray_store::{Error, FileKey, Keys, Result};
use parking_lot::Mutex;

use super::{
    key_file::{KeyFile, Switching, Wrapped},
    secret::Secret,
};
use crate::{Keyring, KeyringState, Options, account::KEYRING_PATIENCE};

pub(crate) struct Keeper {
    folder: PathBuf,
    keyring: Arc<dyn Keyring>,
    held: Mutex<Option<(Id, Secret)>>,
}

fn locked(why: &str) -> Error {
    Error::Locked(format!("Your tasks are encrypted, and {why}"))
}

fn ask(keyring: &dyn Keyring, entry: &str, may_prompt: bool) -> Result<Secret> {
    match keyring.state() {
        KeyringState::Missing => Err(locked("no keyring is running. Start it, or use the recovery key.")),
        KeyringState::Locked if !may_prompt => {
            Err(locked("the keyring is locked. Unlock it, or use the recovery key."))
        }
        _ => keyring
            .get(entry)
            .map_err(|error| locked(&format!("the keyring did not give their key: {error}.")))?
            .and_then(|secret| Secret::parse(&secret))
            .ok_or_else(|| locked("their key is not in the keyring. Use the recovery key.")),
    }
}

impl Keeper {
    pub fn new(options: &Options) -> Self {
        Self { folder: options.data_dir.clone(), keyring: options.keyring.clone(), held: Mutex::default() }
    }

    /// Takes it from the keyring if that needs no dialog.
    pub(super) fn data_key(&self, file: &KeyFile) -> Result<Secret> {
        self.data_key_within(file, Some(KEYRING_PATIENCE))
    }

    pub(super) fn prompt(&self) -> Result<()> {
        KeyFile::read(&self.folder)?.map_or(Ok(()), |file| self.data_key_within(&file, None).map(drop))
    }

    /// With no time limit, the keyring may show its dialog.
    fn data_key_within(&self, file: &KeyFile, limit: Option<Duration>) -> Result<Secret> {
        if let Some((_, key)) = self.held.lock().as_ref().filter(|(id, _)| *id == file.id) {
            return Ok(key.clone());
        }
        let Wrapped::Keyring { entry, key } = &file.wrapped else {
            return Err(locked("need the passphrase or the recovery key."));
        };
        // On a thread of its own, since the keyring may hang and must not be called inside a runtime.
        let (keyring, entry, (reply, replied)) = (self.keyring.clone(), entry.clone(), mpsc::channel());
        thread::spawn(move || reply.send(ask(&*keyring, &entry, limit.is_none())).is_ok());
        let under = replied
            .recv_timeout(limit.unwrap_or(Duration::MAX))
            .map_err(|_| locked("the keyring does not answer."))??;
        let data_key = file.unwrap_key(key, &under).ok_or_else(|| {
            locked("the key in the keyring does not fit: it or keys.json was altered. Use the recovery key.")
        })?;
        self.hold(file, &data_key);
        Ok(data_key)
    }

    pub(super) fn unlock(&self, typed: &str) -> Result<()> {
        let Some(file) = KeyFile::read(&self.folder)? else { return Ok(()) };
        let recovered = || file.unwrap_key(file.recovery.as_ref()?, &Secret::parse(typed)?);
        let (found, wanted) = match &file.wrapped {
            Wrapped::Keyring { .. } => (recovered(), "the recovery key"),
            Wrapped::Passphrase { salt, key } => (
                recovered().or_else(|| file.unwrap_key(key, &Secret::from_passphrase(typed, &salt.0))),
                "the passphrase or the recovery key",
            ),
        };
        let wrong = || Error::Locked(format!("That is not {wanted}. Nothing was changed."));
        self.hold(&file, &found.ok_or_else(wrong)?);
        Ok(())
    }

    pub(super) fn hold(&self, file: &KeyFile, data_key: &Secret) {
        *self.held.lock() = Some((file.id, data_key.clone()));
    }
}

impl Keys for Keeper {
    fn file_keys(&self) -> Result<Vec<FileKey>> {
        let plain = FileKey::default();
        let Some(file) = KeyFile::read(&self.folder)? else { return Ok(vec![plain]) };
        let key = FileKey::raw(self.data_key(&file)?.derive("database").expose());
        Ok(match file.switching {
            None => vec![key],
            Some(Switching::On) => vec![key, plain],
            Some(Switching::Off) => vec![plain, key],
        })
    }
}
