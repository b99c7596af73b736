//! Opening the database file and bringing its format up to date.

use std::{fs::File, path::Path, time::Duration};

use rusqlite::{Connection, config::DbConfig};
use rusqlite_migration::{M, Migrations};

use crate::{Error, Result};

/// A released migration is never edited: add another.
const MIGRATIONS: &[M] = &[M::up(include_str!("../migrations/1.sql"))];

/// How long a write waits for another process's. Only a large import takes more than an instant.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(96);
    let found: usize =
        connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    if found > MIGRATIONS.len() {
        // Closing would otherwise fold the write-ahead log into the file.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        return Err(Error::TooNew { found, known: MIGRATIONS.len() });
    }
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY;
         PRAGMA journal_size_limit = 8388608;",
    )?;
    if found < MIGRATIONS.len() {
        // Processes that start together would all try this, and SQLite does not queue a switch to WAL.
        let turn = File::create(path.with_extension("setup-lock"))?;
        turn.lock()?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection)?;
    }
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_database_from_a_newer_version_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clawtray.db");
        connect(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
        let before = std::fs::read(&path).unwrap();

        assert!(matches!(connect(&path), Err(Error::TooNew { found: 99, .. })));
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }

    #[test]
    fn commits_are_synced_to_disk() {
        let folder = tempfile::tempdir().unwrap();
        let connection = connect(&folder.path().join("clawtray.db")).unwrap();
        let modes = "SELECT journal_mode, synchronous FROM pragma_journal_mode, pragma_synchronous";
        let modes: (String, u8) = connection.query_row(modes, [], |row| row.try_into()).unwrap();
        assert_eq!(modes, ("wal".to_owned(), 2));
    }
}
