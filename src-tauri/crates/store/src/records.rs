//! Base and visible records.

use clawtray_model::{Id, Kind, Project, Record, SavedView, Task, change::visible, listing::Key};
use rusqlite::params;

use crate::{Db, Result, Tx, db::Json};

/// A record's row, as it stands.
#[derive(Default)]
pub(crate) struct Stored {
    pub key: Option<Key>,
    pub base: Option<Record>,
    pub edited: Option<Record>,
}

impl Stored {
    pub fn visible(&self) -> Option<&Record> {
        self.edited.as_ref().or(self.base.as_ref())
    }
}

impl Db<'_> {
    /// The record as the user sees it.
    pub fn visible(&self, id: Id) -> Result<Option<Record>> {
        self.json("SELECT coalesce(edited, base) FROM records WHERE id = ?", [id])
    }

    /// The record as the server last showed it.
    pub fn base(&self, id: Id) -> Result<Option<Record>> {
        self.json("SELECT base FROM records WHERE id = ?", [id])
    }

    /// Its title or name, or nothing if it is gone.
    pub fn name_of(&self, id: Id) -> Result<String> {
        Ok(self.visible(id)?.as_ref().map_or("", Record::name).to_owned())
    }

    pub fn task(&self, id: Id) -> Result<Option<Task>> {
        Ok(self.visible(id)?.and_then(Record::into_task))
    }

    pub fn projects(&self) -> Result<Vec<Project>> {
        Ok(self.all_of(Kind::Project)?.filter_map(Record::into_project).collect())
    }

    pub fn views(&self) -> Result<Vec<SavedView>> {
        Ok(self.all_of(Kind::View)?.filter_map(Record::into_view).collect())
    }

    fn all_of(&self, kind: Kind) -> Result<impl Iterator<Item = Record>> {
        let sql = "SELECT coalesce(edited, base) FROM records WHERE kind != 'task' AND kind = ? ORDER BY key";
        Ok(self.jsons(sql, [kind.noun()])?.into_iter())
    }

    /// The ids of the records of one kind that the server is known to have.
    pub fn base_ids(&self, kind: Kind) -> Result<Vec<Id>> {
        let sql = match kind {
            Kind::Task => "SELECT id FROM records WHERE kind = ? AND base IS NOT NULL",
            _ => "SELECT id FROM records WHERE kind != 'task' AND kind = ? AND base IS NOT NULL",
        };
        self.rows(sql, [kind.noun()], |row| row.get(0))
    }

    /// Up to `limit` ids of tasks, in order, from just after `after`.
    pub fn task_ids_after(&self, after: Id, limit: u32) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM records WHERE id > ? AND +kind = 'task' ORDER BY id LIMIT ?";
        self.rows(sql, params![after, limit], |row| row.get(0))
    }

    pub fn base_task_count(&self) -> Result<u32> {
        self.count("SELECT n FROM counters WHERE name = 'base_tasks'", [])
    }

    /// The id that the server gave to what was made here as `id`; otherwise `id` itself.
    pub fn resolve(&self, mut id: Id) -> Result<Id> {
        while let Some(new) = self.value("SELECT new FROM aliases WHERE old = ?", [id])? {
            id = new;
        }
        Ok(id)
    }

    /// The records whose visible form is not their base with their changes applied. Always none.
    pub fn inconsistent_records(&self) -> Result<Vec<Id>> {
        let mut wrong = Vec::new();
        for id in self.rows("SELECT id FROM records UNION SELECT subject FROM queue", [], |row| row.get(0))? {
            let stored = self.stored(id)?;
            let rebuilt = visible(stored.base.clone(), &self.changes_of(id)?);
            if rebuilt.is_none() || stored.visible() != rebuilt.as_ref() || !self.is_indexed(&stored)? {
                wrong.push(id);
            }
        }
        Ok(wrong)
    }

    pub(crate) fn stored(&self, id: Id) -> Result<Stored> {
        let stored = self.row("SELECT key, base, edited FROM records WHERE id = ?", [id], |row| {
            let record =
                |column| row.get::<_, Option<Json<Record>>>(column).map(|json| json.map(|json| json.0));
            Ok(Stored { key: row.get(0)?, base: record(1)?, edited: record(2)? })
        })?;
        Ok(stored.unwrap_or_default())
    }
}

