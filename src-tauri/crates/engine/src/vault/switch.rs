//! Turning encryption on and off.
//!
//! A switch first notes its goal in the key file, then converts one file after another, each whole or
//! not at all, and last clears the note. Whoever finds the note carries on from there.

use clawtray_model::Id;
use clawtray_store::{BackupReason, Upkeep, files::remove_folder};
use zeroize::Zeroizing;

use super::{
    Sealer,
    key_file::{Bytes, KeyFile, Switching, Wrapped, wrap},
    secret::Secret,
};
use crate::{Engine, Error, KeyringState, Result, mirror::WINDOW_STORAGE};

const LEAST_PASSPHRASE: usize = 8;
/// Where the app's own windows, and the one on the server's dashboard, keep their browser storage.
const BROWSER_STORAGE: [&str; 2] = [WINDOW_STORAGE, crate::web::STORAGE];

/// What the data key is to be kept under.
pub enum Protection {
    Keyring { may_prompt: bool },
    Passphrase(Zeroizing<String>),
}

/// To be shown once. It is stored nowhere.
pub struct RecoveryKey(Zeroizing<String>);

impl RecoveryKey {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl Engine {
    /// Gives the recovery key, unless encryption was on already and has one.
    pub fn turn_encryption_on(&self, protection: &Protection) -> Result<Option<RecoveryKey>> {
        self.keep_up(|upkeep| {
            self.finish_switch(upkeep)?;
            if KeyFile::read(self.data_dir())?.is_none() {
                upkeep.verify()?;
                let (id, data_key) = (Id::new_v4(), Secret::random());
                let file = KeyFile::new(id, self.protect(&data_key, id, protection)?);
                self.keeper.hold(&file, &data_key);
                self.switch(upkeep, file, Switching::On)?;
            }
            let file = self.key_file()?;
            file.recovery.is_none().then(|| self.issue_recovery_key(file)).transpose()
        })
    }

    pub fn turn_encryption_off(&self) -> Result<()> {
        self.keep_up(|upkeep| {
            let Some(file) = KeyFile::read(self.data_dir())? else { return Ok(()) };
            upkeep.verify()?;
            self.switch(upkeep, file, Switching::Off)
        })
    }

    /// Puts the data key under new protection and a new recovery key. The old ones stop working.
    pub fn renew_protection(&self, protection: &Protection) -> Result<RecoveryKey> {
        self.keep_up(|upkeep| {
            self.finish_switch(upkeep)?;
            let old = self.key_file()?;
            let wrapped = self.protect(&self.keeper.data_key(&old)?, old.id, protection)?;
            self.issue_recovery_key(KeyFile::new(old.id, wrapped))
        })
    }

    /// Deletes all that any window has stored. It holds copies only.
    pub fn erase_browser_storage(&self) -> Result<()> {
        for folder in BROWSER_STORAGE.map(|name| self.data_dir().join(name)) {
            // An open window may add a file while the others are being deleted.
            remove_folder(&folder).or_else(|_| remove_folder(&folder))?;
        }
        self.window_storage();
        Ok(())
    }

    fn key_file(&self) -> Result<KeyFile> {
        KeyFile::read(self.data_dir())?.ok_or_else(|| Error::Refused("Encryption is off.".into()))
    }

    fn protect(&self, data_key: &Secret, id: Id, protection: &Protection) -> Result<Wrapped> {
        match protection {
            Protection::Passphrase(passphrase) if passphrase.chars().count() < LEAST_PASSPHRASE => {
                Err(Error::Refused(format!("A passphrase needs at least {LEAST_PASSPHRASE} characters.")))
            }
            Protection::Passphrase(passphrase) => {
                let salt = Bytes(Secret::random().expose().to_vec());
                Ok(Wrapped::Passphrase {
                    key: wrap(data_key, id, &Secret::from_passphrase(passphrase, &salt.0)),
                    salt,
                })
            }
            Protection::Keyring { may_prompt } => {
                // A new entry each time, so that a crash never leaves a key file whose entry was overwritten.
                let (entry, under) = (format!("data-key-{}", Id::new_v4()), Secret::random());
                self.put_in_keyring(&entry, &under.spell(), *may_prompt).map_err(|why| {
                    Error::Refused(format!(
                        "The key can't be kept in the keyring: {why}. Use a passphrase instead."
                    ))
                })?;
                Ok(Wrapped::Keyring { entry, key: wrap(data_key, id, &under) })
            }
        }
    }

    fn put_in_keyring(&self, entry: &str, secret: &str, may_prompt: bool) -> Result<(), String> {
        let keyring = &self.options.keyring;
        match keyring.state() {
            KeyringState::Missing => return Err("none is running".into()),
            KeyringState::Locked if !may_prompt => return Err("it is locked".into()),
            _ => keyring.set(entry, secret)?,
        }
        keyring
            .get(entry)?
            .filter(|kept| **kept == secret)
            .map(drop)
            .ok_or_else(|| "it did not keep it".into())
    }

    fn issue_recovery_key(&self, mut file: KeyFile) -> Result<RecoveryKey> {
        let recovery = Secret::random();
        file.recovery = Some(wrap(&self.keeper.data_key(&file)?, file.id, &recovery));
        file.save(self.data_dir())?;
        Ok(RecoveryKey(recovery.spell()))
    }

    fn switch(&self, upkeep: &Upkeep, mut file: KeyFile, goal: Switching) -> Result<()> {
        file.switching = Some(goal);
        file.save(self.data_dir())?;
        self.finish_switch(upkeep)
    }

    pub(crate) fn is_switching(&self) -> bool {
        KeyFile::read(self.data_dir()).is_ok_and(|file| file.is_some_and(|file| file.switching.is_some()))
    }

    pub(crate) fn finish_switch(&self, upkeep: &Upkeep) -> Result<()> {
        let Some(mut file) = KeyFile::read(self.data_dir())? else { return Ok(()) };
        let Some(goal) = file.switching.take() else { return Ok(()) };
        let (sealer, set_aside) =
            (Sealer::new(&file, &self.keeper.data_key(&file)?), self.store.set_aside_folder());
        upkeep.rekey()?;
        if goal == Switching::On {
            sealer.seal_files(&set_aside)?;
            self.erase_browser_storage()?;
            // A damaged encrypted database is never replaced by an empty one, so it needs a backup.
            self.back_up_with(upkeep, BackupReason::Encryption)?;
            return Ok(file.save(self.data_dir())?);
        }
        if set_aside.exists() {
            sealer.unseal_files(&set_aside)?;
            // A file that was damaged while encrypted can't be converted, and is of no use without this.
            file.save_as(&set_aside.join(format!("keys-{}.json", file.id)))?;
        }
        Ok(KeyFile::remove(self.data_dir())?)
    }
}
