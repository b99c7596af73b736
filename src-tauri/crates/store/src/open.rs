//! Opening a database file, with a key or without, and bringing its format up to date.

use std::{fs, path::Path, time::Duration};

use clawtray_model::Timestamp;
use rusqlite::{Connection, OpenFlags, config::DbConfig};
use rusqlite_migration::{M, Migrations};
use zeroize::Zeroizing;

use crate::{
    BackupReason, Db, Error, Result,
    files::{Folder, Inode, Lock},
};

/// A released migration is never edited: add another.
pub(crate) const MIGRATIONS: &[M] = &[M::up(include_str!("../migrations/1.sql"))];

/// How long to wait for a program that uses the file without our locks.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);

/// What a database file is encrypted with, if anything.
#[derive(Clone, Default, PartialEq)]
pub struct FileKey(Zeroizing<String>);

impl FileKey {
    /// SQLCipher takes a key in this form as it is, so opening costs no key derivation.
    pub fn raw(key: &[u8; 32]) -> Self {
        Self(Zeroizing::new(["x'", &Zeroizing::new(hex::encode(key)), "'"].concat()))
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

pub trait Keys: Send + Sync {
    /// The key that files should have and, while that is changing, the one that they may still have.
    fn file_keys(&self) -> Result<Vec<FileKey>>;
}

/// A connection, and what it was opened on.
pub(crate) struct Link {
    pub connection: Connection,
    pub key: FileKey,
    pub inode: Inode,
}

impl Link {
    /// Opens an existing file with the first of `keys` that fits.
    pub fn open(path: &Path, keys: &[FileKey]) -> Result<Self> {
        let (last, others) = keys.split_last().expect("there is always a key to try");
        for key in others {
            match Self::open_with(path, key) {
                Err(Error::Damaged(_)) => {}
                outcome => return outcome,
            }
        }
        Self::open_with(path, last)
    }

    fn open_with(path: &Path, key: &FileKey) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let link =
            Self { connection: Connection::open_with_flags(path, flags)?, key: key.clone(), inode: None };
        link.leave_untouched(true)?;
        link.connection.busy_timeout(BUSY_TIMEOUT)?;
        link.connection.set_prepared_statement_cache_capacity(96);
        // Otherwise SQLite plans some statements anew for each value that is bound to them.
        link.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        link.connection.execute_batch("PRAGMA cipher_log_level = NONE")?;
        if !key.expose().is_empty() {
            link.connection.pragma_update(None, "key", key.expose())?;
        }
        link.connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY;
             PRAGMA journal_size_limit = 8388608;",
        )?;
        Ok(link)
    }

    /// For a connection that comes back to the same pages. One that leaves the cache has to be decrypted again.
    pub fn keep_more_pages(&self) -> Result<()> {
        if !self.key.expose().is_empty() {
            self.connection.pragma_update(None, "cache_size", -16_384)?;
        }
        Ok(())
    }

    /// Closing would otherwise fold the write-ahead log into the file, and delete it.
    pub fn leave_untouched(&self, untouched: bool) -> Result<()> {
        Ok(self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, untouched).map(drop)?)
    }

    pub fn format(&self) -> Result<usize> {
        Ok(self.connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
    }

    /// Whether its format is older than that of `migrations`. A newer one is refused.
    pub fn is_behind(&self, migrations: &[M]) -> Result<bool> {
        match (self.format()?, migrations.len()) {
            (0, _) => Err(Error::Damaged("it holds none of Clawtray's tables".into())),
            (found, known) if found > known => Err(Error::TooNew { found, known }),
            (found, known) => Ok(found < known),
        }
    }

    pub fn migrate(&mut self, migrations: &[M]) -> Result<()> {
        Ok(Migrations::from_slice(migrations).to_latest(&mut self.connection)?)
    }

    /// Reads every page.
    pub fn verify(&self) -> Result<()> {
        Db(&self.connection).check_pages()
    }
}

impl Folder {
    /// Opens the database. It never creates one.
    pub(crate) fn connect(&self, keys: &dyn Keys, migrations: &[M]) -> Result<Link> {
        let _names = loop {
            self.finish_swap()?;
            let names = self.share(Lock::Names)?;
            if !self.successor().exists() {
                break names;
            }
        };
        let keys = keys.file_keys()?;
        // SQLite would take an empty file for a new database, and delete its log.
        match fs::metadata(self.database()) {
            Ok(file) if file.len() > 0 => {}
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(error.into()),
            _ => return Err(Error::Missing),
        }
        let mut link = Link { inode: self.inode(), ..Link::open(&self.database(), &keys)? };
        if link.is_behind(migrations)? {
            let _turn = self.lock(Lock::Migration)?;
            if link.is_behind(migrations)? {
                self.back_up(&link, Timestamp::now(), BackupReason::Upgrade)?;
                link.migrate(migrations)?;
            }
        }
        link.leave_untouched(false)?;
        Ok(link)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Source, Store};

    struct Plain;

    impl Keys for Plain {
        fn file_keys(&self) -> Result<Vec<FileKey>> {
            Ok(vec![FileKey::default()])
        }
    }

    pub fn empty_store(folder: &Path) -> Store {
        let store = Store::new(folder, Arc::new(Plain)).unwrap();
        store.upkeep().unwrap().replace(Source::Empty, None, |_, _| Ok::<_, Error>(())).unwrap();
        store
    }

    fn created() -> (tempfile::TempDir, Folder) {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder(empty_store(scratch.path()).folder.0.clone());
        (scratch, folder)
    }

    #[test]
    fn a_database_from_a_newer_version_is_refused_untouched() {
        let (_scratch, folder) = created();
        folder
            .connect(&Plain, MIGRATIONS)
            .unwrap()
            .connection
            .pragma_update(None, "user_version", 99)
            .unwrap();
        let before = fs::read(folder.database()).unwrap();

        assert!(matches!(folder.connect(&Plain, MIGRATIONS), Err(Error::TooNew { found: 99, .. })));
        assert_eq!(fs::read(folder.database()).unwrap(), before);
    }

    #[test]
    fn a_migration_is_preceded_by_a_backup_in_the_old_format() {
        let (_scratch, folder) = created();
        let later = [MIGRATIONS, &[M::up("CREATE TABLE later (n)")]].concat();

        assert_eq!(folder.connect(&Plain, &later).unwrap().format().unwrap(), later.len());

        let [backup] = &folder.backups().unwrap()[..] else { panic!("not one backup") };
        assert_eq!(backup.reason, BackupReason::Upgrade);
        let saved = Link::open(&backup.path, &[FileKey::default()]).unwrap();
        assert_eq!(saved.format().unwrap(), MIGRATIONS.len());
    }

    #[test]
    fn commits_are_synced_to_disk() {
        let (_scratch, folder) = created();
        let link = folder.connect(&Plain, MIGRATIONS).unwrap();
        let modes = "SELECT journal_mode, synchronous FROM pragma_journal_mode, pragma_synchronous";
        let modes: (String, u8) = link.connection.query_row(modes, [], |row| row.try_into()).unwrap();
        assert_eq!(modes, ("wal".to_owned(), 2));
    }
}
