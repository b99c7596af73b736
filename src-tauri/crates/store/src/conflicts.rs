//! Conflicts, open and settled. Settled ones keep the value that lost.

use clawtray_model::{Conflict, Id};
use rusqlite::{Row, params};

use crate::{Db, Result, Tx, db::Json};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ConflictCounts {
    pub open: u32,
    /// Settled by the strategy, and not yet seen by the user.
    pub unreviewed: u32,
}

pub(crate) fn conflict(row: &Row) -> rusqlite::Result<Conflict> {
    Ok(Conflict { id: row.get(0)?, ..row.get::<_, Json<Conflict>>(1)?.0 })
}

impl Db<'_> {
    pub fn conflict(&self, id: i64) -> Result<Option<Conflict>> {
        self.row("SELECT id, body FROM conflicts WHERE id = ?", [id], conflict)
    }

    /// Open ones first, then unreviewed ones; newest first within each.
    pub fn conflicts(&self, limit: u32) -> Result<Vec<Conflict>> {
        self.rows(
            "SELECT id, body FROM conflicts ORDER BY holds IS NULL, reviewed, id DESC LIMIT ?",
            [limit],
            conflict,
        )
    }

    pub fn conflicts_of(&self, subject: Id) -> Result<Vec<Conflict>> {
        self.rows("SELECT id, body FROM conflicts WHERE subject = ? ORDER BY id DESC", [subject], conflict)
    }

    pub fn conflict_counts(&self) -> Result<ConflictCounts> {
        let sql = "SELECT count(holds), count(*) - count(holds) FROM conflicts WHERE NOT reviewed";
        let counts =
            self.row(sql, [], |row| Ok(ConflictCounts { open: row.get(0)?, unreviewed: row.get(1)? }))?;
        Ok(counts.unwrap_or_default())
    }
}

impl Tx<'_> {
    /// Stores `conflict`, giving it an id if it has none.
    pub fn save_conflict(&self, conflict: &mut Conflict) -> Result<()> {
        let id = (conflict.id != 0).then_some(conflict.id);
        let values = params![id, conflict.subject, conflict.holds, conflict.reviewed, Json(&*conflict)];
        self.run("REPLACE INTO conflicts VALUES (?, ?, ?, ?, ?)", values)?;
        conflict.id = self.0.last_insert_rowid();
        self.touch(conflict.subject);
        Ok(())
    }

    pub fn remove_conflict(&self, conflict: &Conflict) -> Result<()> {
        self.touch(conflict.subject);
        self.run("DELETE FROM conflicts WHERE id = ?", [conflict.id]).map(drop)
    }
}
