//! A task as one line of a list.

use clawtray_model::{ChangeState, Date, Id, Priority, Shelf, Status, Task};
use clawtray_store::Db;
use serde::Serialize;
use ts_rs::TS;

use crate::Result;

/// More of an agent's report than a row can show.
const MAX_SHOWN: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TaskRow {
    pub id: Id,
    pub title: String,
    pub status: Status,
    pub priority: Priority,
    pub owner: Option<String>,
    pub labels: Vec<String>,
    pub project_id: Id,
    pub parent_task_id: Option<Id>,
    pub dependency_ids: Vec<Id>,
    #[ts(as = "Option<String>")]
    pub start_date: Option<Date>,
    #[ts(as = "Option<String>")]
    pub due_date: Option<Date>,
    pub recurrence_rule: Option<String>,
    pub has_description: bool,
    /// Counts the status `archived` as archived.
    pub shelf: Shelf,
    pub locked_by: Option<String>,
    /// What its agent last said it was doing.
    pub activity: Option<String>,
    pub sync: RowSync,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowSync {
    Synced,
    Waiting,
    Failed,
    Conflict,
}

impl TaskRow {
    pub(crate) fn new(db: &Db, task: Task) -> Result<Self> {
        let states = db.changes_of(task.id)?.into_iter().map(|change| match change.state {
            ChangeState::Failed { .. } => RowSync::Failed,
            ChangeState::Conflict => RowSync::Conflict,
            _ => RowSync::Waiting,
        });
        Ok(Self {
            id: task.id,
            sync: states.max().unwrap_or(RowSync::Synced),
            activity: task.runtime("current_activity").map(|text| text.chars().take(MAX_SHOWN).collect()),
            shelf: if task.is_archived() { Shelf::Archived } else { task.shelf },
            has_description: !task.description.is_empty(),
            title: task.title,
            status: task.status,
            priority: task.priority,
            owner: task.owner,
            labels: task.labels,
            project_id: task.project_id,
            parent_task_id: task.parent_task_id,
            dependency_ids: task.dependency_ids.into_iter().collect(),
            start_date: task.start_date,
            due_date: task.due_date,
            recurrence_rule: task.recurrence_rule,
            locked_by: task.locked_by,
        })
    }
}
