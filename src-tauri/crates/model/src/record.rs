//! The three things that sync: tasks, projects and saved views. One queue and one merge serve all
//! of them, through [`Record::fields`] and [`Record::set`].

use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use ts_rs::TS;

use crate::{Fields, Invalid, Status, Task, fields::*};

pub type Id = uuid::Uuid;

/// Every device gives its Inbox this id until the server assigns one, so they all end up with the same project.
pub const INBOX: Id = uuid::uuid!("1b0c1b0c-0000-4000-8000-000000000001");
pub const INBOX_NAME: &str = "Inbox";
/// Where a project names its parent, inside its metadata.
pub const PARENT_PROJECT: &str = "parent_project_id";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Task,
    Project,
    View,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Project => "project",
            Self::View => "view",
        }
    }
}

/// Archiving, deleting and restoring are changes to this one field, so they merge like any other.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Shelf {
    #[default]
    Active,
    Archived,
    Deleted,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Project {
    pub id: Id,
    pub name: String,
    pub description: String,
    pub metadata: Fields,
    pub shelf: Shelf,
    /// The id that it had when it was first made in Clawtray, if the server says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub made_as: Option<Id>,
}

impl Project {
    /// What its create is known by. It stays the same if the project has to be made again.
    pub fn first_id(&self) -> Id {
        self.made_as.unwrap_or(self.id)
    }

    pub fn parent(&self) -> Option<Id> {
        read(&self.metadata, PARENT_PROJECT)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SavedView {
    pub id: Id,
    pub project_id: Id,
    pub name: String,
    /// The web dashboard's keys are `filter`, `search`, `categoryFilter` and `sort`. Others are kept.
    pub filters: Fields,
    pub sort: Option<String>,
    pub created_by: String,
    pub shelf: Shelf,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Task(Box<Task>),
    Project(Project),
    View(SavedView),
}

impl From<Task> for Record {
    fn from(task: Task) -> Self {
        Self::Task(Box::new(task))
    }
}

/// One field of a record, read and written as JSON.
trait Slot {
    fn get(&self) -> Value;
    fn set(&mut self, value: &Value) -> serde_json::Result<()>;
}

impl<T: Serialize + DeserializeOwned> Slot for T {
    fn get(&self) -> Value {
        json(self)
    }

    fn set(&mut self, value: &Value) -> serde_json::Result<()> {
        T::deserialize(value).map(|value| *self = value)
    }
}

impl Record {
    pub fn id(&self) -> Id {
        match self {
            Self::Task(task) => task.id,
            Self::Project(project) => project.id,
            Self::View(view) => view.id,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Task(_) => Kind::Task,
            Self::Project(_) => Kind::Project,
            Self::View(_) => Kind::View,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Task(task) => &task.title,
            Self::Project(project) => &project.name,
            Self::View(view) => &view.name,
        }
    }

    pub fn shelf(&self) -> Shelf {
        match self {
            Self::Task(task) => task.shelf,
            Self::Project(project) => project.shelf,
            Self::View(view) => view.shelf,
        }
    }

    /// The project that must exist before this can: a project's is its parent.
    pub fn project(&self) -> Option<Id> {
        match self {
            Self::Task(task) => Some(task.project_id),
            Self::Project(project) => project.parent(),
            Self::View(view) => Some(view.project_id),
        }
    }

    pub fn as_task(&self) -> Option<&Task> {
        match self {
            Self::Task(task) => Some(task),
            _ => None,
        }
    }

    pub fn into_task(self) -> Option<Task> {
        match self {
            Self::Task(task) => Some(*task),
            _ => None,
        }
    }

    pub fn into_project(self) -> Option<Project> {
        match self {
            Self::Project(project) => Some(project),
            _ => None,
        }
    }

    pub fn into_view(self) -> Option<SavedView> {
        match self {
            Self::View(view) => Some(view),
            _ => None,
        }
    }

    /// A record of the same kind with nothing filled in.
    pub fn blank(&self) -> Self {
        Self::blank_of(self.kind())
    }

    pub fn blank_of(kind: Kind) -> Self {
        match kind {
            Kind::Task => Task::default().into(),
            Kind::Project => Self::Project(Project::default()),
            Kind::View => Self::View(SavedView::default()),
        }
    }

    fn slots(&mut self) -> Vec<(&'static str, &mut dyn Slot)> {
        match self {
            Self::Task(task) => vec![
                (TITLE, &mut task.title),
                (DESCRIPTION, &mut task.description),
                (STATUS, &mut task.status),
                (PRIORITY, &mut task.priority),
                (OWNER, &mut task.owner),
                (PROJECT, &mut task.project_id),
                (PARENT, &mut task.parent_task_id),
                (DEPENDENCIES, &mut task.dependency_ids),
                (LABELS, &mut task.labels),
                (START, &mut task.start_date),
                (DUE, &mut task.due_date),
                (ESTIMATED_EFFORT, &mut task.estimated_effort),
                (ACTUAL_EFFORT, &mut task.actual_effort),
                (REPEAT, &mut task.recurrence_rule),
                (METADATA, &mut task.metadata),
                (SHELF, &mut task.shelf),
            ],
            Self::Project(project) => vec![
                (NAME, &mut project.name),
                (DESCRIPTION, &mut project.description),
                (METADATA, &mut project.metadata),
                (SHELF, &mut project.shelf),
            ],
            Self::View(view) => vec![
                (NAME, &mut view.name),
                (FILTERS, &mut view.filters),
                (SORT, &mut view.sort),
                (SHELF, &mut view.shelf),
            ],
        }
    }

    /// Every field that a change can touch.
    pub fn fields(&self) -> Fields {
        self.clone().slots().into_iter().map(|(name, slot)| (name.to_owned(), slot.get())).collect()
    }

    /// Writes `fields`, or names the first one that is unknown or of the wrong type.
    pub fn set(&mut self, fields: &Fields) -> Result<(), Invalid> {
        let mut slots = self.slots();
        for (name, value) in fields {
            let found = slots.iter_mut().find(|(known, _)| known == name);
            let (_, slot) = found.ok_or_else(|| Invalid::UnknownField(name.clone()))?;
            slot.set(value).map_err(|error| Invalid::value(name, error.to_string()))?;
        }
        Ok(())
    }

    /// A copy with `fields` written.
    pub fn with(&self, fields: &Fields) -> Result<Self, Invalid> {
        let mut copy = self.clone();
        copy.set(fields).map(|()| copy)
    }

    /// When the server last changed it. Only tasks say.
    pub fn updated_at(&self) -> Option<Timestamp> {
        self.as_task()?.updated_at
    }

    /// As `updated_at`, unless it has not changed since it was made. The server stamps a create by
    /// another clock than an update, so only these times can be put in order.
    pub fn revised_at(&self) -> Option<Timestamp> {
        let task = self.as_task()?;
        task.updated_at.filter(|updated| *updated != task.created_at)
    }

    /// Sets the times that the server will set once `changed` reaches it.
    pub(crate) fn stamp(&mut self, changed: &Fields, at: Timestamp) {
        let Self::Task(task) = self else { return };
        task.updated_at = Some(at);
        if changed.contains_key(SHELF) {
            task.shelved_at = (task.shelf != Shelf::Active).then_some(at);
        }
        if changed.contains_key(STATUS) && task.status == Status::Completed {
            task.completed_at.get_or_insert(at);
        }
    }
}
