//! Keeping the search index up to date, row by row or all at once.

use clawtray_model::listing::Key;
use rusqlite::params;

use crate::{Error, Result, Tx};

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
        self.put_off.borrow_mut().get_or_insert_default();
        let result = write();
        self.put_off.take().into_iter().flatten().try_for_each(|change| self.reword(change))?;
        result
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
