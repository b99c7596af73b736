//! A task as one line of a list.

use clawtray_model::{Date, Id, Priority, Shelf, Status, Task};
use clawtray_store::{Backlog, Db};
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowSync {
    Synced,
    Waiting,
    Failed,
    Conflict,
}

impl TaskRow {
    pub(crate) fn new(db: &Db, task: Task) -> Result<Self> {
        let sync = match db.backlog_of(task.id)? {
            Backlog { has_conflict: true, .. } => RowSync::Conflict,
            Backlog { has_failed: true, .. } => RowSync::Failed,
            Backlog { changes: 1.., .. } => RowSync::Waiting,
            _ => RowSync::Synced,
        };
        Ok(Self {
            id: task.id,
            sync,
            activity: task.activity().map(|text| text.chars().take(MAX_SHOWN).collect()),
            shelf: task.shown_shelf(),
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
