//! What one round leaves for the next.

use clawtray_model::{Timestamp, clock::ClockReading};
use clawtray_remote::{DateLine, Outage};
use clawtray_store::{Db, Document};
use serde::{Deserialize, Serialize};

use crate::{Result, Settings};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SyncState {
    pub outage: Option<Outage>,
    /// When a round last ran to its end, by our clock.
    pub last_sync: Option<Timestamp>,
    pub clock: Option<ClockReading>,
    /// When the last pull, the last full pull and the last pull of views began, by the server's clock.
    pub cursor: Option<Timestamp>,
    pub full_pull: Option<Timestamp>,
    pub views_pull: Option<Timestamp>,
    pub can_pull_changes: bool,
    /// The server's count of its writes. If it goes down, the database was put back.
    pub writes: u64,
    /// How many more tasks the server counts than a full pull gives us: unreadable ones, for example.
    pub uncounted: i64,
    /// As learnt from a date that we wrote.
    pub date_line: Option<DateLine>,
    /// The side that was assumed when the stored tasks' dates were read.
    pub dates_read_as: Option<DateLine>,
    /// The user has said that this is our server, though it has none of our projects.
    pub is_vouched_for: bool,
    /// How many edits have ever been confirmed.
    pub sent: u64,
}

impl Document for SyncState {
    const NAME: &str = "sync";
}

/// What the server has shown us counts for more than the setting.
pub(crate) fn date_line(db: &Db) -> Result<Option<DateLine>> {
    Ok(db.document::<SyncState>()?.date_line.or(db.document::<Settings>()?.date_line))
}
