//! A row of the tasks table.

use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::Value;
use uuid::Uuid;

use super::{Stamp, column};

/// Most urgent first, which is the order of lists.
const PRIORITIES: [&str; 4] = ["critical", "high", "medium", "low"];

const STATUSES: [&str; 7] = ["backlog", "ready", "in_progress", "blocked", "review", "completed", "archived"];

/// A migration allows these in a second constraint, and leaves the first in force.
const MIGRATED_STATUSES: [&str; 10] = [
    "topic_candidate",
    "drafting",
    "image_pending",
    "image_ready",
    "qa_pending",
    "ready_to_publish",
    "published",
    "retrying",
    "failed",
    "cancelled",
];

#[derive(Clone, Default, Serialize)]
pub struct Task {
    pub id: Uuid,
    pub project_id: Uuid,
    pub title: String,
    pub description: String,
    pub status: String,
    pub priority: String,
    pub owner: Option<String>,
    pub due_date: Option<Stamp>,
    pub start_date: Option<Stamp>,
    pub estimated_effort: Option<String>,
    pub actual_effort: Option<String>,
    pub parent_task_id: Option<Uuid>,
    pub dependency_ids: Vec<Uuid>,
    pub labels: Vec<Value>,
    pub created_at: Stamp,
    pub updated_at: Stamp,
    pub completed_at: Option<Stamp>,
    pub recurrence_rule: Option<String>,
    pub metadata: Value,
    pub execution_lock: Option<Stamp>,
    pub execution_locked_by: Option<String>,
    // No task route writes these three; they are here because every row shows them.
    pub active_workflow_run_id: (),
    pub blocker_type: (),
    pub blocker_description: (),
    pub retry_count: i32,
    pub archived_at: Option<Stamp>,
    pub deleted_at: Option<Stamp>,
    pub workspace_id: Uuid,
    /// Orders tasks that were created in the same millisecond.
    #[serde(skip)]
    pub serial: u64,
}

/// A task as reads show it. Replies to writes are the bare row.
#[derive(Serialize)]
pub struct Shown<'a> {
    #[serde(flatten)]
    task: &'a Task,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_rollup: Option<bool>,
    text: &'a str,
    category: Value,
}

impl Task {
    pub fn shown(&self) -> Shown<'_> {
        Shown {
            task: self,
            project_name: None,
            project_path: None,
            project_rollup: None,
            text: &self.title,
            category: self.labels.first().cloned().unwrap_or_else(|| "".into()),
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.archived_at.is_some() || self.deleted_at.is_some()
    }

    pub fn urgency(&self) -> Option<usize> {
        PRIORITIES.iter().position(|name| *name == self.priority)
    }

    /// Writes one column. Which ones a route lets through is that route's business.
    pub fn set(&mut self, name: &str, value: &Value, zone: &TimeZone) -> Result<(), String> {
        use column::{date, instant, integer, json, not_null, numeric, text, text_array, uuid};
        match name {
            "title" => self.title = not_null("tasks", name, text(value))?,
            "description" => self.description = not_null("tasks", name, text(value))?,
            "status" => self.status = not_null("tasks", name, text(value))?,
            "priority" => self.priority = not_null("tasks", name, text(value))?,
            "owner" => self.owner = text(value)?,
            "due_date" => self.due_date = date(value, zone)?,
            "start_date" => self.start_date = date(value, zone)?,
            "estimated_effort" => self.estimated_effort = numeric(value)?,
            "actual_effort" => self.actual_effort = numeric(value)?,
            "parent_task_id" => self.parent_task_id = uuid(value)?,
            "labels" => self.labels = not_null("tasks", name, text_array(value))?,
            "metadata" => self.metadata = not_null("tasks", name, json(value))?,
            "recurrence_rule" => self.recurrence_rule = text(value)?,
            "retry_count" => self.retry_count = not_null("tasks", name, integer(value))?,
            "execution_lock" => self.execution_lock = instant(value)?,
            "execution_locked_by" => self.execution_locked_by = text(value)?,
            "dependency_ids" => {
                self.dependency_ids = not_null("tasks", name, text_array(value))?
                    .iter()
                    .filter_map(|id| uuid(id).transpose())
                    .collect::<Result<_, _>>()?;
            }
            _ => {
                return Err(format!("column \"{name}\" of relation \"tasks\" does not exist"));
            }
        }
        Ok(())
    }

    /// The first check constraint that this row fails. `stored_status` passes regardless, so
    /// that a status planted by a test acts like one that its installation allows.
    pub fn failed_check(&self, stored_status: Option<&str>) -> Option<&'static str> {
        let status = self.status.as_str();
        let allowed = STATUSES.contains(&status) || stored_status == Some(status);
        if !allowed && !MIGRATED_STATUSES.contains(&status) {
            Some("tasks_status_check")
        } else if self.urgency().is_none() {
            Some("valid_priority")
        } else {
            (!allowed).then_some("valid_status")
        }
    }
}
