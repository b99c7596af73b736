//! How sync stands, in numbers and in one line.

use clawtray_model::Timestamp;
use clawtray_remote::{Cause, Outage};
use clawtray_store::Db;
use serde::Serialize;
use ts_rs::TS;

use crate::{Engine, Result, TokenHome, account::Account, sync::SyncState};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SyncStatus {
    /// Whether the server answered when it was last tried, whatever the OS says of the network.
    pub online: bool,
    pub syncing: bool,
    /// Changes that are waiting to be sent, some perhaps behind one that has failed.
    pub pending: u32,
    pub failed: u32,
    /// Conflicts that wait for a decision.
    pub conflicts: u32,
    #[ts(as = "Option<String>")]
    pub last_sync_time: Option<Timestamp>,
    /// Conflicts that the strategy settled, which the user has not looked at.
    pub unreviewed: u32,
    /// Recovered changes that wait for review.
    pub recovered: u32,
    pub server: Option<String>,
    /// Why it is not online.
    pub outage: Option<Outage>,
    pub token: TokenHome,
    /// Set during a long pull.
    pub progress: Option<Progress>,
    pub health: Health,
    /// `Offline · 3 changes waiting`
    pub summary: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    /// No server is set.
    Local,
    /// The server has every change.
    Synced,
    Waiting,
    Offline,
    /// Only the user can move something on.
    Attention,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// What this process is doing.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Activity {
    /// It holds the replay lock.
    pub in_round: bool,
    /// The round is one to show: routine checks that find nothing to do are not.
    pub syncing: bool,
    pub progress: Option<Progress>,
}

/// `1 change`, `2 changes`.
pub(crate) fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl SyncStatus {
    /// Whether the outage will last until the user does something.
    pub fn is_paused(&self) -> bool {
        self.outage
            .as_ref()
            .is_some_and(|outage| matches!(outage.cause, Cause::Token | Cause::Insecure | Cause::OtherServer))
    }

    fn assess(&mut self) {
        if self.server.is_none() {
            (self.health, self.summary) = (Health::Local, "Local only".into());
            return;
        }
        let conflicts = self.conflicts + self.unreviewed;
        self.health = if self.failed + conflicts > 0 || self.is_paused() {
            Health::Attention
        } else if self.outage.is_some() {
            Health::Offline
        } else if self.pending > 0 || self.last_sync_time.is_none() {
            Health::Waiting
        } else {
            Health::Synced
        };
        let link = match &self.outage {
            Some(Outage { cause: Cause::Token, .. }) => "Token needed",
            Some(_) if self.is_paused() => "Paused",
            Some(_) => "Offline",
            None if self.syncing => "Syncing",
            None if self.last_sync_time.is_none() => "Not synced yet",
            None => "Online",
        };
        let parts = [
            Some(link.to_owned()),
            (self.pending > 0).then(|| counted(self.pending, "change") + " waiting"),
            (self.failed > 0).then(|| format!("{} failed", self.failed)),
            (conflicts > 0).then(|| counted(conflicts, "conflict")),
            (self.health == Health::Synced && !self.syncing).then(|| "All changes synced".to_owned()),
        ];
        self.summary = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    }
}

impl Engine {
    /// Reads what is stored. It asks the server nothing.
    pub fn status(&self) -> Result<SyncStatus> {
        self.read(|db| self.status_in(db))
    }

    pub(crate) fn status_in(&self, db: &Db) -> Result<SyncStatus> {
        let (account, state) = (db.document::<Account>()?, db.document::<SyncState>()?);
        let (queue, conflicts, activity) = (db.queue_counts()?, db.conflict_counts()?, *self.activity.lock());
        let mut status = SyncStatus {
            online: account.address.is_some() && state.outage.is_none(),
            syncing: activity.syncing
                || (queue.pending > 0 && !activity.in_round && self.is_replaying_elsewhere()),
            pending: queue.pending,
            failed: queue.failed,
            conflicts: conflicts.open,
            last_sync_time: state.last_sync,
            unreviewed: conflicts.unreviewed,
            recovered: db.recovered_count()?,
            server: account.address.as_ref().map(ToString::to_string),
            outage: state.outage,
            token: self.token_home(&account),
            progress: activity.progress,
            health: Health::Local,
            summary: String::new(),
        };
        status.syncing &= status.online || activity.syncing;
        status.assess();
        if status.recovered > 0 {
            status.health = Health::Attention;
            let rest = status.summary.trim_end_matches(" · All changes synced");
            status.summary = format!("{rest} · {} to review", counted(status.recovered, "change"));
        }
        Ok(status)
    }

    pub(crate) fn set_activity(&self, change: impl FnOnce(&mut Activity)) {
        change(&mut self.activity.lock());
        self.signals.changed.notify_one();
    }
}
