//! Keeping the search index up to date, row by row or all at once.

use clawtray_model::listing::Key;
use rusqlite::params;

use crate::{Error, Result, Tx};

/// In KiB, which is what the sign means to SQLite.
const BULK_CACHE: i64 = -32_768;

/// A change to the words by which one task is found.
pub(crate) struct Rewording {
    pub key: Key,
    pub had_words: bool,
    pub words: Option<String>,
}

impl Tx<'_> {
    /// Runs `write`, and only then updates the search index, so `write` must not search.
    ///
    /// FTS5 writes out and merges its buffer whenever a statement with a trigger runs, which
    /// otherwise is once for every task.
    pub fn in_bulk<T, E: From<Error>>(&self, write: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        if self.put_off.borrow().is_some() {
            return write();
        }
        self.put_off.replace(Some(Vec::new()));
        // A large write touches pages all over the index of ids, more than the usual cache holds.
        let usual: i64 = self.value("PRAGMA cache_size", [])?.unwrap_or_default();
        self.set_cache_size(BULK_CACHE)?;
        let result = write();
        let reworded = self.put_off.take().into_iter().flatten().try_for_each(|change| self.reword(change));
        self.set_cache_size(usual).and(reworded)?;
        result
    }

    fn set_cache_size(&self, size: i64) -> Result<()> {
        Ok(self.0.pragma_update(None, "cache_size", size)?)
    }

    pub(crate) fn reword(&self, change: Rewording) -> Result<()> {
        if let Some(put_off) = &mut *self.put_off.borrow_mut() {
            put_off.push(change);
            return Ok(());
        }
        if change.had_words {
            self.run("DELETE FROM search WHERE rowid = ?", [change.key])?;
        }
        if let Some(words) = change.words {
            self.run("INSERT INTO search (rowid, words) VALUES (?, ?)", params![change.key, words])?;
        }
        Ok(())
    }
}
