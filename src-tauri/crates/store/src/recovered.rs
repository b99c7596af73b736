//! Unsent changes that came back from somewhere, and wait for the user's word. No replay sees them.

use clawtray_model::{Change, Id};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Db, Result, Tx, db::Json};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Backup,
    /// The database that a backup or a rebuilt one took the place of.
    Replaced,
    /// The window's IndexedDB or localStorage.
    Window,
    /// `clearQueue` or `clearState`.
    Cleared,
    /// A dump of the web dashboard's queue.
    Import,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recovered {
    pub change: Change,
    /// The title or name of what it changes, which may be gone.
    pub name: String,
    pub origin: Origin,
}

pub(crate) fn recovered(row: &Row) -> rusqlite::Result<Recovered> {
    let (seq, Json::<Recovered>(mut recovered)) = row.try_into()?;
    recovered.change.seq = seq;
    Ok(recovered)
}

impl Db<'_> {
    pub fn recovered_count(&self) -> Result<u32> {
        self.count("SELECT n FROM counters WHERE name = 'recovered'", [])
    }

    /// The first `limit` whose id starts this way, in order of entry. Those from a file have only a time, and no
    /// `seq`. They go in among the others, whose times are taken as never having gone back.
    pub fn recovered(&self, id_prefix: &str, limit: u32) -> Result<Vec<Recovered>> {
        let sql = "SELECT seq, body FROM recovered JOIN (
                     SELECT rowid AS n, max(entered_ms) OVER (PARTITION BY seq = 0 ORDER BY seq, entered_ms) AS time
                     FROM recovered WHERE instr(id, ?) = 1 ORDER BY time, seq, n LIMIT ?
                   ) ON recovered.rowid = n ORDER BY time, seq, n";
        self.rows(sql, params![id_prefix, limit], recovered)
    }

    pub fn recovered_create_of(&self, subject: Id) -> Result<Option<Recovered>> {
        self.json("SELECT body FROM recovered WHERE creates = ?", [subject])
    }
}

impl Tx<'_> {
    /// Says whether it is new. One that was found twice is kept as it was found last.
    pub fn keep_recovered(&self, recovered: &Recovered) -> Result<bool> {
        let change = &recovered.change;
        let is_new = !self.forget_recovered(&change.id)?;
        let creates = change.is_create().then_some(change.subject);
        let values =
            params![change.id, change.entered.as_millisecond(), change.seq, creates, Json(recovered)];
        self.run("INSERT INTO recovered VALUES (?, ?, ?, ?, ?)", values).map(|_| is_new)
    }

    /// Says whether it was there.
    pub fn forget_recovered(&self, id: &str) -> Result<bool> {
        Ok(self.run("DELETE FROM recovered WHERE id = ?", [id])? > 0)
    }
}
