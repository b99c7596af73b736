//! Which of the page's requests are about tasks, and so are the engine's to answer.

use clawtray_model::{Fields, Id, Shelf, Task, fields::*, task_object::id_of};
use http::Method;
use serde_json::{Value, json};

use super::{Route, Sent, task_row};

pub enum TaskCall {
    Read(TaskRead),
    Write(Id, TaskWrite),
}

pub enum TaskRead {
    /// `updated_since` is ignored: a task may reach us long after the server stamped it, and the
    /// page merges whatever it gets.
    List(Listing),
    One {
        id: Id,
        shown: Shown,
        with_graph: bool,
    },
    Board {
        project: Id,
    },
}

pub struct Listing {
    pub project: Option<Id>,
    pub with_child_projects: bool,
    pub shown: Shown,
}

/// Which tasks to show besides the active ones.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    archived: bool,
    deleted: bool,
}

impl Shown {
    pub fn includes(self, task: &Task) -> bool {
        match task.shelf {
            Shelf::Active => true,
            Shelf::Archived => self.archived,
            Shelf::Deleted => self.deleted,
        }
    }
}

pub enum TaskWrite {
    Create(Sent),
    Update(Sent),
    Shelve(Shelf),
}

impl TaskCall {
    /// `None` for a request that only the server can answer. A create that names no id gets `new_id`.
    pub fn parse(method: &Method, route: &Route, body: &[u8], new_id: impl Fn() -> Id) -> Option<Self> {
        let path: Vec<&str> = route.path().strip_prefix("api/")?.split('/').collect();
        let flag = |name| route.parameter(name).is_some_and(|value| value == "true");
        let shown = || Shown { archived: flag("include_archived"), deleted: flag("include_deleted") };
        let project = || route.parameter(PROJECT).filter(|id| !matches!(id.trim(), "" | "all"));
        let fields = || serde_json::from_slice::<Fields>(body).ok();
        let write = |id: &str, write| Self::Write(id_of(id), write);
        Some(match (method.as_str(), &path[..]) {
            ("GET", ["tasks", "all"]) if route.parameter("depth").is_none() => {
                Self::Read(TaskRead::List(Listing {
                    project: project().map(|id| id_of(&id)),
                    with_child_projects: flag("include_child_projects"),
                    shown: shown(),
                }))
            }
            ("GET", ["tasks", id]) => Self::Read(TaskRead::One {
                id: id.parse().ok()?,
                shown: shown(),
                with_graph: flag("includeGraph"),
            }),
            ("GET", ["views", "board"]) => Self::Read(TaskRead::Board { project: project()?.parse().ok()? }),
            ("POST", ["tasks"]) => {
                // With `content`, this route writes the server's Markdown file instead.
                let fields = fields().filter(|fields| !fields.contains_key("content"))?;
                let id = read::<String>(&fields, "id").map_or_else(new_id, |id| id_of(&id));
                Self::Write(id, TaskWrite::Create(Sent::new(fields)))
            }
            ("PATCH", ["tasks", id]) => {
                write(id, TaskWrite::Update(Some(Sent::new(fields()?)).filter(Sent::names_a_field)?))
            }
            ("POST", ["tasks", id, "move"]) => {
                write(id, TaskWrite::Update(Sent::new(one(STATUS, fields()?.get(STATUS)?))))
            }
            ("DELETE", ["tasks", id]) => write(id, TaskWrite::Shelve(Shelf::Deleted)),
            ("POST", ["tasks", id, "archive"]) => write(id, TaskWrite::Shelve(Shelf::Archived)),
            ("POST", ["tasks", id, "restore"]) => write(id, TaskWrite::Shelve(Shelf::Active)),
            _ => return None,
        })
    }
}

impl TaskWrite {
    /// The status and body with which the server answers once this has left the task as `task`.
    pub fn reply(&self, task: &Task) -> (u16, Value) {
        match self {
            Self::Create(_) => (201, task_row(task).into()),
            Self::Update(_) => (200, task_row(task).into()),
            Self::Shelve(Shelf::Deleted) => (200, json!({"deleted": true, "id": task.id})),
            Self::Shelve(Shelf::Archived) => (200, json!({"archived": true, "task": task_row(task)})),
            Self::Shelve(Shelf::Active) => (200, json!({"restored": true, "task": task_row(task)})),
        }
    }
}
