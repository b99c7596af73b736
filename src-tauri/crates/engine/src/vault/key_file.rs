//! `keys.json`: the wrapped data key. The store is encrypted for as long as this file exists.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use clawtray_model::Id;
use clawtray_store::{
    Error, Result,
    files::{private_folder, remove_file, write_file},
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::secret::Secret;

const FORMAT: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeyHome {
    Keyring,
    Passphrase,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Switching {
    On,
    Off,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Bytes(#[serde(with = "hex")] pub Vec<u8>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "under", rename_all = "snake_case")]
pub(super) enum Wrapped {
    Keyring { entry: String, key: Bytes },
    Passphrase { salt: Bytes, key: Bytes },
}

impl Wrapped {
    pub fn home(&self) -> KeyHome {
        match self {
            Self::Keyring { .. } => KeyHome::Keyring,
            Self::Passphrase { .. } => KeyHome::Passphrase,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct KeyFile {
    format: usize,
    /// Names the data key, and is the context in which it is wrapped.
    pub id: Id,
    pub wrapped: Wrapped,
    pub recovery: Option<Bytes>,
    /// Set before the first file is converted, and cleared after the last.
    pub switching: Option<Switching>,
}

pub(super) fn wrap(data_key: &Secret, id: Id, under: &Secret) -> Bytes {
    Bytes(under.seal(data_key.expose(), &id.to_string()))
}

/// The file, and its copy among the backups, which are worthless without it.
fn paths(folder: &Path) -> [PathBuf; 2] {
    [folder.join("keys.json"), folder.join("backups/keys.json")]
}

impl KeyFile {
    pub fn new(id: Id, wrapped: Wrapped) -> Self {
        Self { format: FORMAT, id, wrapped, recovery: None, switching: None }
    }

    pub fn exists(folder: &Path) -> bool {
        paths(folder).iter().any(|path| path.exists())
    }

    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Header {
            format: usize,
        }
        let mut outcome = Ok(None);
        for path in paths(folder) {
            let bytes = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                bytes => bytes?,
            };
            if let Ok(Header { format: found }) = serde_json::from_slice(&bytes)
                && found > FORMAT
            {
                return Err(Error::TooNew { found, known: FORMAT });
            }
            outcome = serde_json::from_slice(&bytes).map(Some).map_err(|_| {
                let path = path.display();
                Error::Locked(format!(
                    "The key file {path} is damaged. Put back a copy of it. Nothing was changed."
                ))
            });
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    /// The copy goes first, here and in [`Self::remove`], so it is never the staler of the two.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        private_folder(&folder.join("backups"))?;
        paths(folder).iter().rev().try_for_each(|path| self.save_as(path))
    }

    pub fn save_as(&self, path: &Path) -> io::Result<()> {
        write_file(path, |file| Ok(serde_json::to_writer_pretty(file, self)?))
    }

    pub fn remove(folder: &Path) -> io::Result<()> {
        paths(folder).iter().rev().try_for_each(|path| remove_file(path))
    }

    pub fn unwrap_key(&self, wrapped: &Bytes, under: &Secret) -> Option<Secret> {
        under.unwrap_key(&wrapped.0, &self.id.to_string())
    }
}
