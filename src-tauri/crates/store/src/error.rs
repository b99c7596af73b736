use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "The database was written by a newer Clawtray (format {found}; this one reads up to {known}). \
         It has not been touched. Upgrade Clawtray to open it."
    )]
    TooNew { found: usize, known: usize },
    #[error("The disk is full, so nothing was saved. Free some space and try again.")]
    DiskFull,
    #[error("The database is missing.")]
    Missing,
    /// It is encrypted and its key can't be had, for the reason given.
    #[error("{0}")]
    Locked(String),
    #[error("The database is damaged: {0}.")]
    Damaged(String),
    #[error("The database could not be read or written: {0}.")]
    Sqlite(rusqlite::Error),
    #[error("The database could not be upgraded: {0}.")]
    Migration(#[from] rusqlite_migration::Error),
    #[error("The data folder could not be used: {0}.")]
    Io(#[from] std::io::Error),
}

impl Error {
    pub fn calls_for_rebuild(&self) -> bool {
        matches!(self, Self::Missing | Self::Damaged(_))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(error.to_string()),
            _ => Self::Sqlite(error),
        }
    }
}

impl Error {
    /// What may be logged of it. A row that does not parse is quoted in the error about it.
    pub fn for_log(&self) -> String {
        match self {
            Self::Sqlite(error) => format!("SQLite: {:?}", error.sqlite_error()),
            other => other.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_room_is_named_as_a_full_disk() {
        let connection = rusqlite::Connection::open_in_memory().unwrap();
        let overfill =
            "PRAGMA max_page_count = 2; CREATE TABLE t (a); INSERT INTO t VALUES (zeroblob(99999))";
        assert!(matches!(connection.execute_batch(overfill).unwrap_err().into(), Error::DiskFull));
    }
}
