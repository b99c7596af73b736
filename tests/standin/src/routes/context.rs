//! What a handler has to work with: one request, one instant and the tables.

use std::sync::Arc;

use http::Uri;
use jiff::{Timestamp, tz::TimeZone};
use serde::Serialize;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    Flavour, Mode,
    db::{Entry, Recorded, Stamp, Tables, Task, column},
    wire::{self, Fields, Reply},
};

pub const READ_ONLY: &str =
    "Task storage is running in read-only JSON snapshot mode because PostgreSQL is unavailable";

pub enum Failure {
    /// The route's own check, with its own status.
    Refused(u16, String),
    /// An error from storage; the route table decides its status.
    Thrown(String),
    Hangs,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Thrown(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Thrown(message.into())
    }
}

pub type Outcome = Result<Reply, Failure>;

pub fn ok(body: &impl Serialize) -> Outcome {
    Ok(wire::json(200, body))
}

pub fn bad_request(message: &str) -> Failure {
    Failure::Refused(400, message.into())
}

/// A field that a create cannot do without.
pub fn required<'a>(fields: &'a Fields, name: &str) -> Result<&'a Value, Failure> {
    wire::given(fields, name).ok_or_else(|| bad_request(&format!("Missing required field: {name}")))
}

/// The name and data of a server-sent event.
pub type Event = (&'static str, Value);

pub struct Context<'a> {
    pub uri: &'a Uri,
    pub body: &'a str,
    pub authenticated: bool,
    pub token_required: bool,
    pub flavour: Flavour,
    pub mode: Mode,
    pub zone: &'a TimeZone,
    pub now: Timestamp,
    pub db: &'a mut Tables,
    pub raw_rows: &'a [Value],
    pub ids: &'a mut fastrand::Rng,
    /// `None` when nobody is listening, to spare bulk loads the cost.
    pub events: Option<Vec<Event>>,
}

impl<'a> Context<'a> {
    /// The `:id` of `/api/things/:id`, as sent.
    pub fn path_id(&self) -> &'a str {
        self.uri.path().split('/').nth(3).unwrap_or_default()
    }

    /// An empty parameter counts as absent, and `+` is a space.
    pub fn query(&self, name: &str) -> Option<String> {
        url::form_urlencoded::parse(self.uri.query()?.as_bytes())
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.into_owned())
            .filter(|value| !value.is_empty())
    }

    pub fn query_count(&self, name: &str) -> Option<usize> {
        self.query(name)?.parse().ok().filter(|count| *count > 0)
    }

    /// Only the word `true` will do.
    pub fn flag(&self, name: &str) -> bool {
        self.query(name).as_deref() == Some("true")
    }

    pub fn fields(&self) -> Result<Fields, String> {
        wire::parse_fields(self.body)
    }

    /// Call where the real route first reaches its database: checks made earlier still work
    /// during an outage.
    pub fn readable(&self) -> Result<(), Failure> {
        match self.mode {
            Mode::DatabaseDown => Err("connect ECONNREFUSED 127.0.0.1:5432".into()),
            _ => Ok(()),
        }
    }

    pub fn writable(&self) -> Result<(), Failure> {
        match self.mode {
            Mode::Snapshot => Err(READ_ONLY.into()),
            _ => self.readable(),
        }
    }

    pub fn new_id(&mut self) -> Uuid {
        uuid::Builder::from_random_bytes(self.ids.u128(..).to_be_bytes()).into_uuid()
    }

    pub fn stamp(&self) -> Stamp {
        Stamp::by_database(self.now)
    }

    /// Finds deleted and archived tasks too. `noun` is what the error calls a missing one.
    pub fn find(&self, noun: &str, id: &str) -> Result<Arc<Task>, String> {
        let task = self.db.tasks.get(column::id(id)?);
        task.cloned().ok_or_else(|| format!("{noun} not found: {id}"))
    }

    pub fn find_visible(&self, id: &str) -> Result<Arc<Task>, String> {
        Some(self.find("Task", id)?)
            .filter(|task| !task.is_hidden())
            .ok_or_else(|| format!("Task not found: {id}"))
    }

    /// A trigger advances `updated_at` on every write, even one that changes nothing.
    pub fn save(&mut self, task: Task) -> Arc<Task> {
        let updated_at = self.stamp();
        self.db.tasks.put(Task { updated_at, ..task })
    }

    pub fn change(&mut self, task: &Task, edit: impl FnOnce(&mut Task)) -> Arc<Task> {
        let mut task = task.clone();
        edit(&mut task);
        self.save(task)
    }

    /// Adds to a task's history. The server knows no users, so the actor is `system`.
    pub fn record(
        &mut self,
        task_id: Uuid,
        action: &'static str,
        old_value: Recorded,
        new_value: Recorded,
    ) -> &mut Entry {
        let entry = Entry {
            id: self.new_id(),
            task_id,
            actor: "system".into(),
            action,
            old_value,
            new_value,
            timestamp: self.stamp(),
        };
        self.db.history_len += 1;
        let entries = self.db.history.entry(task_id).or_default();
        entries.push(entry);
        entries.last_mut().expect("just pushed")
    }

    pub fn announce(&mut self, event: &'static str, action: &str, key: &str, of: &impl Serialize) {
        if let Some(events) = &mut self.events {
            events.push((event, json!({ "action": action, key: of })));
        }
    }
}
