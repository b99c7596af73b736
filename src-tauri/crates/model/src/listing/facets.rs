//! The little of a task that decides which lists it is in, and where.

use std::{cmp::Ordering, sync::Arc};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Filter, Sort};
use crate::{Id, Priority, Shelf, Status, Task, search::fold, task::DEFAULT_CATEGORY};

/// Titles that agree this far sort by age instead.
const SORTED_TITLE_LENGTH: usize = 48;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Facets {
    pub id: Id,
    pub project: Id,
    pub parent: Option<Id>,
    pub status: Status,
    pub priority: Priority,
    /// Counts the status `archived` as archived.
    pub shelf: Shelf,
    pub owner: Option<Arc<str>>,
    pub labels: Arc<[Box<str>]>,
    pub start: Option<Date>,
    pub due: Option<Date>,
    pub created_ms: i64,
    pub updated_ms: i64,
    pub sort_title: Box<str>,
}

/// Who is looking, and when.
#[derive(Debug, Clone, PartialEq)]
pub struct Viewer {
    /// The owner name that means "me". May be empty.
    pub name: String,
    pub today: Date,
}

impl Facets {
    pub fn of(task: &Task) -> Self {
        Self {
            id: task.id,
            project: task.project_id,
            parent: task.parent_task_id,
            status: task.status.clone(),
            priority: task.priority,
            shelf: task.shown_shelf(),
            owner: task.owner.as_deref().map(Into::into),
            labels: task.labels.iter().map(|label| label.as_str().into()).collect(),
            start: task.start_date,
            due: task.due_date,
            created_ms: task.created_at.as_millisecond(),
            updated_ms: task.updated_at.unwrap_or(task.created_at).as_millisecond(),
            sort_title: fold(task.title.trim()).chars().take(SORTED_TITLE_LENGTH).collect::<String>().into(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.shelf == Shelf::Active
            && !self.status.is_finished()
            && !matches!(&self.status, Status::Other(name) if matches!(&**name, "cancelled" | "published"))
    }

    pub fn category(&self) -> &str {
        self.labels.first().map_or(DEFAULT_CATEGORY, |label| label)
    }

    pub fn has_category(&self, name: &str) -> bool {
        self.category() == name || self.labels.iter().any(|label| &**label == name)
    }

    pub fn passes(&self, filter: Filter, viewer: &Viewer) -> bool {
        let overdue = || self.due.is_some_and(|due| due < viewer.today);
        let mine = || {
            let is_me = |owner: &str| {
                owner.eq_ignore_ascii_case(&viewer.name)
                    || (!owner.is_ascii() && fold(owner) == fold(&viewer.name))
            };
            self.owner.as_deref().is_some_and(is_me)
        };
        match filter {
            Filter::All => self.shelf == Shelf::Active,
            Filter::Archived => self.shelf == Shelf::Archived,
            Filter::Deleted => self.shelf == Shelf::Deleted,
            Filter::Completed => self.shelf == Shelf::Active && !self.is_open(),
            _ if !self.is_open() => false,
            Filter::Pending => true,
            Filter::MyTasks => mine(),
            Filter::Overdue => overdue(),
            Filter::Blocked => self.status == Status::Blocked,
            Filter::NoDueDate => self.due.is_none(),
            Filter::Today => [self.due, self.start].into_iter().flatten().any(|day| day <= viewer.today),
            Filter::NeedsYou => {
                matches!(self.status.as_str(), "review" | "blocked" | "failed") || overdue() || mine()
            }
        }
    }

    /// Tasks that tie come newest first.
    pub fn compare(&self, other: &Self, sort: Sort) -> Ordering {
        let undated_last = |day: Option<Date>| day.unwrap_or(Date::MAX);
        let by_due = || undated_last(self.due).cmp(&undated_last(other.due));
        let by_priority = || other.priority.cmp(&self.priority);
        let order = match sort {
            Sort::Newest => Ordering::Equal,
            Sort::Oldest => self.created_ms.cmp(&other.created_ms),
            Sort::Updated => other.updated_ms.cmp(&self.updated_ms),
            Sort::Alpha => self.sort_title.cmp(&other.sort_title),
            Sort::Due => by_due().then_with(by_priority),
            Sort::Priority => by_priority().then_with(by_due),
            Sort::Start => {
                undated_last(self.start.or(self.due)).cmp(&undated_last(other.start.or(other.due)))
            }
        };
        order.then_with(|| other.created_ms.cmp(&self.created_ms))
    }
}