impl Tx<'_> {
    /// Stores what the server holds under `id`: `None` if it holds nothing.
    pub fn set_base(&self, id: Id, base: Option<Record>) -> Result<()> {
        let stored = self.stored(id)?;
        self.rebuild_on(id, &stored, base)
    }

    /// Works out the visible record afresh.
    pub(crate) fn rebuild(&self, id: Id) -> Result<()> {
        let stored = self.stored(id)?;
        self.rebuild_on(id, &stored, stored.base.clone())
    }

    fn rebuild_on(&self, id: Id, stored: &Stored, base: Option<Record>) -> Result<()> {
        let changes = self.changes_of(id)?;
        let edited = if changes.is_empty() { None } else { visible(base.clone(), &changes) };
        self.store(id, stored, base.as_ref(), edited.as_ref())
    }

    pub(crate) fn store(
        &self,
        id: Id,
        old: &Stored,
        base: Option<&Record>,
        edited: Option<&Record>,
    ) -> Result<()> {
        let shown = edited.or(base);
        let (base_json, edited_json) = (base.map(Json), edited.map(Json));
        let key = match (old.key, shown) {
            (None, None) => return Ok(()),
            (None, Some(record)) => {
                let sql = "INSERT INTO records (id, kind, base, edited) VALUES (?, ?, ?, ?)";
                self.run(sql, params![id, record.kind().noun(), base_json, edited_json])?;
                self.0.last_insert_rowid() as Key
            }
            (Some(key), None) => self.run("DELETE FROM records WHERE key = ?", [key]).map(|_| key)?,
            (Some(key), Some(_)) => {
                if old.base.as_ref() != base || old.edited.as_ref() != edited {
                    let sql = "UPDATE records SET base = ?, edited = ? WHERE key = ?";
                    self.run(sql, params![base_json, edited_json, key])?;
                }
                key
            }
        };
        self.touched.borrow_mut().insert((id, Some(key)));
        self.index(key, old.visible().and_then(Record::as_task), shown.and_then(Record::as_task))
    }

    /// Gives a project or view made here the id that the server chose, wherever the old one is mentioned.
    pub fn rename(&self, old: Id, new: Id) -> Result<()> {
        // With its quotes the id matches whole values only, never part of a text.
        let [from, to] = [old, new].map(|id| format!("\"{id}\""));
        let mentions = "SELECT DISTINCT subject FROM queue WHERE instr(body, ?)";
        let subjects: Vec<Id> = self.rows(mentions, [&from], |row| row.get(0))?;
        for table in ["queue", "conflicts", "history", "documents"] {
            self.run(
                &format!("UPDATE {table} SET body = replace(body, ?1, ?2) WHERE instr(body, ?1)"),
                [&from, &to],
            )?;
        }
        for table in ["queue", "conflicts"] {
            self.run(&format!("UPDATE {table} SET subject = ? WHERE subject = ?"), [new, old])?;
        }
        self.run("DELETE FROM aliases WHERE old = ?", [new])?;
        self.run("REPLACE INTO aliases VALUES (?, ?)", [old, new])?;
        subjects.into_iter().chain([old, new]).try_for_each(|id| self.rebuild(id))
    }

    /// Empties the store of everything that belongs to one server. Documents stay.
    pub fn clear(&self) -> Result<()> {
        for table in
            ["records", "tasks", "queue", "conflicts", "history", "aliases", "cache", "api_cache", "served"]
        {
            self.run(&format!("DELETE FROM {table}"), [])?;
        }
        self.run("INSERT INTO search (search) VALUES ('delete-all')", [])?;
        self.break_log()
    }
}
