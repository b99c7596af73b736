//! The revision counter, and the bounded log that says what each revision touched.

use clawtray_model::{Id, Timestamp, listing::Key};
use rusqlite::params;

use crate::{Db, Result, Tx};

pub type Revision = i64;

/// A follower further behind than this reloads, which by then is the quicker way.
const KEPT: Revision = 5_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Touched {
    pub id: Id,
    /// Unset when only a conflict about the record changed.
    pub key: Option<Key>,
}

impl Db<'_> {
    pub fn revision(&self) -> Result<Revision> {
        Ok(self.value("SELECT max(revision) FROM change_log", [])?.unwrap_or_default())
    }

    /// The records touched after `revision`, or `None` if the log does not reach that far.
    pub fn touched_since(&self, revision: Revision) -> Result<Option<Vec<Touched>>> {
        self.touched_between(revision, Revision::MAX)
    }

    /// As [`Self::touched_since`], up to and including `last`.
    pub fn touched_between(&self, revision: Revision, last: Revision) -> Result<Option<Vec<Touched>>> {
        let oldest: Revision = self.value("SELECT min(revision) FROM change_log", [])?.unwrap_or(1);
        if revision + 1 < oldest || revision > self.revision()? {
            return Ok(None);
        }
        let sql = "SELECT DISTINCT id, key FROM change_log WHERE revision > ? AND revision <= ?";
        self.rows(sql, [revision, last], |row| Ok(Touched { id: row.get(0)?, key: row.get(1)? })).map(Some)
    }
}

impl Tx<'_> {
    pub(crate) fn touch(&self, id: Id) {
        self.touched.borrow_mut().insert((id, None));
    }

    pub(crate) fn log_revisions(&self) -> Result<()> {
        let touched = self.touched.take();
        if touched.len() > KEPT as usize {
            return self.break_log();
        }
        for (id, key) in &touched {
            self.run("INSERT INTO change_log (id, key) VALUES (?, ?)", params![id, key])?;
        }
        if !touched.is_empty() {
            self.run("DELETE FROM change_log WHERE revision <= ?", [self.0.last_insert_rowid() - KEPT])?;
        }
        Ok(())
    }

    /// Leaves a gap in the log, so that every follower reloads.
    pub(crate) fn break_log(&self) -> Result<()> {
        self.restart_log_at(self.revision()? + 2)
    }

    /// For a database that takes another's place: its revisions and changes are numbered on from the
    /// clock's microseconds, so no process mistakes one for a number that it had from the old file.
    pub fn renumber(&self, now: Timestamp) -> Result<()> {
        let next = now.as_microsecond().max(self.revision()? + 2).max(self.last_seq()?);
        self.run("DELETE FROM sqlite_sequence WHERE name = 'queue'", [])?;
        self.run("INSERT INTO sqlite_sequence VALUES ('queue', ?)", [next])?;
        self.restart_log_at(next)
    }

    fn restart_log_at(&self, next: Revision) -> Result<()> {
        self.run("DELETE FROM change_log", [])?;
        self.run("INSERT INTO change_log (revision, id) VALUES (?, ?)", params![next, Id::nil()]).map(drop)
    }
}
