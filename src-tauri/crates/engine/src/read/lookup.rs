//! Whole tasks, by id or by search. These use only SQLite's indexes, so they suit a short-lived process.

use std::collections::BTreeMap;

use clawtray_model::{
    Fields, Id, TaskObject,
    fields::{one, pick},
};

use crate::{Engine, Error, Result};

impl Engine {
    pub fn task(&self, id: Id) -> Result<TaskObject> {
        self.read(|db| {
            db.task(id)?.map(Into::into).ok_or_else(|| Error::NotFound(format!("task with the id {id}")))
        })
    }

    /// What `field` holds in each task: the [`seen_in`](crate::TaskEdit::seen_in) of an edit that begins now.
    pub fn field_in(&self, ids: &[Id], field: &str) -> Result<BTreeMap<Id, Fields>> {
        let (name, mut values) = (one(field, ()), BTreeMap::new());
        self.read_aside(|db| {
            for &id in ids {
                values.extend(db.visible(id)?.map(|task| (id, pick(&task.fields(), &name))));
            }
            Ok(values)
        })
    }

    pub fn has_tasks(&self) -> Result<bool> {
        self.read(|db| Ok(db.has_tasks()?))
    }

    /// The id that a project or view has now, if it still exists. The server gives them ids of its own.
    pub fn current_id(&self, id: Id) -> Result<Option<Id>> {
        self.read(|db| Ok(db.visible(db.resolve(id)?)?.map(|record| record.id())))
    }

    /// The one task whose id starts with `prefix`.
    pub fn find_task(&self, prefix: &str) -> Result<Id> {
        let digits = prefix.trim().replace('-', "");
        let bounds = [format!("{digits:0<32}"), format!("{digits:f<32}")].map(|bound| bound.parse::<Id>());
        let found = match bounds {
            [Ok(first), Ok(last)] if !digits.is_empty() => {
                self.read(|db| Ok(db.tasks_between(first, last, 2)?))?
            }
            _ => Vec::new(),
        };
        match &found[..] {
            [task] => Ok(task.id),
            [] => Err(Error::NotFound(format!("task whose id starts with “{prefix}”"))),
            _ => Err(Error::Refused(format!(
                "Several tasks have an id that starts with “{prefix}”. Give more of it."
            ))),
        }
    }

    /// Calls `visit` with each task that matches `search`, newest first, until it fails.
    /// Archived and deleted tasks count only with `all`.
    pub fn each_task(
        &self,
        search: &str,
        all: bool,
        limit: Option<u32>,
        mut visit: impl FnMut(TaskObject) -> Result<()>,
    ) -> Result<()> {
        self.read_aside(|db| {
            for key in db.newest(search, all, limit)? {
                db.task_at(key)?.map_or(Ok(()), |task| visit(task.into()))?;
            }
            Ok(())
        })
    }

    /// Every task, newest first, archived and deleted ones included.
    pub fn all_tasks(&self) -> Result<Vec<TaskObject>> {
        let mut tasks = Vec::new();
        self.each_task("", true, None, |task| {
            tasks.push(task);
            Ok(())
        })?;
        Ok(tasks)
    }
}
