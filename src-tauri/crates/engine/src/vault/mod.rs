//! Encryption at rest.
//!
//! One random *data key* gives the database's key and the key that seals everything else. It is
//! stored only wrapped: under a key in the OS keyring or a passphrase, and under the recovery key.
//! Until it has been unwrapped the store is *locked*, and every use of it fails and changes nothing.

mod keeper;
mod key_file;
mod sealed;
mod secret;
mod switch;

pub(crate) use keeper::Keeper;
pub use key_file::KeyHome;
pub(crate) use sealed::Sealer;
use serde::Serialize;
pub use switch::{Protection, RecoveryKey};
use ts_rs::TS;

use crate::{Engine, Error, Result};
use key_file::KeyFile;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Encryption {
    pub enabled: bool,
    pub key_home: Option<KeyHome>,
    /// False if turning it on was cut off before one could be shown.
    pub has_recovery_key: bool,
    /// A switch was cut off, and some files are still as they were before it.
    pub unfinished: bool,
    /// Why the store can't be opened, if it can't.
    pub locked: Option<String>,
}

impl Engine {
    /// While this holds, nothing under the data folder may store readable task text.
    pub fn is_encrypted(&self) -> bool {
        KeyFile::exists(self.data_dir())
    }

    /// It answers for a locked store too, and never prompts.
    pub fn encryption(&self) -> Encryption {
        let file = KeyFile::read(self.data_dir()).ok().flatten();
        Encryption {
            enabled: self.is_encrypted(),
            key_home: file.as_ref().map(|file| file.wrapped.home()),
            has_recovery_key: file.as_ref().is_some_and(|file| file.recovery.is_some()),
            unfinished: file.is_some_and(|file| file.switching.is_some()),
            locked: self.read(|_| Ok(())).err().filter(Error::is_locked).map(|why| why.to_string()),
        }
    }

    /// Unlocks the store, for this process, with the passphrase or the recovery key.
    pub fn unlock(&self, secret: &str) -> Result<()> {
        self.keeper.unlock(secret)?;
        self.carry_on()
    }

    /// Unlocks the store through the keyring's own dialog, for which it waits without limit.
    pub fn unlock_keyring(&self) -> Result<()> {
        self.keeper.prompt()?;
        self.carry_on()
    }

    fn carry_on(&self) -> Result<()> {
        self.make_ready()?;
        self.signals.changed.notify_one();
        Ok(())
    }
}
