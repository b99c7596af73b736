//! One round of sync: check that the server is really there, pull, then merge, push and confirm each change.
//!
//! A round may be cut off at any `await`, or the process killed at any point. Whatever was in flight
//! is then found marked as `Sending` by the next round, which reads it back before deciding.

mod absorb;
mod lock;
mod pace;
mod plan;
mod pull;
mod push;
mod request;
mod settle;
mod state;
mod strays;

use clawtray_model::{ChangeState, Timestamp, clock::ClockReading};
use clawtray_remote::{Outage, Remote};
pub(crate) use state::{SyncState, date_line};
pub(crate) use strays::Strays;
use tokio::time::Instant;

use crate::{Engine, Error, Result, SyncEvent, SyncStatus};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urge {
    /// Nobody asked. Changes that are backing off keep waiting.
    Routine,
    /// The user asked. Changes that are backing off are tried too, and saved views are pulled.
    Now,
    /// As `Now`, and every task is pulled, not only those changed lately.
    Full,
}

struct Round<'a> {
    engine: &'a Engine,
    remote: &'a Remote,
    urge: Urge,
    clock: ClockReading,
    /// When the newest pull that has been taken in began, by our clock and by the server's.
    pulled: (Instant, Option<Timestamp>),
    can_pull_changes: bool,
    is_shown: bool,
    is_online: bool,
    sent: u32,
    received: u32,
}

impl Engine {
    /// Waits for the replay lock and runs one round. An unavailable server is not an error: the status says so.
    pub async fn sync(&self, urge: Urge) -> Result<SyncStatus> {
        self.load_token(false).await?;
        let replay = self.lock_replay().await?;
        match self.run_round(urge).await {
            Err(Error::Unavailable(outage)) => {
                let is_shown = urge != Urge::Routine || self.activity.lock().syncing;
                let error = outage.message.clone();
                // First, so that whoever hears of the error finds its cause in the status.
                self.set_outage(Some(outage))?;
                if is_shown {
                    self.emit(SyncEvent::SyncError { item: None, error });
                }
            }
            other => other?,
        }
        drop(replay);
        self.status()
    }

    async fn run_round(&self, urge: Urge) -> Result<()> {
        self.recover()?;
        let remote = &self.remote()?;
        let now = self.now();
        let mut round = Round {
            engine: self,
            remote,
            urge,
            clock: ClockReading { local: now, server: now },
            pulled: (Instant::now(), None),
            can_pull_changes: false,
            is_shown: false,
            is_online: false,
            sent: 0,
            received: 0,
        };
        if urge != Urge::Routine {
            round.show();
        }
        round.pull().await?;
        round.push().await?;
        // A date that we wrote may have shown that every date pulled so far was read a day off.
        if self.read(|db| Ok(db.document::<SyncState>()?.dates_read_as))? != remote.date_line() {
            round.pull().await?;
        }
        round.mark_online()?;
        self.write(|work| Ok(work.tx.amend(|state: &mut SyncState| state.last_sync = Some(work.now))?))?;
        if round.is_shown {
            self.emit(SyncEvent::SyncComplete { sent: round.sent, received: round.received });
        }
        Ok(())
    }

    /// We hold the lock, so whatever is marked as being sent was left that way by a round that was cut off.
    fn recover(&self) -> Result<()> {
        self.write(|work| {
            for mut change in work.tx.sending()? {
                work.expect_stray(&change)?;
                work.set_state(&mut change, ChangeState::Waiting)?;
            }
            Ok(())
        })
    }

    fn set_outage(&self, outage: Option<Outage>) -> Result<()> {
        self.write(|work| {
            let is_online = outage.is_none();
            let previous =
                work.tx.amend(|state: &mut SyncState| std::mem::replace(&mut state.outage, outage))?;
            if previous.is_none() != is_online {
                work.report(if is_online { SyncEvent::Online } else { SyncEvent::Offline });
            }
            Ok(())
        })
    }
}

impl Round<'_> {
    /// From here on the user sees that a sync is going on.
    fn show(&mut self) {
        if !std::mem::replace(&mut self.is_shown, true) {
            self.engine.set_activity(|activity| activity.syncing = true);
            self.engine.emit(SyncEvent::SyncStart);
        }
    }

    /// Left until a write has gone through or none is needed, so that a server which can be read but
    /// not written to does not seem to come back on every round.
    fn mark_online(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.is_online, true) { Ok(()) } else { self.engine.set_outage(None) }
    }
}
