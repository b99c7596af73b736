//! What runs for as long as the app does: rounds of sync at the right times, and word of what changed.

mod announcer;
mod follower;

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use clawtray_model::{ChangeState, backoff};
use clawtray_remote::{Cause, Failure};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use crate::{Engine, Error, Result, SyncEvent, SyncStatus, Urge, sync::SyncState};

const CHECK_EVERY: Duration = Duration::from_secs(30);
/// While a window is open and the server can say cheaply what has changed.
const CHECK_WATCHED: Duration = Duration::from_secs(5);
/// Often enough to say "online" within five seconds, the wait for a steady link included.
const CHECK_OFFLINE: Duration = Duration::from_millis(1_500);
const LEAST_BETWEEN_HINTS: Duration = Duration::from_secs(1);
/// How often to look again for an event stream on a server that had none.
const STREAM_RECHECK: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(crate) struct Signals {
    /// This process has written to the store, or its activity has changed.
    pub changed: Notify,
    /// The queue has grown, in any process. For a replay that is under way.
    pub queued: Notify,
    /// Asks the runner to drop its round and free the replay lock.
    pub interrupt: Notify,
    wake: Notify,
    /// The server, its token or its being there has changed.
    relink: Notify,
    asked: AtomicBool,
    is_watched: AtomicBool,
}

impl Engine {
    /// Keeps this data folder in sync, and emits every [`crate::Event`]. It never returns.
    pub async fn run(&self) {
        tokio::join!(biased; self.keep_syncing(), self.follow(), self.listen());
    }

    /// A hint that the server may be worth trying now, such as a change in the OS's network.
    pub fn wake(&self) {
        self.signals.wake.notify_one();
    }

    /// "Sync now": has [`Self::run`] start a round at once, whatever is backing off.
    pub fn request_sync(&self) {
        self.signals.asked.store(true, Ordering::Relaxed);
        self.wake();
    }

    /// Says whether a window is showing the tasks, which makes it worth checking more often.
    pub fn set_watched(&self, is_watched: bool) {
        if !self.signals.is_watched.swap(is_watched, Ordering::Relaxed) && is_watched {
            self.wake();
        }
    }

    async fn keep_syncing(&self) {
        let mut was_online = true;
        loop {
            let urge =
                if self.signals.asked.swap(false, Ordering::Relaxed) { Urge::Now } else { Urge::Routine };
            let outcome = tokio::select! {
                biased;
                () = self.signals.interrupt.notified() => Err(Error::NoServer),
                outcome = async { self.load_token(true).await.and(self.sync(urge).await) } => outcome,
            };
            let wait = outcome.and_then(|status| {
                // A second look soon after coming back tells a steady link from a flapping one.
                let has_come_back = status.online && !was_online;
                was_online = status.online;
                Ok(self.time_to_next_round(&status)?.min(if has_come_back {
                    CHECK_OFFLINE
                } else {
                    CHECK_EVERY
                }))
            });
            let wait = wait.unwrap_or_else(|error| {
                if !matches!(error, Error::NoServer) && !error.is_locked() {
                    tracing::error!("sync stopped: {}", error.for_log());
                    self.emit(SyncEvent::SyncError { item: None, error: error.to_string() });
                }
                CHECK_EVERY
            });
            _ = timeout(wait, self.signals.wake.notified()).await;
        }
    }

    fn time_to_next_round(&self, status: &SyncStatus) -> Result<Duration> {
        if let Some(outage) = &status.outage {
            return Ok(match outage.cause {
                // Waiting on the keyring, which costs the server nothing.
                Cause::Token if self.remote().is_err() => CHECK_OFFLINE,
                Cause::Token | Cause::Insecure | Cause::OtherServer | Cause::Setup => CHECK_EVERY,
                Cause::Busy => CHECK_WATCHED,
                _ => CHECK_OFFLINE,
            });
        }
        self.read(|db| {
            let is_cheap = db.document::<SyncState>()?.can_pull_changes;
            let check = if is_cheap && self.signals.is_watched.load(Ordering::Relaxed) {
                CHECK_WATCHED
            } else {
                CHECK_EVERY
            };
            let retries = db.backing_off()?.into_iter().filter_map(|change| match change.state {
                ChangeState::BackingOff { until, .. } => {
                    Some(backoff::remaining(until, self.now()).unsigned_abs())
                }
                _ => None,
            });
            // One that is overdue is either just due or held behind another, so it gets no tight loop.
            Ok(retries
                .map(|wait| if wait.is_zero() { CHECK_OFFLINE } else { wait })
                .fold(check, Duration::min))
        })
    }

    /// Follows the server's event stream, where it has one.
    async fn listen(&self) {
        let hinted = Notify::new();
        let relay = async {
            loop {
                hinted.notified().await;
                self.wake();
                sleep(LEAST_BETWEEN_HINTS).await;
            }
        };
        let streams = async {
            loop {
                tokio::select! {
                    biased;
                    () = self.signals.relink.notified() => {}
                    () = async { sleep(self.follow_stream(&hinted).await).await } => {}
                }
            }
        };
        tokio::join!(biased; relay, streams);
    }

    /// Gives how long to wait before opening the stream again.
    async fn follow_stream(&self, hinted: &Notify) -> Duration {
        let is_online = self.status().is_ok_and(|status| status.online);
        let Some(remote) = self.remote().ok().filter(|_| is_online) else { return CHECK_EVERY };
        match remote.watch(|| hinted.notify_one()).await {
            Ok(()) => {
                // A stream that ends may be the first sign of an outage.
                hinted.notify_one();
                CHECK_WATCHED
            }
            Err(Failure::Unavailable(_) | Failure::Unanswered(_)) => CHECK_EVERY,
            Err(_) => STREAM_RECHECK,
        }
    }
}
