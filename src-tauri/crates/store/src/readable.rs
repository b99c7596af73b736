//! Reading what exists nowhere else out of a file that may be damaged. A bad page costs only its own rows.

use std::collections::BTreeSet;

use clawtray_model::{Change, Conflict};
use rusqlite::Row;

use crate::{Db, Recovered, Result, conflicts::conflict, queue::change, recovered::recovered};

pub struct Readable<T> {
    /// Oldest first.
    pub rows: Vec<T>,
    /// At least this many more were there.
    pub lost: u32,
}

impl Db<'_> {
    pub fn readable_changes(&self) -> Readable<Change> {
        self.readable("queue", "queue_by_subject", "seq", change)
    }

    pub fn readable_conflicts(&self) -> Readable<Conflict> {
        self.readable("conflicts", "conflicts_by_subject", "id", conflict)
    }

    pub fn readable_recovered(&self) -> Readable<Recovered> {
        self.readable("recovered", "recovered_in_order", "seq", recovered)
    }

    fn readable<T>(
        &self,
        table: &str,
        index: &str,
        number: &str,
        read: impl Fn(&Row) -> rusqlite::Result<T>,
    ) -> Readable<T> {
        // A scan ends at the first bad page. The index knows the rows beyond it.
        let mut keys = BTreeSet::new();
        let scans = [format!("{table} INDEXED BY {index}"), format!("{table} NOT INDEXED")]
            .map(|source| self.scan(&source, &mut keys));
        let sql = format!("SELECT {number}, body FROM {table} WHERE rowid = ?");
        let rows: Vec<T> = keys.iter().filter_map(|key| self.row(&sql, [key], &read).ok()?).collect();
        let counted = self.count("SELECT n FROM counters WHERE name = ?", [table]).unwrap_or_default();
        let known = keys.len() + usize::from(scans.iter().all(Result::is_err));
        Readable { lost: counted.max(known as u32) - rows.len() as u32, rows }
    }

    fn scan(&self, source: &str, keys: &mut BTreeSet<i64>) -> Result<()> {
        let note = |row: &Row| row.get(0).map(|key| _ = keys.insert(key));
        self.rows(&format!("SELECT rowid FROM {source}"), [], note).map(drop)
    }
}
