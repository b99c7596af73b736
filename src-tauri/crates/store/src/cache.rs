//! The last reply to each of the server's other GET routes, to show while offline.

use rusqlite::params;
use serde_json::Value;

use crate::{Db, Result, Tx, db::Json};

const KEPT_REPLIES: u32 = 500;

#[derive(Debug, Clone, PartialEq)]
pub struct Cached {
    pub body: Value,
    pub fetched_ms: i64,
}

impl Db<'_> {
    pub fn cached(&self, url: &str) -> Result<Option<Cached>> {
        self.row("SELECT body, fetched_ms FROM cache WHERE url = ?", [url], |row| {
            Ok(Cached { body: row.get::<_, Json<Value>>(0)?.0, fetched_ms: row.get(1)? })
        })
    }

    /// The address of each reply, oldest first, with a number that is higher for each later write.
    pub fn cached_urls(&self) -> Result<Vec<(i64, String)>> {
        self.rows("SELECT rowid, url FROM cache ORDER BY rowid", [], |row| row.try_into())
    }
}

impl Tx<'_> {
    pub fn cache(&self, url: &str, reply: &Cached) -> Result<()> {
        // REPLACE gives a new rowid, so rowids are in order of last write.
        self.run("REPLACE INTO cache VALUES (?, ?, ?)", params![url, reply.fetched_ms, Json(&reply.body)])?;
        let oldest = "DELETE FROM cache WHERE rowid IN (SELECT rowid FROM cache ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
        self.run(oldest, [KEPT_REPLIES]).map(drop)
    }
}
