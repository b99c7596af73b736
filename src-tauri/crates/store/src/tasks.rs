//! The indexes over visible tasks, and the queries that use them.

use clawtray_model::{
    Id, Record, Shelf, Task,
    listing::{Facets, Key},
    search,
};
use rusqlite::{
    ToSql, params,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};

use crate::{Db, Result, Tx, bulk::Rewording, db::Json, records::Stored};

/// Past this many matches, walking the tasks by age until the limit beats looking each match up.
const MANY_MATCHES: usize = 2_000;

/// Facets as they are stored: in postcard, not JSON, because a launch reads every task's.
/// The format has no field names, so a change to [`Facets`] needs a migration.
struct Packed<T>(T);

impl ToSql for Packed<&Facets> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        postcard::to_stdvec(self.0)
            .map(Into::into)
            .map_err(|e| rusqlite::Error::ToSqlConversionFailure(e.into()))
    }
}

impl FromSql for Packed<Facets> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        postcard::from_bytes(value.as_blob()?).map(Self).map_err(FromSqlError::other)
    }
}

/// `text` as an FTS5 query, or `None` if it has no words. Terms hold no quotes, so none can escape.
fn match_expression(text: &str) -> Option<String> {
    let terms: Vec<String> = search::terms(text).iter().map(|term| format!("\"{term}\"*")).collect();
    (!terms.is_empty()).then(|| terms.join(" "))
}

impl Db<'_> {
    pub fn has_tasks(&self) -> Result<bool> {
        Ok(self.count("SELECT EXISTS (SELECT 1 FROM tasks)", [])? > 0)
    }

    /// This reads every task, so it is for rare uses.
    pub fn has_status(&self, status: &str) -> Result<bool> {
        let mut found = false;
        self.each_facets(|_, facets| found |= facets.status.as_str() == status).map(|()| found)
    }

    pub fn task_at(&self, key: Key) -> Result<Option<Task>> {
        Ok(self
            .json("SELECT coalesce(edited, base) FROM records WHERE key = ?", [key])?
            .and_then(Record::into_task))
    }

    pub fn facets_at(&self, key: Key) -> Result<Option<Facets>> {
        Ok(self.value("SELECT facets FROM tasks WHERE key = ?", [key])?.map(|Packed(facets)| facets))
    }

    pub fn each_facets(&self, mut visit: impl FnMut(Key, Facets)) -> Result<()> {
        let read = |row: &rusqlite::Row| {
            visit(row.get(0)?, row.get::<_, Packed<Facets>>(1)?.0);
            Ok(())
        };
        self.rows("SELECT key, facets FROM tasks", [], read).map(drop)
    }

    /// The keys, in order, of the tasks that match `text`, or `None` if it has no words and so excludes nothing.
    pub fn search(&self, text: &str) -> Result<Option<Vec<Key>>> {
        let sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid";
        match_expression(text).map(|expression| self.rows(sql, [expression], |row| row.get(0))).transpose()
    }

    /// The newest tasks that match `text`. Archived and deleted ones count only with `all`.
    pub fn newest(&self, text: &str, all: bool, limit: Option<u32>) -> Result<Vec<Key>> {
        let mut found = self.search(text)?;
        let (limit, mut newest) = (limit.map_or(usize::MAX, |limit| limit as usize), Vec::new());
        let few = found.take_if(|found| found.len() < MANY_MATCHES).map(Json);
        let among = if few.is_some() { "key IN (SELECT value FROM json_each(?))" } else { "? IS NULL" };
        let sql = format!(
            "SELECT key FROM tasks WHERE {among} AND (active OR ?) ORDER BY created_ms DESC, key DESC"
        );
        let mut statement = self.0.prepare_cached(&sql)?;
        let mut keys = statement.query_map(params![few, all], |row| row.get(0))?;
        while newest.len() < limit
            && let Some(key) = keys.next().transpose()?
        {
            if found.as_ref().is_none_or(|found| found.binary_search(&key).is_ok()) {
                newest.push(key);
            }
        }
        Ok(newest)
    }

    /// Oldest first, archived and deleted ones included.
    pub fn subtasks(&self, parent: Id) -> Result<Vec<Task>> {
        let sql = "SELECT coalesce(edited, base) FROM tasks JOIN records USING (key)
                   WHERE parent = ? ORDER BY created_ms, key";
        self.tasks(sql, [parent])
    }

    /// The tasks that depend on `id`. This reads every task, so it is for rare uses.
    pub fn dependents(&self, id: Id) -> Result<Vec<Task>> {
        let sql = "SELECT coalesce(edited, base) AS shown FROM records WHERE instr(shown, ?)";
        let mut tasks = self.tasks(sql, [id.to_string()])?;
        tasks.retain(|task| task.dependency_ids.contains(&id));
        Ok(tasks)
    }

    /// Up to `limit` tasks with ids from `first` to `last`.
    pub fn tasks_between(&self, first: Id, last: Id, limit: u32) -> Result<Vec<Task>> {
        let sql = "SELECT coalesce(edited, base) FROM records WHERE id BETWEEN ? AND ? AND kind = 'task'
                   ORDER BY id LIMIT ?";
        self.tasks(sql, params![first, last, limit])
    }

    fn tasks(&self, sql: &str, params: impl rusqlite::Params) -> Result<Vec<Task>> {
        Ok(self.jsons(sql, params)?.into_iter().filter_map(Record::into_task).collect())
    }

    pub(crate) fn is_indexed(&self, stored: &Stored) -> Result<bool> {
        let Some((key, task)) = stored.key.zip(stored.visible().and_then(Record::as_task)) else {
            return Ok(true);
        };
        let found = self.search(&task.title)?.is_none_or(|found| found.contains(&key));
        Ok(found && self.facets_at(key)? == Some(Facets::of(task)))
    }
}

impl Tx<'_> {
    pub(crate) fn index(&self, key: Key, old: Option<&Task>, new: Option<&Task>) -> Result<()> {
        if old == new {
            return Ok(());
        }
        match new.map(Facets::of) {
            None => self.run("DELETE FROM tasks WHERE key = ?", [key])?,
            Some(facets) => {
                let values = params![
                    key,
                    facets.shelf == Shelf::Active,
                    facets.created_ms,
                    facets.project,
                    facets.parent,
                    Packed(&facets)
                ];
                match old {
                    None => self.run("INSERT INTO tasks VALUES (?1, ?2, ?3, ?4, ?5, ?6)", values)?,
                    Some(_) => self.run(
                        "UPDATE tasks SET active = ?2, created_ms = ?3, project = ?4, parent = ?5, facets = ?6
                         WHERE key = ?1",
                        values,
                    )?,
                }
            }
        };
        let [had, has] = [old, new].map(|task| task.map(search::indexed_words));
        if had != has {
            self.reword(Rewording { key, had_words: had.is_some(), words: has })?;
        }
        Ok(())
    }
}
