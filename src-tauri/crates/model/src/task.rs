//! A task, as Clawtray stores it.

use std::{collections::BTreeSet, fmt};

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Fields, Id, Shelf};

/// The category of a task with no labels.
pub const DEFAULT_CATEGORY: &str = "General";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub id: Id,
    pub title: String,
    pub description: String,
    pub status: Status,
    pub priority: Priority,
    pub owner: Option<String>,
    pub project_id: Id,
    pub parent_task_id: Option<Id>,
    pub dependency_ids: BTreeSet<Id>,
    pub labels: Vec<String>,
    pub start_date: Option<Date>,
    pub due_date: Option<Date>,
    pub estimated_effort: Option<f64>,
    pub actual_effort: Option<f64>,
    /// Text, not [`crate::repeat::Rule`]: other clients may store rules that we do not know.
    pub recurrence_rule: Option<String>,
    pub metadata: Fields,
    pub shelf: Shelf,
    /// When it was archived or deleted. For display only: the server's value can be hours off.
    pub shelved_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
    pub locked_at: Option<Timestamp>,
    pub locked_by: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Option<Timestamp>,
    /// Whatever else the server sent.
    pub extra: Fields,
}

impl Task {
    pub fn category(&self) -> &str {
        self.labels.first().map_or(DEFAULT_CATEGORY, String::as_str)
    }

    pub fn is_archived(&self) -> bool {
        self.shelf == Shelf::Archived || (self.shelf == Shelf::Active && self.status == Status::Archived)
    }

    /// Counts the status `archived` as archived.
    pub fn shown_shelf(&self) -> Shelf {
        if self.is_archived() { Shelf::Archived } else { self.shelf }
    }

    /// What its agent last said it was doing.
    pub fn activity(&self) -> Option<&str> {
        self.metadata.get("openclaw")?.get("runtime")?.get("current_activity").and_then(Value::as_str)
    }
}

/// Installations add statuses of their own, which are kept as they are.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(from = "String", into = "String")]
#[ts(type = "string")]
pub enum Status {
    #[default]
    Backlog,
    Ready,
    InProgress,
    Blocked,
    Review,
    Other(Box<str>),
    Completed,
    Archived,
}

impl Status {
    pub const STANDARD: [Self; 7] = [
        Self::Backlog,
        Self::Ready,
        Self::InProgress,
        Self::Blocked,
        Self::Review,
        Self::Completed,
        Self::Archived,
    ];

    pub fn as_str(&self) -> &str {
        match self {
            Self::Backlog => "backlog",
            Self::Ready => "ready",
            Self::InProgress => "in_progress",
            Self::Blocked => "blocked",
            Self::Review => "review",
            Self::Completed => "completed",
            Self::Archived => "archived",
            Self::Other(name) => name,
        }
    }

    pub fn is_finished(&self) -> bool {
        matches!(self, Self::Completed | Self::Archived)
    }
}

impl From<String> for Status {
    fn from(name: String) -> Self {
        Self::STANDARD
            .into_iter()
            .find(|status| status.as_str() == name)
            .unwrap_or_else(|| Self::Other(name.into()))
    }
}

impl From<Status> for String {
    fn from(status: Status) -> Self {
        status.as_str().to_owned()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Low,
    #[default]
    Medium,
    High,
    Critical,
}

impl Priority {
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Critical];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|priority| priority.as_str().eq_ignore_ascii_case(name))
    }
}
