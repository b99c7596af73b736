//! Adding and editing tasks, and what follows from it: a repeating task's successor, a deleted one's subtasks.

use std::collections::BTreeMap;

use clawtray_model::{
    Fields, Id, Invalid, Kind, Record, Shelf, Status, Task, TaskObject, fields::*, repeat::successor,
};
use serde::Deserialize;
use ts_rs::TS;

use super::input::tidy;
use crate::{Engine, Error, Result, work::Work};

/// The same edit to one or more tasks.
///
/// Fields go by the names of the Task Object Schema, plus `project` (a name or id), `metadata.KEY`
/// and `shelf`. Null clears one.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TaskEdit {
    pub ids: Vec<Id>,
    pub set: Fields,
    /// What the author was looking at when they began. Anything that arrived since is merged or
    /// becomes a conflict. Labels and dependencies change by the difference, so seeing `[]` and setting
    /// `["x"]` adds `x` to every task.
    #[serde(default)]
    #[ts(as = "Option<Fields>", optional)]
    pub seen: Fields,
    /// Takes the place of `seen` for each task that it lists.
    #[serde(default)]
    #[ts(as = "Option<BTreeMap<Id, Fields>>", optional)]
    pub seen_in: BTreeMap<Id, Fields>,
}

impl TaskEdit {
    pub fn new(id: Id, set: Fields) -> Self {
        Self { ids: vec![id], set, ..Self::default() }
    }
}

impl Engine {
    /// Adds a task: to its parent's project if it has a parent and names none, and otherwise to the Inbox.
    pub fn add_task(&self, input: &Fields) -> Result<TaskObject> {
        self.edit(|work| work.add_task(input).map(Into::into))
    }

    /// Gives the first task as it now looks. Either every task is edited or none is.
    pub fn edit_tasks(&self, edit: &TaskEdit) -> Result<TaskObject> {
        self.edit(|work| {
            let mut first = None;
            work.tx.in_bulk(|| {
                edit.ids.iter().try_for_each(|&id| {
                    let seen = edit.seen_in.get(&id).unwrap_or(&edit.seen);
                    work.edit_task(id, seen, &edit.set).map(|task| _ = first.get_or_insert(task))
                })
            })?;
            first.map(Into::into).ok_or_else(|| Error::NotFound("task to edit".into()))
        })
    }

    /// For a change of project or repeat rule, which the server cannot make: deletes the task, and
    /// adds a copy with `set` applied. Its subtasks, and tasks that depend on it, move to the copy.
    pub fn replace_with_copy(&self, id: Id, set: &Fields) -> Result<TaskObject> {
        self.edit(|work| {
            let old = work.task(id)?;
            let mut fields = Record::from(old.clone()).fields();
            fields.extend(work.edited_fields(&old, set)?);
            let original = Record::from(old.clone());
            let copy = work.new_task(self.new_id()).with(&fields)?;
            work.check(&original, &copy)?;
            work.create(copy.clone())?;
            for subtask in work.tx.subtasks(id)?.into_iter().filter(|subtask| subtask.shelf != Shelf::Deleted)
            {
                work.update(&subtask.into(), &Fields::new(), &one(PARENT, copy.id()))?;
            }
            for dependent in work.tx.dependents(id)?.into_iter().filter(|task| task.shelf == Shelf::Active) {
                work.update(&dependent.into(), &one(DEPENDENCIES, [id]), &one(DEPENDENCIES, [copy.id()]))?;
            }
            work.delete_task(&original, &Fields::new())?;
            work.task(copy.id()).map(Into::into)
        })
    }
}

