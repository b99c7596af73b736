//! The network's part in pushing one change. Nothing here touches the store.

use std::time::Duration;

use clawtray_model::{Fields, Id, Record};
use clawtray_remote::{Failure, Remote};
use tokio::time::Instant;

pub(super) enum Request {
    /// Reads back a record that the server is known to have had.
    Refresh(Record),
    /// Looks for a record whose create may have arrived.
    Find(Record),
    /// `earlier` is what an earlier try sent, if its fate is unknown.
    Create {
        record: Record,
        earlier: Option<Fields>,
    },
    Write {
        current: Record,
        step: Fields,
        deleted_subtasks: Vec<Id>,
    },
}

pub(super) struct Reply {
    pub seq: i64,
    pub request: Request,
    /// The record as the server now has it, if it does.
    pub result: Result<Option<Record>, Failure>,
    /// After a write that failed, what reading back found, if that worked.
    pub read_back: Option<Option<Record>>,
    pub started: Instant,
    /// Without any reading back.
    pub took: Duration,
}

impl Reply {
    /// The server's copy, whichever way it came, and when that was asked for.
    pub fn record(&self) -> Option<(Instant, &Record)> {
        match &self.result {
            Ok(record) => Some((self.started, record.as_ref()?)),
            Err(_) => Some((self.started + self.took, self.read_back.as_ref()?.as_ref()?)),
        }
    }
}

impl Request {
    pub fn subject(&self) -> Id {
        match self {
            Self::Refresh(record)
            | Self::Find(record)
            | Self::Create { record, .. }
            | Self::Write { current: record, .. } => record.id(),
        }
    }

    pub async fn send(self, seq: i64, remote: &Remote) -> Reply {
        let started = Instant::now();
        let result = match &self {
            Self::Refresh(known) => remote.refresh(known).await,
            Self::Find(made) => remote.find_created(made).await,
            Self::Create { record, .. } => remote.create(record).await.map(Some),
            Self::Write { current, step, deleted_subtasks } => {
                remote.write(current, step, deleted_subtasks).await
            }
        };
        let took = started.elapsed();
        // An error may follow a commit, and a create is refused because it has already happened.
        let read_back = match (&self, &result) {
            (_, Ok(_) | Err(Failure::Unavailable(_))) | (Self::Refresh(_) | Self::Find(_), _) => None,
            (Self::Create { record, .. }, Err(_)) => remote.find_created(record).await.ok(),
            (Self::Write { current, .. }, Err(_)) => remote.refresh(current).await.ok(),
        };
        Reply { seq, request: self, result, read_back, started, took }
    }
}
