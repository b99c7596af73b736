//! The copies of each task that the web dashboard was given. Its edits start from one of them.

use clawtray_model::{Id, Record, Task};
use rusqlite::params;

use crate::{Db, Result, Tx, db::Json};

/// The newest copy is kept for good. One that a newer has replaced lives on only in an open form or view.
const REPLACED_KEPT_MS: i64 = 24 * 60 * 60 * 1_000;
const KEPT_COPIES: u32 = 32;

impl Db<'_> {
    /// Oldest first.
    pub fn served(&self, id: Id) -> Result<Vec<Record>> {
        self.jsons("SELECT body FROM served WHERE id = ? ORDER BY n", [id])
    }

    /// Whether `task` is the newest copy served.
    pub fn is_served(&self, task: &Record) -> Result<bool> {
        let sql = "SELECT count(*) FROM served WHERE id = ? AND replaced_ms IS NULL AND body = ?";
        Ok(self.count(sql, params![task.id(), Json(task)])? > 0)
    }

    /// The tasks of some projects, or of all, oldest first. Archived and deleted ones are included.
    pub fn tasks_of(&self, projects: Option<&[Id]>) -> Result<Vec<Task>> {
        let sql = "SELECT coalesce(edited, base) FROM tasks JOIN records USING (key)
                   WHERE ?1 IS NULL OR project IN (SELECT unhex(value, '-') FROM json_each(?1))
                   ORDER BY created_ms, key";
        Ok(self.jsons(sql, [projects.map(Json)])?.into_iter().filter_map(Record::into_task).collect())
    }
}

impl Tx<'_> {
    pub fn note_served(&self, tasks: &[Record], now_ms: i64) -> Result<()> {
        for task in tasks {
            let replace = "UPDATE served SET replaced_ms = ? WHERE id = ? AND replaced_ms IS NULL";
            if self.run(replace, params![now_ms, task.id()])? > 0 {
                let surplus = "DELETE FROM served WHERE n IN
                               (SELECT n FROM served WHERE id = ? ORDER BY n DESC LIMIT -1 OFFSET ?)";
                self.run(surplus, params![task.id(), KEPT_COPIES - 1])?;
            }
            self.run("INSERT INTO served (id, body) VALUES (?, ?)", params![task.id(), Json(task)])?;
        }
        self.run("DELETE FROM served WHERE replaced_ms < ?", [now_ms - REPLACED_KEPT_MS]).map(drop)
    }

    pub fn amend_served(&self, id: Id, mut amend: impl FnMut(&mut Record)) -> Result<()> {
        let copies: Vec<(i64, Json<Record>)> =
            self.rows("SELECT n, body FROM served WHERE id = ?", [id], |row| row.try_into())?;
        for (n, mut copy) in copies {
            amend(&mut copy.0);
            self.run("UPDATE served SET body = ? WHERE n = ?", params![copy, n])?;
        }
        Ok(())
    }
}