impl Work<'_> {
    pub(crate) fn task(&self, id: Id) -> Result<Task> {
        Ok(self.existing(id, Kind::Task)?.into_task().expect("its kind was checked"))
    }

    fn new_task(&self, id: Id) -> Record {
        Task { id, created_at: self.now, ..Task::default() }.into()
    }

    fn typed_fields(&self, task: &Task, input: &Fields) -> Result<Fields> {
        let mut fields = self.stored_fields(task, input)?;
        tidy(&mut fields);
        Ok(fields)
    }

    /// As [`Self::typed_fields`], for a task that exists: moving it out of its project moves it to the Inbox.
    fn edited_fields(&mut self, task: &Task, input: &Fields) -> Result<Fields> {
        let mut fields = self.typed_fields(task, input)?;
        if read(&fields, PROJECT) == Some(Id::nil()) {
            fields.insert(PROJECT.into(), json(self.inbox()?));
        }
        Ok(fields)
    }

    pub(crate) fn add_task(&mut self, input: &Fields) -> Result<Task> {
        self.add_task_as(self.engine.new_id(), input)
    }

    pub(crate) fn add_task_as(&mut self, id: Id, input: &Fields) -> Result<Task> {
        let mut fields = self.typed_fields(&Task::default(), input)?;
        if !fields.contains_key(TITLE) {
            return Err(Invalid::Empty(TITLE.into()).into());
        }
        if read::<Id>(&fields, PROJECT).unwrap_or_default().is_nil() {
            let project = match read(&fields, PARENT) {
                Some(parent) => self.task(parent)?.project_id,
                None => self.inbox()?,
            };
            fields.insert(PROJECT.into(), json(project));
        }
        let blank = self.new_task(id);
        let task = blank.with(&fields)?;
        self.check(&blank, &task)?;
        self.create(task)?;
        self.task(blank.id())
    }

    pub(crate) fn edit_task(&mut self, id: Id, seen: &Fields, input: &Fields) -> Result<Task> {
        let old = self.task(id)?;
        let (seen, mut set) = (self.stored_fields(&old, seen)?, self.edited_fields(&old, input)?);
        // Archiving, deleting and restoring are operations of their own in the queue.
        let shelf = set
            .remove(SHELF)
            .map(|shelf| Record::from(old.clone()).with(&one(SHELF, shelf)))
            .transpose()?
            .map(|task| task.shelf());
        let mut task = Record::from(old.clone());
        if shelf == Some(Shelf::Active) {
            task = self.update(&task, &seen, &one(SHELF, Shelf::Active))?;
            // The status `archived` hides a task just as archiving does.
            if old.is_archived() && old.status == Status::Archived {
                set.entry(STATUS).or_insert(json(Status::Backlog));
            }
        }
        // An editor that was open when the task went keeps its text, as a conflict.
        if task.shelf() == Shelf::Deleted && seen.is_empty() && shelf != Some(Shelf::Deleted) {
            return Err(Error::Refused(format!("“{}” is deleted. Restore it first.", old.title)));
        }
        task = self.update(&task, &seen, &set)?;
        match shelf {
            Some(Shelf::Archived) => _ = self.update(&task, &seen, &one(SHELF, Shelf::Archived))?,
            Some(Shelf::Deleted) => self.delete_task(&task, &seen)?,
            _ => {}
        }
        let new = self.task(id)?;
        if new.status == Status::Completed && old.status != Status::Completed {
            self.repeat(&new)?;
        }
        Ok(new)
    }

    /// The server deletes no task that has subtasks. They are kept, at the top level.
    pub(crate) fn delete_task(&mut self, task: &Record, seen: &Fields) -> Result<()> {
        for subtask in self.tx.subtasks(task.id())? {
            let is_deleted = subtask.shelf == Shelf::Deleted;
            self.update(&subtask.into(), &Fields::new(), &one(PARENT, ()))?;
            // Putting a deleted subtask back would be an edit to a deleted task.
            self.undo.pop_if(|_| is_deleted);
        }
        self.update(task, seen, &one(SHELF, Shelf::Deleted)).map(drop)
    }

    fn repeat(&mut self, completed: &Task) -> Result<()> {
        let Some(next) = successor(completed, self.engine.today(), self.now) else { return Ok(()) };
        match self.tx.visible(next.id)? {
            None => self.create(next.into()),
            // Undoing an earlier completion deleted it.
            Some(made) if made.shelf() == Shelf::Deleted => {
                self.update(&made, &Fields::new(), &one(SHELF, Shelf::Active)).map(drop)
            }
            Some(_) => Ok(()),
        }
    }
}
