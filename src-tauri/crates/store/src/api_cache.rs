//! The web dashboard's files and replies, kept for offline use within a fixed size.

use bytes::Bytes;
use rusqlite::{Row, params};

use crate::{Db, Result, Tx};

const KEPT_BYTES: u32 = 64 << 20;
const KEPT_FILES: u32 = 500;
const KEPT_REPLIES: u32 = 4_000;
const COLUMNS: &str = "url, is_file, fetched_ms, status, content_type, body";

#[derive(Debug, Clone, PartialEq)]
pub struct CachedReply {
    pub url: String,
    /// Part of the dashboard itself, as opposed to the data that it shows.
    pub is_file: bool,
    pub fetched_ms: i64,
    pub status: u16,
    pub content_type: String,
    pub body: Bytes,
}

fn read(row: &Row) -> rusqlite::Result<CachedReply> {
    let (url, is_file, fetched_ms, status, content_type, body): (_, _, _, _, _, Vec<u8>) = row.try_into()?;
    Ok(CachedReply { url, is_file, fetched_ms, status, content_type, body: body.into() })
}

impl Db<'_> {
    pub fn cached_reply(&self, url: &str) -> Result<Option<CachedReply>> {
        self.row(&format!("SELECT {COLUMNS} FROM api_cache WHERE url = ?"), [url], read)
    }

    pub fn cached_files(&self) -> Result<Vec<CachedReply>> {
        self.rows(&format!("SELECT {COLUMNS} FROM api_cache WHERE is_file"), [], read)
    }
}

impl Tx<'_> {
    /// A failure is kept only while there is nothing better. To make room, the oldest data goes
    /// before any file, since without its files the dashboard shows nothing at all.
    pub fn cache_replies(&self, replies: &[CachedReply]) -> Result<()> {
        let keep = "INSERT INTO api_cache VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
                    SET is_file = ?2, fetched_ms = ?3, status = ?4, content_type = ?5, body = ?6
                    WHERE ?4 = 200 OR status != 200";
        for CachedReply { url, is_file, fetched_ms, status, content_type, body } in replies {
            self.run(keep, params![url, is_file, fetched_ms, status, content_type, &body[..]])?;
        }
        let trim = "DELETE FROM api_cache WHERE rowid IN (SELECT id FROM (
                      SELECT rowid AS id, is_file,
                        row_number() OVER (PARTITION BY is_file ORDER BY fetched_ms DESC) AS place,
                        sum(length(body) + length(url)) OVER (ORDER BY is_file DESC, fetched_ms DESC, rowid) AS bytes
                      FROM api_cache
                    ) WHERE bytes > ? OR place > iif(is_file, ?, ?))";
        self.run(trim, [KEPT_BYTES, KEPT_FILES, KEPT_REPLIES]).map(drop)
    }

    pub fn forget_files(&self) -> Result<()> {
        self.run("DELETE FROM api_cache WHERE is_file", []).map(drop)
    }

    pub fn forget_replies(&self) -> Result<()> {
        self.run("DELETE FROM api_cache", []).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::open::tests::empty_store;

    #[test]
    fn a_full_cache_drops_its_oldest_data_and_keeps_its_files() {
        let folder = tempfile::tempdir().unwrap();
        let store = empty_store(folder.path());
        let body = Bytes::from(vec![0; KEPT_BYTES as usize / 3 - 100]);
        let replies = [0, 1, 2, 3].map(|n| CachedReply {
            url: n.to_string(),
            is_file: n == 0,
            fetched_ms: n,
            status: 200,
            content_type: String::new(),
            body: body.clone(),
        });
        store.write(|tx| tx.cache_replies(&replies)).unwrap();
        let kept = replies.map(|reply| store.read(|db| db.cached_reply(&reply.url)).unwrap().is_some());
        assert_eq!(kept, [true, false, true, true]);
    }
}
