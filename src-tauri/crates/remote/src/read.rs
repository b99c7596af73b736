//! Reading projects, views and single records, and checking that the server is really there.

use std::time::Duration;

use bytes::Bytes;
use clawtray_model::{Id, Kind, Record, Timestamp};
use futures_util::{StreamExt, TryStreamExt, stream};
use http::Method;
use serde_json::Value;

use crate::{Cause, Failure, Listed, Outage, Remote, decode};

/// A probe changes nothing, so it can be given up on early.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
const READS_AT_ONCE: usize = 8;
/// Without both, archived and deleted tasks are left out of lists and give 404 by id.
pub(crate) const TOMBSTONES: &str = "include_archived=true&include_deleted=true";

/// What a healthy server says of itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pulse {
    /// Archived and deleted ones included.
    pub tasks: u64,
    /// Grows with every write, and shrinks only when the database is put back to an earlier state.
    pub writes: u64,
    pub time: Option<Timestamp>,
}

pub(crate) fn route_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Task => "api/tasks",
        Kind::Project => "api/projects",
        Kind::View => "api/views",
    }
}

impl Remote {
    /// Asks for `/stats`, which needs the database. `/health` says "ok" without it.
    pub async fn probe(&self) -> Result<Pulse, Outage> {
        let stats = self.glance("api/stats").await.map_err(|failure| match failure {
            Failure::Unavailable(outage) => outage,
            Failure::Unanswered(why) => Outage::interrupted(&why),
            Failure::Failed(error) if error == "Internal server error" => Outage::database(),
            _ => Outage::not_openclaw("it has no /api/stats"),
        })?;
        if stats["read_only"] == true {
            return Err(Outage::read_only());
        }
        let tasks = stats["tasks"].as_u64().filter(|_| stats["projects"].is_u64());
        Ok(Pulse {
            tasks: tasks.ok_or_else(|| Outage::not_openclaw("some other program answers at this address"))?,
            writes: stats["audit_entries"].as_u64().unwrap_or_default(),
            time: stats["last_updated"].as_str().and_then(|time| time.parse().ok()),
        })
    }

    /// A probe for a new address, where a 401 may as well come from some other program.
    pub async fn introduce(&self) -> Result<Pulse, Outage> {
        let outcome = self.probe().await;
        if outcome.as_ref().is_err_and(|outage| outage.cause == Cause::Token) {
            match self.glance("api/health").await {
                Ok(health) if health.get("asana_storage").is_some() => {}
                // A proxy that wants the token guards this route too.
                Err(Failure::Unavailable(_)) => {}
                _ => return Err(Outage::not_openclaw("some other program answers at this address")),
            }
        }
        outcome
    }

    async fn glance(&self, route: &str) -> Result<Value, Failure> {
        self.open(Method::GET, route, Bytes::new(), PROBE_TIMEOUT).await?.json().await
    }

    /// The projects that the server lists. It hides some by their names, so absence proves nothing.
    /// No limit is sent: some servers ignore paging, and others cap it.
    pub async fn projects(&self) -> Result<Vec<Listed>, Failure> {
        self.list(Kind::Project, "api/projects?include_test=true").await
    }

    /// Every saved view of these projects.
    pub async fn views(&self, projects: &[Id]) -> Result<Vec<Listed>, Failure> {
        let lists = stream::iter(projects.iter().copied()).map(|project| async move {
            self.list(Kind::View, &format!("api/views?project_id={project}")).await
        });
        let views = lists.buffered(READS_AT_ONCE).try_concat().await?;
        // A snapshot has no views, and says so with 200.
        self.probe().await?;
        Ok(views)
    }

    async fn list(&self, kind: Kind, route: &str) -> Result<Vec<Listed>, Failure> {
        let Value::Array(rows) = self.get(route).await? else {
            return Err(Failure::Failed(format!("Its list of {}s is not a list.", kind.noun())));
        };
        Ok(rows.into_iter().filter_map(|row| self.decode(kind, row)).collect())
    }

    /// Each of these records, or `None` where a healthy server has no such thing. One that cannot be
    /// read is left out, as it is from a list.
    pub async fn fetch_all(&self, kind: Kind, ids: &[Id]) -> Result<Vec<(Id, Option<Listed>)>, Failure> {
        let fetches = stream::iter(ids.iter().copied()).map(|id| async move {
            match self.fetch(kind, id).await {
                Err(Failure::Unreadable(_)) => Ok(Vec::new()),
                found => found.map(|found| vec![(id, found)]),
            }
        });
        let found = fetches.buffered(READS_AT_ONCE).try_concat().await?;
        if !ids.is_empty() {
            self.probe().await?;
        }
        Ok(found)
    }

    /// The server's present copy of a record that we know it had.
    pub async fn refresh(&self, known: &Record) -> Result<Option<Record>, Failure> {
        let found = self.fetch(known.kind(), known.id()).await?.map(|listed| listed.record);
        // A missing or older copy is believed only from a server that is not serving a snapshot.
        if found.as_ref().is_none_or(|found| found.updated_at() < known.updated_at()) {
            self.probe().await?;
        }
        Ok(found)
    }

    /// The server's copy of a record made here, if its create has arrived.
    pub async fn find_created(&self, made: &Record) -> Result<Option<Record>, Failure> {
        let (listed, id) = match made {
            Record::Task(task) => {
                let found = self.fetch(Kind::Task, task.id).await?;
                self.probe().await?;
                return Ok(found.map(|it| it.record));
            }
            Record::Project(project) => (self.projects().await?, project.first_id()),
            Record::View(view) => (self.views(&[view.project_id]).await?, view.id),
        };
        Ok(listed.into_iter().find(|it| it.made_as == Some(id)).map(|it| it.record))
    }

    async fn fetch(&self, kind: Kind, id: Id) -> Result<Option<Listed>, Failure> {
        let query = if kind == Kind::Task { format!("?{TOMBSTONES}") } else { String::new() };
        match self.get(&format!("{}/{id}{query}", route_of(kind))).await {
            Ok(row) => self.expect(kind, Some(id), row).map(Some),
            Err(Failure::NotFound(_)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    pub(crate) fn decode(&self, kind: Kind, row: Value) -> Option<Listed> {
        decode::record(kind, row, self.date_line())
    }

    /// `row` as the record that was asked about. Any other answer confirms nothing.
    pub(crate) fn expect(&self, kind: Kind, id: Option<Id>, row: Value) -> Result<Listed, Failure> {
        let listed = self.decode(kind, row).filter(|listed| id.is_none_or(|id| listed.record.id() == id));
        listed.ok_or_else(|| Failure::Unreadable(format!("The server's reply is not the {}.", kind.noun())))
    }
}
