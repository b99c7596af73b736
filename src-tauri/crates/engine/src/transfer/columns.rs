//! The fields that a file can hold, and the names that they go by.

use clawtray_model::{fields::*, search::letters};

pub const ID: &str = "id";
pub const CATEGORY: &str = "category";
pub const COMPLETED: &str = "completed";
pub const PROJECT_NAME: &str = "project_name";
/// Our JSON lists every project under this key of its first task.
pub const PROJECTS: &str = "projects";
pub const UPDATED: &str = "updatedAt";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    Status,
    Priority,
    Repeat,
    List,
    Date,
    Time,
    Number,
    Flag,
    Object,
}

#[derive(Debug, PartialEq)]
pub struct Column {
    /// Its key in a Task Object.
    pub key: &'static str,
    /// Its heading in our CSV. Empty if it follows from the other columns, or is an agent's lock.
    pub heading: &'static str,
    pub holds: Type,
    /// In lower case, with no punctuation. Where a file has several, the earliest counts.
    names: &'static str,
}

const fn column(key: &'static str, heading: &'static str, holds: Type, names: &'static str) -> Column {
    Column { key, heading, holds, names }
}

pub const COLUMNS: &[Column] = &[
    column(ID, "ID", Type::Text, "id taskid uuid"),
    column(TITLE, "Title", Type::Text, "title text taskname tasktitle task summary subject name todo item"),
    column(DESCRIPTION, "Description", Type::Text, "description notes note details body"),
    column(STATUS, "Status", Type::Status, "status state"),
    column(PRIORITY, "Priority", Type::Priority, "priority"),
    column(OWNER, "Owner", Type::Text, "owner assignee assignedto agent"),
    column(LABELS, "Labels", Type::List, "labels tags label tag"),
    column(PROJECT_NAME, "Project", Type::Text, "projectname project projectpath"),
    column(START, "Start Date", Type::Date, "startdate start"),
    column(DUE, "Due Date", Type::Date, "duedate due dueon deadline"),
    column(REPEAT, "Repeat", Type::Repeat, "recurrencerule repeat recurrence"),
    column(ESTIMATED_EFFORT, "Estimated Effort", Type::Number, "estimatedeffort estimate effort"),
    column(ACTUAL_EFFORT, "Actual Effort", Type::Number, "actualeffort"),
    column(PROJECT, "Project ID", Type::Text, "projectid"),
    column(PARENT, "Parent ID", Type::Text, "parenttaskid parentid parent"),
    column(DEPENDENCIES, "Dependency IDs", Type::List, "dependencyids dependencies dependson"),
    column(METADATA, "Metadata", Type::Object, "metadata"),
    column("createdAt", "Created At", Type::Time, "createdat created"),
    column(UPDATED, "Updated At", Type::Time, "updatedat updated modified lastmodified"),
    column("completed_at", "Completed At", Type::Time, "completedat"),
    column("archived_at", "Archived At", Type::Time, "archivedat"),
    column("deleted_at", "Deleted At", Type::Time, "deletedat"),
    column(CATEGORY, "", Type::Text, "category"),
    column(COMPLETED, "", Type::Flag, "completed done complete"),
    column("archived", "", Type::Flag, "archived"),
    column("deleted", "", Type::Flag, "deleted"),
    column("execution_lock", "", Type::Time, "executionlock"),
    column("execution_locked_by", "", Type::Text, "executionlockedby"),
];

/// A column under one of its names.
#[derive(Debug, Clone, Copy)]
pub struct Named {
    pub column: &'static Column,
    /// Lower is preferred.
    pub rank: usize,
}

pub fn named(name: &str) -> Option<Named> {
    let name = letters(name);
    COLUMNS.iter().find_map(|column| {
        column.names.split(' ').position(|known| known == name).map(|rank| Named { column, rank })
    })
}

/// The columns of our own CSV.
pub fn exported() -> impl Iterator<Item = &'static Column> {
    COLUMNS.iter().filter(|column| !column.heading.is_empty())
}
