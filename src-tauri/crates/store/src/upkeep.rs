//! Whatever copies the database or replaces its file: backups, restoring, rebuilding and changing its key.
//!
//! A replacement is built beside the database while every writer waits, and then swapped in. Each
//! transaction, in any process, first checks that its connection is still to the file of that name.
//! So no write is ever acknowledged in a file that has been, or is about to be, replaced.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use clawtray_model::Timestamp;
use rusqlite::params;

use crate::{
    Backup, BackupReason, Db, Error, FileKey, Result, Store, Tx,
    files::{
        Held, Lock, UNFINISHED, commit_file, files_in, private_file, private_folder, remove_file, write_file,
    },
    open::{Link, MIGRATIONS},
};

/// The right to do upkeep, which one process has at a time.
pub struct Upkeep<'a> {
    store: &'a Store,
    _held: Held,
}

/// What a replacement starts from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Empty,
    Backup(&'a Backup),
}

fn blank_file(path: &Path) -> Result<()> {
    remove_file(path)?;
    Ok(private_file(path).map(drop)?)
}

impl Link {
    /// Copies one snapshot to a new file under `key`, and checks the copy. Writers do not wait for it.
    pub(crate) fn copy_to(&self, path: &Path, key: &FileKey) -> Result<Link> {
        blank_file(path)?;
        let copy = || {
            let name = path.as_os_str().as_encoded_bytes();
            self.connection.execute("ATTACH CAST(? AS TEXT) AS copy KEY ?", params![name, key.expose()])?;
            let exported = self.connection.execute_batch(&format!(
                "PRAGMA copy.journal_mode = OFF; PRAGMA copy.synchronous = OFF;
                 BEGIN; SELECT sqlcipher_export('copy'); PRAGMA copy.user_version = {}; COMMIT; DETACH copy",
                self.format()?
            ));
            if let Err(error) = exported {
                // The export reports every failure of its own as a plain error.
                _ = self.connection.execute_batch("ROLLBACK");
                return Err(self.verify().err().unwrap_or(error.into()));
            }
            let copy = Link::open(path, std::slice::from_ref(key))?;
            copy.verify().map(|()| copy)
        };
        copy().inspect_err(|_| _ = remove_file(path))
    }
}

impl Store {
    /// Waits until no other upkeep is going on.
    pub fn upkeep(&self) -> Result<Upkeep<'_>> {
        Ok(Upkeep { store: self, _held: self.folder.lock(Lock::Upkeep)? })
    }

    /// Where damaged files are kept.
    pub fn set_aside_folder(&self) -> PathBuf {
        self.folder.0.join("damaged")
    }

    /// Whether there is any trace of a database, even if it is gone itself.
    pub fn has_traces(&self) -> bool {
        let [log, _] = self.folder.logs();
        [self.folder.database(), log, self.folder.backup_folder()].iter().any(|path| path.exists())
    }
}

impl Upkeep<'_> {
    /// Reads the whole database, and fails if it is missing or damaged.
    pub fn verify(&self) -> Result<()> {
        self.store.with_own_link(Link::verify)
    }

    pub fn back_up(&self, now: Timestamp, reason: BackupReason) -> Result<Backup> {
        self.store.with_own_link(|link| self.store.folder.back_up(link, now, reason))
    }

    /// Deletes the backups that newer ones have made needless.
    pub fn thin_backups(&self, spared: &Backup) -> Result<()> {
        self.store.folder.thin_backups(spared)
    }

    /// Replaces the database with `source`, as changed by `prepare`, which is also given the old one
    /// if that opens. With `set_aside_as`, the old files are kept under that name.
    pub fn replace<T, E: From<Error>>(
        &self,
        source: Source,
        set_aside_as: Option<&str>,
        prepare: impl FnOnce(&Tx, Option<&Db>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut new = self.start_from(source)?;
        let _write = self.store.folder.lock(Lock::Write).map_err(Error::from)?;
        let old = match self.store.connect() {
            Err(error) if error.calls_for_rebuild() => None,
            old => Some(old?),
        };
        old.iter().try_for_each(|old| old.leave_untouched(true))?;
        let result = new.write(|tx| prepare(tx, old.as_ref().map(|old| Db(&old.connection)).as_ref()))?;
        drop(old);
        self.swap_in(new, set_aside_as)?;
        Ok(result)
    }

    fn start_from(&self, source: Source) -> Result<Link> {
        let (path, keys) = (self.scratch(), self.store.keys.file_keys()?);
        let mut new = match source {
            Source::Empty => blank_file(&path).and_then(|()| Link::open(&path, &keys[..1]))?,
            Source::Backup(backup) => {
                let saved = Link::open(&backup.path, &keys)?;
                saved.is_behind(MIGRATIONS)?;
                saved.copy_to(&path, &keys[0])?
            }
        };
        // An unfinished file is thrown away, so it needs no journal on disk.
        new.connection.pragma_update(None, "journal_mode", "MEMORY")?;
        new.migrate(MIGRATIONS).map(|()| new)
    }

    /// Brings the database and its backups under the key that files should now have. A backup that
    /// can't be read is set aside.
    pub fn rekey(&self) -> Result<()> {
        let (folder, keys) = (&self.store.folder, self.store.keys.file_keys()?);
        {
            let _write = folder.lock(Lock::Write)?;
            let copy =
                |old: &Link| (old.key != keys[0]).then(|| old.copy_to(&self.scratch(), &keys[0])).transpose();
            self.store.with_own_link(copy)?.map_or(Ok(()), |new| self.swap_in(new, None))?;
        }
        for backup in folder.backups()? {
            let copied = Link::open(&backup.path, &keys).and_then(|old| {
                (old.key != keys[0]).then(|| old.copy_to(&self.scratch(), &keys[0]).map(drop)).transpose()
            });
            match copied {
                Ok(None) => {}
                Ok(Some(())) => commit_file(&self.scratch(), &backup.path)?,
                Err(Error::Damaged(_)) => {
                    self.set_aside(&backup.path, &format!("backup-{}.db", backup.name))?;
                    remove_file(&backup.path)?;
                }
                Err(error) => return Err(error),
            }
        }
        for place in [folder.0.clone(), folder.backup_folder(), self.store.set_aside_folder()] {
            let mut unfinished = files_in(&place)?;
            unfinished.retain(|path| path.extension().is_some_and(|extension| extension == UNFINISHED));
            unfinished.iter().try_for_each(|path| remove_file(path))?;
        }
        Ok(())
    }

    fn scratch(&self) -> PathBuf {
        self.store.folder.database().with_extension(UNFINISHED)
    }

    /// The caller holds the write lock.
    fn swap_in(&self, new: Link, set_aside_as: Option<&str>) -> Result<()> {
        new.leave_untouched(false)?;
        new.connection.pragma_update(None, "journal_mode", "WAL")?;
        drop(new);
        let folder = &self.store.folder;
        let _closed = self.store.close_idle_links(set_aside_as.is_some());
        if let Some(name) = set_aside_as {
            let [log, _] = folder.logs();
            self.set_aside(&folder.database(), &format!("{name}.db"))?;
            self.set_aside(&log, &format!("{name}.db-wal"))?;
        }
        Ok(folder.swap(&self.scratch())?)
    }

    fn set_aside(&self, path: &Path, name: &str) -> io::Result<()> {
        if !fs::metadata(path).is_ok_and(|file| file.len() > 0) {
            return Ok(());
        }
        let folder = self.store.set_aside_folder();
        private_folder(&folder)?;
        write_file(&folder.join(name), |copy| io::copy(&mut File::open(path)?, copy).map(drop))
    }
}
