//! What the real server keeps in PostgreSQL.

pub mod column;
mod stamp;
mod task;
mod tasks;

use std::{collections::BTreeMap, sync::Arc};

use serde::Serialize;
use serde_json::Value;
use uuid::Uuid;

pub use stamp::Stamp;
pub use task::{Shown, Task};
pub use tasks::Tasks;

/// A server has one of each, and no client depends on their values.
pub const WORKSPACE: Uuid = uuid::uuid!("00000000-0000-4000-8000-000000000001");
pub const WORKFLOW: Uuid = uuid::uuid!("00000000-0000-4000-8000-000000000002");

/// Every vector is in order of creation.
#[derive(Clone, Default)]
pub struct Tables {
    pub tasks: Tasks,
    pub projects: Vec<Project>,
    pub views: Vec<View>,
    pub history: BTreeMap<Uuid, Vec<Entry>>,
    pub history_len: u64,
    pub heartbeats: BTreeMap<String, Heartbeat>,
}

impl Tables {
    pub fn project(&self, id: Uuid) -> Option<&Project> {
        self.projects.iter().find(|project| project.id == id)
    }
}

#[derive(Clone, Default, Serialize)]
pub struct Project {
    pub id: Uuid,
    pub name: String,
    pub description: String,
    pub status: String,
    pub tags: Vec<Value>,
    pub default_workflow_id: Uuid,
    pub metadata: Value,
    pub qmd_project_namespace: String,
    pub created_at: Stamp,
    pub updated_at: Stamp,
    pub workspace_id: Option<Uuid>,
}

#[derive(Clone, Default, Serialize)]
pub struct View {
    pub id: Uuid,
    pub project_id: Uuid,
    pub name: String,
    pub filters: Value,
    pub sort: Option<String>,
    pub created_by: String,
    pub created_at: Stamp,
    pub updated_at: Stamp,
}

#[derive(Clone, Serialize)]
pub struct Heartbeat {
    pub agent_name: String,
    pub last_seen_at: Stamp,
    pub status: String,
    pub metadata: Value,
}

/// One line of a task's history.
#[derive(Clone, Serialize)]
pub struct Entry {
    pub id: Uuid,
    pub task_id: Uuid,
    pub actor: String,
    pub action: &'static str,
    pub old_value: Recorded,
    pub new_value: Recorded,
    pub timestamp: Stamp,
}

/// One side of a change, as history holds it.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Recorded {
    Nothing,
    Row(Arc<Task>),
    Detail(Value),
}
