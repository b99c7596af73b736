//! What a list shows.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Id, Status};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Query {
    pub filter: Filter,
    pub search: String,
    pub sort: Sort,
    pub grouping: Grouping,
    /// Tasks with this label. `General` also takes those with none.
    pub category: Option<String>,
    /// Tasks in this project or one beneath it.
    pub project: Option<Id>,
    pub owner: Option<String>,
    pub status: Option<Status>,
    /// Only tasks with a start or due date.
    pub dated: bool,
    /// Puts each subtask under its parent, where the parent is in the list too.
    pub nested: bool,
    /// Keys of groups, and ids of tasks, whose contents are hidden.
    pub collapsed: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// Everything that is neither archived nor deleted.
    #[default]
    All,
    Pending,
    Completed,
    Archived,
    MyTasks,
    Overdue,
    Blocked,
    NoDueDate,
    /// Open tasks that are due, or due to start, by today.
    Today,
    /// Open tasks that are in review, blocked, failed, overdue or yours.
    NeedsYou,
    Deleted,
}

impl Filter {
    pub const ALL: [Self; 11] = [
        Self::All,
        Self::Pending,
        Self::Completed,
        Self::Archived,
        Self::MyTasks,
        Self::Overdue,
        Self::Blocked,
        Self::NoDueDate,
        Self::Today,
        Self::NeedsYou,
        Self::Deleted,
    ];
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    #[default]
    Newest,
    Oldest,
    Updated,
    Alpha,
    Due,
    Priority,
    /// By start date, or by due date where there is none: the timeline's order.
    Start,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    #[default]
    None,
    Status,
    Priority,
    Project,
    Owner,
    Category,
    /// Keys: `overdue`, `today`, `tomorrow`, the date of each other day in the next week, `later` and `none`.
    Due,
}
