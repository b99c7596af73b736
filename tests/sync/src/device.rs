//! One installation of Clawtray: a real engine on a real database, in a scratch folder.

use std::{ops::Deref, sync::Arc};

use clawtray_engine::{
    ConflictItem, Engine, Options, ProjectEdit, QueueItem, SyncStatus, TaskEdit, Urge, ViewEdit, ViewState,
    model::{Fields, Id, Side, Timestamp, fields::json},
};
use jiff::{SignedDuration, tz::TimeZone};
use parking_lot::Mutex;
use serde_json::Value;
use tempfile::TempDir;
use tokio::time::Instant;

use crate::FakeKeyring;

/// A wall clock that follows Tokio's, paused or not, and that can be set wrong.
#[derive(Clone)]
pub struct Clock {
    began: Instant,
    origin: Arc<Mutex<Timestamp>>,
}

impl Clock {
    pub fn starting_at(time: Timestamp) -> Self {
        Self { began: Instant::now(), origin: Arc::new(Mutex::new(time)) }
    }

    pub fn now(&self) -> Timestamp {
        *self.origin.lock() + self.began.elapsed()
    }

    pub fn jump(&self, by: SignedDuration) {
        *self.origin.lock() += by;
    }

    pub fn reader(&self) -> Arc<dyn Fn() -> Timestamp + Send + Sync> {
        let clock = self.clone();
        Arc::new(move || clock.now())
    }
}

#[track_caller]
pub fn fields(object: Value) -> Fields {
    serde_json::from_value(object).unwrap()
}

#[track_caller]
pub fn id_of(row: &Value) -> Id {
    row["id"].as_str().unwrap().parse().unwrap()
}

pub struct Device {
    pub engine: Engine,
    pub options: Options,
    pub clock: Clock,
    pub keyring: Arc<FakeKeyring>,
    _folder: TempDir,
}

impl Deref for Device {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl Device {
    pub fn new(now: Timestamp, adjust: impl FnOnce(&mut Options)) -> Self {
        // Every commit is synced, which in memory costs nothing.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let (clock, keyring) = (Clock::starting_at(now), Arc::new(FakeKeyring::default()));
        let mut options = Options {
            clock: clock.reader(),
            keyring: keyring.clone(),
            time_zone: Some(TimeZone::UTC),
            ..Options::new(folder.path())
        };
        adjust(&mut options);
        Self { engine: Engine::open(options.clone()).unwrap(), options, clock, keyring, _folder: folder }
    }

    /// Forgets all that is not on disk.
    pub fn restart(&mut self) {
        self.engine = Engine::open(self.options.clone()).unwrap();
    }

    #[track_caller]
    pub fn add(&self, task: Value) -> Id {
        self.add_task(&fields(task)).unwrap().id
    }

    #[track_caller]
    pub fn set(&self, id: Id, set: Value) {
        self.edit_tasks(&TaskEdit::new(id, fields(set))).unwrap();
    }

    /// A task as the user sees it.
    #[track_caller]
    pub fn shown(&self, id: Id) -> Value {
        json(self.task(id).unwrap())
    }

    #[track_caller]
    pub fn choose(&self, settings: Value) {
        self.change_settings(&fields(settings)).unwrap();
    }

    /// The only conflict that there is.
    #[track_caller]
    pub fn conflict(&self) -> ConflictItem {
        let [conflict] = self.conflicts(9).unwrap().try_into().unwrap();
        conflict
    }

    /// The only change in the queue.
    #[track_caller]
    pub fn queued(&self) -> QueueItem {
        let [item] = self.queue(9).unwrap().try_into().unwrap();
        item
    }

    #[track_caller]
    pub fn keep(&self, side: Side) {
        self.resolve_conflict(self.conflict().id, &side.into()).unwrap();
    }

    #[track_caller]
    pub fn add_project(&self, name: &str, parent: Option<Id>) -> Id {
        self.edit_project(&ProjectEdit::Add { name: name.into(), parent }).unwrap().id
    }

    #[track_caller]
    pub fn add_view(&self, name: &str, project: Id) -> Id {
        let state = ViewState { project_id: Some(project), search: "tulips".into(), ..ViewState::default() };
        self.edit_view(&ViewEdit::Add { name: name.into(), state }).unwrap().id
    }

    /// One round, however it ends.
    pub async fn round(&self) -> SyncStatus {
        let status = self.sync(Urge::Now).await.unwrap();
        assert_eq!(self.inconsistent_records().unwrap(), [] as [Id; 0]);
        status
    }

    /// One round, which must leave nothing unsent.
    pub async fn drain(&self) -> SyncStatus {
        let status = self.round().await;
        assert_eq!((&status.outage, self.queue(9).unwrap()), (&None, Vec::new()));
        status
    }
}
