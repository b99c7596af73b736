//! Agents, models, approvals and history: fetched when online, and shown from the cache with their age.

use clawtray_model::{Id, Shelf, Timestamp};
use clawtray_remote::{Agent, AgentAction, Extra, Failure, HistoryEntry, Model};
use clawtray_store::{Cached, Db};
use futures_util::future::join_all;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{Engine, Error, Result, Urge, sync::date_line};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Aged<T> {
    pub value: T,
    /// Unset if the server has never supplied it.
    #[ts(as = "Option<String>")]
    pub fetched_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Roster {
    pub agents: Vec<Agent>,
    pub models: Vec<Model>,
    /// How many approvals are waiting.
    pub approvals: usize,
}

fn cached(db: &Db, extra: Extra) -> Result<Aged<Vec<Value>>> {
    Ok(match db.cached(&extra.route())? {
        Some(Cached { body: Value::Array(value), fetched_ms }) => {
            Aged { value, fetched_at: Timestamp::from_millisecond(fetched_ms).ok() }
        }
        _ => Aged { value: Vec::new(), fetched_at: None },
    })
}

const ROSTER: [Extra; 4] = [Extra::Agents, Extra::Heartbeats, Extra::Models, Extra::Approvals];

impl Engine {
    pub fn roster(&self) -> Result<Aged<Roster>> {
        self.read(|db| {
            let [agents, heartbeats, models, approvals] = ROSTER.map(|extra| cached(db, extra));
            let (agents, heartbeats) = (agents?, heartbeats?);
            let value = Roster {
                agents: Agent::list(&agents.value, &heartbeats.value),
                models: models?.value.iter().filter_map(Model::read).collect(),
                approvals: approvals?.value.len(),
            };
            Ok(Aged { value, fetched_at: agents.fetched_at.max(heartbeats.fetched_at) })
        })
    }

    /// Fetches the roster anew if the server is there, and otherwise gives the cached one.
    pub async fn fresh_roster(&self) -> Result<Aged<Roster>> {
        self.refresh(&ROSTER).await?;
        self.roster()
    }

    /// A task's history on the server, newest first; from the cache if the server is not there.
    pub async fn history(&self, task: Id) -> Result<Aged<Vec<HistoryEntry>>> {
        self.refresh(&[Extra::History(task)]).await?;
        self.read(|db| {
            let (Aged { value, fetched_at }, dates) = (cached(db, Extra::History(task))?, date_line(db)?);
            Ok(Aged {
                value: value.iter().filter_map(|row| HistoryEntry::read(row, dates)).collect(),
                fetched_at,
            })
        })
    }

    /// Every one of these routes is optional, so a failure leaves the cached reply in place.
    async fn refresh(&self, extras: &[Extra]) -> Result<()> {
        if !self.status()?.online {
            return Ok(());
        }
        let Ok(remote) = self.remote() else { return Ok(()) };
        let replies = join_all(extras.iter().map(|extra| remote.extra(*extra))).await;
        self.write(|work| {
            for (extra, reply) in extras.iter().zip(replies) {
                let Ok(items) = reply else { continue };
                work.tx.cache(
                    &extra.route(),
                    &Cached { body: items.into(), fetched_ms: work.now.as_millisecond() },
                )?;
            }
            Ok(())
        })
    }

    /// Claims, releases or retries a task. These need the server now, and are never queued.
    pub async fn act(&self, task: Id, action: AgentAction) -> Result<()> {
        // Send what is waiting first, and learn whether the task has been deleted: the server would
        // answer 404 for a deleted task, and act on it all the same.
        if let Some(outage) = self.sync(Urge::Routine).await?.outage {
            return Err(Error::Refused(format!("Claim, release and retry work only online. {outage}")));
        }
        let on_server = self.read(|db| Ok(db.base(task)?))?;
        if on_server.is_none_or(|task| task.shelf() != Shelf::Active) {
            return Err(Error::Refused(
                "The server has this task archived or deleted, or does not have it yet.".into(),
            ));
        }
        let outcome = self.remote()?.act(task, &action).await;
        self.sync(Urge::Routine).await?;
        outcome.map_err(|failure| match failure {
            Failure::Unavailable(outage) => outage.into(),
            other => Error::Refused(other.to_string()),
        })
    }
}
