//! Notices what has changed in the store, whichever process changed it, and passes that on.

use std::{sync::atomic::Ordering, time::Duration};

use clawtray_model::{Date, Timestamp};
use clawtray_store::Revision;
use tokio::time::{sleep, timeout};

use super::announcer::Announcer;
use crate::{Engine, Error, Event, Notice, Result, Settings, SyncStatus, account::Account};

/// How often SQLite is asked whether another process has committed.
const POLL: Duration = Duration::from_millis(250);
/// The same, with no window open and nothing under way. Waking up is all that an idle app spends.
const POLL_AT_REST: Duration = Duration::from_secs(1);
/// Each look at a locked store asks the keyring.
const POLL_LOCKED: Duration = Duration::from_secs(1);
/// A replay commits hundreds of times a second. Listeners need not hear of each.
const LEAST_BETWEEN_REPORTS: Duration = Duration::from_millis(30);
/// A gap this long between two polls means that the machine has slept.
const SLEPT: Duration = Duration::from_secs(10);

#[derive(PartialEq)]
struct Snapshot {
    revision: Revision,
    today: Date,
    last_seq: i64,
    account: Account,
    settings: Settings,
    status: SyncStatus,
}

#[derive(Default)]
struct Follower {
    last: Option<Snapshot>,
    /// With the revision, since a database that has replaced another counts its versions anew.
    data_version: (i64, Revision),
    /// Whether it is on, whether a switch is under way, and why the store is locked.
    encryption: Option<(bool, bool, Option<String>)>,
    polled: Option<Timestamp>,
    announcer: Announcer,
}

impl Engine {
    pub(super) async fn follow(&self) {
        let (mut follower, mut is_signalled) = (Follower::default(), true);
        loop {
            let outcome = follower.look(self, is_signalled);
            follower.note_encryption(self, outcome.as_ref().err().filter(|error| error.is_locked()));
            match outcome {
                Ok(()) => {}
                Err(error) if error.is_locked() => {
                    _ = timeout(POLL_LOCKED, self.signals.changed.notified()).await
                }
                Err(error) => {
                    tracing::error!("the store could not be read: {}", error.for_log());
                    _ = timeout(SLEPT, self.signals.changed.notified()).await;
                }
            }
            if is_signalled {
                sleep(LEAST_BETWEEN_REPORTS).await;
            }
            let is_busy = self.signals.is_watched.load(Ordering::Relaxed) || follower.is_expecting();
            is_signalled =
                timeout(if is_busy { POLL } else { POLL_AT_REST }, self.signals.changed.notified())
                    .await
                    .is_ok();
        }
    }
}

impl Follower {
    fn is_expecting(&self) -> bool {
        self.announcer.is_waiting() || self.last.as_ref().is_some_and(|last| last.status.syncing)
    }

    fn note_encryption(&mut self, engine: &Engine, locked: Option<&Error>) {
        let now = (engine.is_encrypted(), engine.is_switching(), locked.map(Error::to_string));
        let was = self.encryption.replace(now.clone());
        if was.map_or(locked.is_some(), |was| was != now) {
            engine.emit(Event::Encryption(engine.encryption()));
            engine.wake();
        }
    }

    fn look(&mut self, engine: &Engine, is_signalled: bool) -> Result<()> {
        if let Some(body) = engine.take_rebuilt() {
            engine.emit(Notice { title: "Clawtray rebuilt its database".into(), body });
        }
        let now = engine.now();
        let polled = self.polled.replace(now).unwrap_or(now);
        if now.duration_since(polled).unsigned_abs() > SLEPT {
            engine.wake();
        }
        let is_new_minute = now.as_second() / 60 != polled.as_second() / 60;
        // Another process frees the replay lock without writing anything.
        let was_syncing = self.last.as_ref().is_some_and(|last| last.status.syncing);
        let snapshot = engine.read(|db| {
            let data_version =
                std::mem::replace(&mut self.data_version, (db.data_version()?, db.revision()?));
            if data_version == self.data_version && !is_signalled && !is_new_minute && !was_syncing {
                return Ok(None);
            }
            Ok(Some(Snapshot {
                revision: db.revision()?,
                today: engine.today(),
                last_seq: db.last_seq()?,
                account: db.document()?,
                settings: db.document()?,
                status: engine.status_in(db)?,
            }))
        })?;
        if let Some(new) = snapshot {
            match &self.last {
                Some(old) => report(engine, old, &new),
                None => engine.emit(Event::Status(new.status.clone())),
            }
            self.last = Some(new);
        }
        self.last.as_ref().map_or(Ok(()), |last| self.announcer.observe(engine, &last.status, &last.settings))
    }
}

fn report(engine: &Engine, old: &Snapshot, new: &Snapshot) {
    if (old.revision, old.today, &old.settings.my_name) != (new.revision, new.today, &new.settings.my_name) {
        engine.emit(Event::Changed { revision: new.revision });
    }
    if old.status != new.status {
        engine.emit(Event::Status(new.status.clone()));
    }
    if old.settings != new.settings {
        engine.emit(Event::Settings(new.settings.clone()));
    }
    let stuck = |snapshot: &Snapshot| snapshot.status.failed + snapshot.status.conflicts;
    if new.last_seq != old.last_seq || stuck(new) < stuck(old) || new.account != old.account {
        engine.signals.queued.notify_waiters();
        engine.wake();
    }
    if new.account != old.account || new.status.online != old.status.online {
        engine.signals.relink.notify_one();
    }
}
