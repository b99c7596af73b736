//! What the engine tells whoever is listening.

use clawtray_model::{Id, TaskObject};
use serde::Serialize;
use ts_rs::TS;

use crate::{Encryption, Operation, QueueItem, QueueStatus, Settings, SyncStatus};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", content = "data", rename_all = "camelCase")]
pub enum Event {
    Sync(Box<SyncEvent>),
    /// Something that lists show is different, whichever process changed it, or the day has turned.
    Changed {
        revision: i64,
    },
    Status(SyncStatus),
    Settings(Settings),
    /// It has been switched, or the store locked or unlocked, by whichever process.
    Encryption(Encryption),
    /// Worth a native notification.
    Notice(Notice),
}

/// The nine events of the web dashboard's `SyncManager`.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SyncEvent {
    Online,
    Offline,
    SyncStart,
    /// How many changes were sent, and how many tasks came in changed.
    SyncComplete {
        sent: u32,
        received: u32,
    },
    SyncError {
        item: Option<QueueItem>,
        error: String,
    },
    QueueUpdate {
        operation: Operation,
        task_id: Id,
        status: QueueStatus,
    },
    ConflictDetected {
        item: Option<QueueItem>,
        error: String,
    },
    ConflictResolved {
        task_id: Id,
        resolved_data: Option<Box<TaskObject>>,
    },
    QueueCleared,
}

/// Plain text, parts of which users and agents wrote.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Notice {
    pub title: String,
    pub body: String,
}

impl From<SyncEvent> for Event {
    fn from(event: SyncEvent) -> Self {
        Self::Sync(Box::new(event))
    }
}

impl From<Notice> for Event {
    fn from(notice: Notice) -> Self {
        Self::Notice(notice)
    }
}
