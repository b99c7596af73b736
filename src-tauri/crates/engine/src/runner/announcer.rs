//! Decides when the state of sync is worth a notification.

use std::time::Duration;

use clawtray_store::Document;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{Engine, Notice, Result, Settings, SyncStatus, status::counted, sync::SyncState};

/// A shorter gap is not worth a word.
const OFFLINE_AFTER: Duration = Duration::from_secs(15);
/// Long enough for a second round to have found the link still up.
const ONLINE_AFTER: Duration = Duration::from_secs(2);

/// Set from the "offline" notification until the "online" one, to how many edits had been sent by then.
/// It is stored so that a restart in between neither repeats the first nor loses the second.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Announced(Option<u64>);

impl Document for Announced {
    const NAME: &str = "announced";
}

#[derive(Default)]
pub(super) struct Announcer {
    /// Whether the server is online, and since when. The time is unset once that has been dealt with.
    link: Option<(bool, Option<Instant>)>,
    /// The failures and the conflicts that the user has been told of.
    told: Option<(u32, u32)>,
}

impl Announcer {
    /// Whether the link has changed, and has yet to stay so for long enough.
    pub fn is_waiting(&self) -> bool {
        matches!(self.link, Some((_, Some(_))))
    }

    pub fn observe(&mut self, engine: &Engine, status: &SyncStatus, settings: &Settings) -> Result<()> {
        if status.server.is_none() {
            return Ok(());
        }
        self.observe_trouble(engine, status);
        let (_, since) = match &mut self.link {
            Some(link) if link.0 == status.online => link,
            other => other.insert((status.online, Some(Instant::now()))),
        };
        let wait = if status.online { ONLINE_AFTER } else { OFFLINE_AFTER };
        if since.take_if(|since| since.elapsed() >= wait).is_none() {
            return Ok(());
        }
        let notice = engine.write(|work| {
            let sent = work.tx.document::<SyncState>()?.sent;
            Ok(work.tx.amend(|Announced(announced)| match (status.online, *announced) {
                (true, _) => {
                    announced.take().map(|before| online(sent.saturating_sub(before), status.pending))
                }
                (false, Some(_)) => None,
                (false, None) => {
                    *announced = Some(sent);
                    Some(offline(status))
                }
            })?)
        })?;
        if let Some(notice) = notice.filter(|_| settings.notify_connection || status.is_paused()) {
            engine.emit(notice);
        }
        Ok(())
    }

    /// One notification for all that went wrong in a round.
    fn observe_trouble(&mut self, engine: &Engine, status: &SyncStatus) {
        let now = (status.failed, status.conflicts + status.unreviewed);
        let told = *self.told.get_or_insert(now);
        if status.syncing {
            self.told = Some((told.0.min(now.0), told.1.min(now.1)));
            return;
        }
        self.told = Some(now);
        let (failed, conflicts) = (now.0.saturating_sub(told.0), now.1.saturating_sub(told.1));
        let title = match (failed, conflicts) {
            (0, 0) => return,
            (_, 0) => format!("{} could not be sent", counted(failed, "change")),
            (0, _) => format!("{} with the server", counted(conflicts, "conflict")),
            _ => format!("{} failed, and {}", counted(failed, "change"), counted(conflicts, "conflict")),
        };
        engine.emit(Notice { title, body: "Nothing is lost. Open the Sync centre to review.".into() });
    }
}

fn offline(status: &SyncStatus) -> Notice {
    let title = if status.is_paused() { "Sync is paused" } else { "Clawtray is offline" };
    let why = status.outage.as_ref().map_or("", |outage| &outage.message);
    Notice { title: title.into(), body: format!("{why} Your changes are kept, and will be sent later.") }
}

fn online(sent: u64, pending: u32) -> Notice {
    let body = match (sent, pending) {
        (0, 0) => "No changes were waiting.".to_owned(),
        (_, 0) => format!("{} sent.", counted(sent, "change")),
        _ => format!("{} sent, {pending} to go.", counted(sent, "change")),
    };
    Notice { title: "Clawtray is back online".into(), body }
}
