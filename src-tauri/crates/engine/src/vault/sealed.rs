//! Sealing what is not a database: the window's records, and files that were set aside.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use clawtray_model::Id;
use clawtray_store::files::{files_in, remove_file, write_file};
use serde_json::Value;

use super::{
    key_file::KeyFile,
    secret::{OVERHEAD, Secret},
};
use crate::{Engine, Result};

const RECORD_FORMAT: &str = "1.";
const SEALED_FILE: &str = "sealed";
const CHUNK: usize = 1 << 20;

pub(crate) struct Sealer {
    pub id: Id,
    key: Secret,
}

impl Sealer {
    pub(super) fn new(file: &KeyFile, data_key: &Secret) -> Self {
        Self { id: file.id, key: data_key.derive("records") }
    }

    /// `place` is where the record is kept. Moved anywhere else, it does not open.
    pub fn seal(&self, place: &str, record: &Value) -> String {
        RECORD_FORMAT.to_owned()
            + &BASE64_STANDARD.encode(self.key.seal(record.to_string().as_bytes(), place))
    }

    pub fn open(&self, place: &str, sealed: &str) -> Option<Value> {
        let sealed = BASE64_STANDARD.decode(sealed.strip_prefix(RECORD_FORMAT)?).ok()?;
        serde_json::from_slice(&self.key.open(&sealed, place)?).ok()
    }

    pub(super) fn seal_files(&self, folder: &Path) -> io::Result<()> {
        for path in files_in(folder)?.iter().filter(|path| path.is_file() && !is_sealed(path)) {
            convert(path, &path.with_added_extension(SEALED_FILE), CHUNK, |chunk, place| {
                Some(self.key.seal(chunk, place))
            })?;
        }
        Ok(())
    }

    /// A file that does not open stays as it is.
    pub(super) fn unseal_files(&self, folder: &Path) -> io::Result<()> {
        for path in files_in(folder)?.iter().filter(|path| is_sealed(path)) {
            let open = |chunk: &[u8], place: &str| Some(self.key.open(chunk, place)?.to_vec());
            match convert(path, &path.with_extension(""), CHUNK + OVERHEAD, open) {
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }
}

fn is_sealed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == SEALED_FILE)
}

/// Rewrites a file chunk by chunk. Only the last is short, so one that was cut off does not open.
fn convert(
    from: &Path,
    to: &Path,
    length: usize,
    change: impl Fn(&[u8], &str) -> Option<Vec<u8>>,
) -> io::Result<()> {
    write_file(to, |target| {
        let mut source = File::open(from)?;
        for number in 0.. {
            let mut chunk = Vec::new();
            (&mut source).take(length as u64).read_to_end(&mut chunk)?;
            target
                .write_all(&change(&chunk, &format!("chunk {number}")).ok_or(io::ErrorKind::InvalidData)?)?;
            if chunk.len() < length {
                break;
            }
        }
        Ok(())
    })?;
    remove_file(from)
}

impl Engine {
    /// `None` while encryption is off.
    pub(crate) fn sealer(&self) -> Result<Option<Sealer>> {
        let Some(file) = KeyFile::read(self.data_dir())? else { return Ok(None) };
        Ok(Some(Sealer::new(&file, &self.keeper.data_key(&file)?)))
    }
}
