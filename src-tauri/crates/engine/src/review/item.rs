//! A change in the shape of the web dashboard's queue items, with a few fields more.

use clawtray_model::{
    Action, Change, ChangeState, Fields, Id, Kind, Record, Shelf, TaskObject, Timestamp,
    change::describe,
    fields::{SHELF, json},
    task_object::object,
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueueItem {
    pub id: String,
    pub operation: Operation,
    /// Null for a create, and for projects and views.
    pub task_id: Option<Id>,
    pub data: Fields,
    /// When it was entered, in milliseconds.
    pub timestamp: i64,
    pub status: QueueStatus,
    pub retries: u32,
    #[ts(as = "Option<String>")]
    pub retry_at: Option<Timestamp>,
    pub kind: Kind,
    /// The id of the task, project or view.
    pub subject: Id,
    /// The change in plain words.
    pub summary: String,
    /// Why the last try failed.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Create,
    Update,
    Delete,
    #[serde(rename = "ARCHIVE")]
    Archive,
    #[serde(rename = "RESTORE")]
    Restore,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum QueueStatus {
    Pending,
    Syncing,
    /// Only in events: a confirmed change has left the queue.
    Synced,
    Conflict,
    Error,
}

impl Operation {
    pub(crate) fn of(change: &Change) -> Self {
        match change.update().map(|update| update.shelf()) {
            None => Self::Create,
            Some(None) => Self::Update,
            Some(Some(Shelf::Deleted)) => Self::Delete,
            Some(Some(Shelf::Archived)) => Self::Archive,
            Some(Some(Shelf::Active)) => Self::Restore,
        }
    }
}

impl QueueStatus {
    pub(crate) fn of(state: &ChangeState) -> Self {
        match state {
            ChangeState::Waiting | ChangeState::BackingOff { .. } => Self::Pending,
            ChangeState::Sending => Self::Syncing,
            ChangeState::Failed { .. } => Self::Error,
            ChangeState::Conflict => Self::Conflict,
        }
    }
}

impl QueueItem {
    /// `name` is the title or name of what it changes.
    pub(crate) fn new(change: &Change, name: &str) -> Self {
        let mut data = match &change.action {
            Action::Create(Record::Task(task)) => object(Some(json(TaskObject::from(*task.clone())))),
            Action::Create(record) => record.fields(),
            Action::Update(update) => update.after.clone(),
        };
        data.remove(SHELF);
        let (retry_at, error) = match &change.state {
            ChangeState::BackingOff { until, error } => (Some(*until), Some(error.clone())),
            ChangeState::Failed { error } => (None, Some(error.clone())),
            _ => (None, None),
        };
        Self {
            id: change.id.clone(),
            operation: Operation::of(change),
            task_id: (change.kind == Kind::Task && !change.is_create()).then_some(change.subject),
            data,
            timestamp: change.entered.as_millisecond(),
            status: QueueStatus::of(&change.state),
            retries: change.retries,
            retry_at,
            kind: change.kind,
            subject: change.subject,
            summary: describe(change.kind, change.update(), name),
            error,
        }
    }
}
