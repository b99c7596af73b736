//! What a test can do to a server behind its client's back: act as a rival agent, look at the
//! tables, and play the operator. None of it meets the token, modes, faults or the request log.
//! A helper that is refused panics, as that is a mistake in the test.

use jiff::Timestamp;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    Flavour, Mode, Server,
    db::{Stamp, Tables, Task},
    server::Caller,
};

/// A copy of every table. The default one is empty.
#[derive(Clone, Default)]
pub struct Backup(Tables);

impl Server {
    pub fn flavour(&self) -> Flavour {
        self.0.flavour
    }

    /// The time by the server's clock.
    pub fn now(&self) -> Timestamp {
        (self.0.clock)()
    }

    /// Sends a request as another agent would, to a path such as `/api/tasks/all`. A null body
    /// sends none. A reply that is not JSON comes back as a string.
    pub fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        self.call_at(self.now(), method, path, body)
    }

    /// Like [`call`](Self::call), stamped with another time: a slow write that lands behind a
    /// cursor which the client has already read.
    pub fn call_at(&self, time: Timestamp, method: &str, path: &str, body: Value) -> (u16, Value) {
        let uri = path.parse().expect("a path with its query escaped");
        let body = match body {
            Value::Null => String::new(),
            body => body.to_string(),
        };
        let reply = self.run(Caller::Rival, time, method, &uri, &body);
        let body = serde_json::from_slice(reply.body())
            .unwrap_or_else(|_| String::from_utf8_lossy(reply.body()).into());
        (reply.status().as_u16(), body)
    }

    #[track_caller]
    pub fn add_project(&self, name: &str) -> Uuid {
        self.create(self.now(), "/api/projects", json!({ "name": name }))
    }

    /// `fields` is the body of a create, without `project_id`.
    #[track_caller]
    pub fn add_task(&self, project: Uuid, fields: Value) -> Uuid {
        self.add_task_at(self.now(), project, fields)
    }

    /// Adds a task whose timestamps are back-dated to `time`.
    #[track_caller]
    pub fn add_task_at(&self, time: Timestamp, project: Uuid, mut fields: Value) -> Uuid {
        fields["project_id"] = json!(project);
        self.create(time, "/api/tasks", fields)
    }

    #[track_caller]
    pub(crate) fn create(&self, time: Timestamp, path: &str, fields: Value) -> Uuid {
        let (status, row) = self.call_at(time, "POST", path, fields);
        assert_eq!(status, 201, "POST {path}: {row}");
        serde::Deserialize::deserialize(&row["id"]).expect("a new row has an id")
    }

    /// PATCHes a task and returns it.
    #[track_caller]
    pub fn edit_task(&self, id: Uuid, fields: Value) -> Value {
        let (status, task) = self.call("PATCH", &format!("/api/tasks/{id}"), fields);
        assert_eq!(status, 200, "PATCH of {id}: {task}");
        task
    }

    /// A task as GET shows it, even if deleted or archived.
    pub fn task(&self, id: Uuid) -> Option<Value> {
        let state = self.state();
        Some(json!(state.db.tasks.get(id)?.shown()))
    }

    /// Every task, tombstones included, in order of creation.
    pub fn tasks(&self) -> Vec<Value> {
        let state = self.state();
        let mut tasks: Vec<_> = state.db.tasks.all().collect();
        tasks.sort_by_key(|task| task.serial);
        tasks.iter().map(|task| json!(task.shown())).collect()
    }

    /// How many [`tasks`](Self::tasks) there are, without the cost of listing them.
    pub fn task_count(&self) -> usize {
        self.state().db.tasks.len()
    }

    /// Every project, hidden ones included, in order of creation.
    pub fn projects(&self) -> Vec<Value> {
        let state = self.state();
        state.db.projects.iter().map(|row| json!(row)).collect()
    }

    pub fn views(&self) -> Vec<Value> {
        let state = self.state();
        state.db.views.iter().map(|row| json!(row)).collect()
    }

    pub fn set_mode(&self, mode: Mode) {
        let mut state = self.state();
        state.snapshot = match mode {
            Mode::Snapshot => state.db.clone(),
            _ => Tables::default(),
        };
        state.mode = mode;
    }

    /// Enters [`Mode::Snapshot`] with an older copy. An empty one is an unreadable file.
    pub fn serve_snapshot(&self, backup: Backup) {
        let mut state = self.state();
        state.snapshot = backup.0;
        state.mode = Mode::Snapshot;
    }

    pub fn set_token(&self, token: Option<&str>) {
        self.state().token = token.map(Into::into);
    }

    pub fn backup(&self) -> Backup {
        Backup(self.state().db.clone())
    }

    /// Newer rows vanish with no tombstone, and the rest return with their old timestamps.
    pub fn restore(&self, backup: Backup) {
        self.state().db = backup.0;
    }

    /// Removes one task with no tombstone.
    pub fn purge(&self, id: Uuid) {
        self.state().db.tasks.remove(id);
    }

    /// Sets `updated_at`, hiding a task's last change from incremental pulls.
    #[track_caller]
    pub fn backdate(&self, id: Uuid, time: Timestamp) {
        self.rewrite(id, |task| task.updated_at = Stamp(time));
    }

    /// Gives a task a status that only some installations allow.
    #[track_caller]
    pub fn force_status(&self, id: Uuid, status: &str) {
        let now = Stamp::by_database(self.now());
        self.rewrite(id, |task| {
            task.status = status.into();
            task.updated_at = now;
        });
    }

    #[track_caller]
    fn rewrite(&self, id: Uuid, edit: impl FnOnce(&mut Task)) {
        let tasks = &mut self.state().db.tasks;
        let mut task = Task::clone(tasks.get(id).expect("the task exists"));
        edit(&mut task);
        tasks.put(task);
    }

    /// Puts any JSON at the head of every task list, whatever the cursor. A row that names a
    /// project stays out of other projects' lists. No other route knows of it.
    pub fn add_raw_row(&self, row: Value) {
        self.state().raw_rows.push(row);
    }
}
