//! What may be typed. Text that arrives from the server is never checked or cut.

use serde_json::Value;

use crate::{Fields, Record, Status, fields::*, repeat::Rule};

pub const MAX_TITLE: usize = 500;
pub const MAX_LABEL: usize = 30;
const MAX_DESCRIPTION: usize = 200_000;
const MAX_LIST: usize = 500;
const MAX_METADATA_BYTES: usize = 256 * 1024;
const MAX_METADATA_DEPTH: usize = 32;

/// Statuses that some installations add to the standard ones.
const PIPELINE_STATUSES: [&str; 10] = [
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

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Invalid {
    #[error("There is no field called “{0}”.")]
    UnknownField(String),
    #[error("The {} is not valid: {why}.", label(field))]
    Value { field: String, why: String },
    #[error("The {} can't be empty.", label(.0))]
    Empty(String),
    #[error("The {what} is too long: {length} characters, where the limit is {limit}.")]
    TooLong { what: &'static str, length: usize, limit: usize },
    #[error("A task can't be a subtask of itself or of one of its own subtasks.")]
    ParentCycle,
    #[error("That dependency would make a circle of tasks that wait for each other.")]
    DependencyCycle,
    #[error("It can't be started before “{0}”, which it depends on, is completed.")]
    Unfinished(String),
}

impl Invalid {
    pub fn value(field: &str, why: impl Into<String>) -> Self {
        Self::Value { field: field.to_owned(), why: why.into() }
    }
}

/// Checks what no record may hold, wherever it came from, because the server could not store it.
pub fn storable(fields: &Fields) -> Result<(), Invalid> {
    for (name, value) in fields {
        if depth(value) > MAX_METADATA_DEPTH {
            return Err(Invalid::value(name, format!("it is nested more than {MAX_METADATA_DEPTH} deep")));
        }
        if has_nul(value) {
            return Err(Invalid::value(name, "it holds a NUL character"));
        }
        match (name.as_str(), value) {
            (TITLE | NAME, Value::String(text)) if text.trim().is_empty() => {
                return Err(Invalid::Empty(name.clone()));
            }
            (START | DUE, Value::String(date)) if date.len() != 10 || date.starts_with("0000") => {
                return Err(Invalid::value(name, "write it as YYYY-MM-DD"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Checks the step from `old` to `new`. What was already over a limit may be edited but may not grow.
pub fn typed(old: &Record, new: &Record) -> Result<(), Invalid> {
    length("title", old.name(), new.name(), MAX_TITLE)?;
    let (Some(old), Some(new)) = (old.as_task(), new.as_task()) else { return Ok(()) };
    length("description", &old.description, &new.description, MAX_DESCRIPTION)?;
    length("owner", old.owner.as_deref().unwrap_or(""), new.owner.as_deref().unwrap_or(""), MAX_TITLE)?;
    let lists = [
        (LABELS, old.labels.len(), new.labels.len()),
        (DEPENDENCIES, old.dependency_ids.len(), new.dependency_ids.len()),
    ];
    for (field, had, has) in lists {
        if has > MAX_LIST.max(had) {
            return Err(Invalid::value(field, format!("the limit is {MAX_LIST}")));
        }
    }
    for added in new.labels.iter().filter(|label| !old.labels.contains(label)) {
        length("label", "", added, MAX_LABEL)?;
    }
    if new.metadata != old.metadata {
        let [had, has] = [old, new].map(|task| json(&task.metadata).to_string());
        length("metadata", &had, &has, MAX_METADATA_BYTES)?;
    }
    let efforts = [
        (ESTIMATED_EFFORT, old.estimated_effort, new.estimated_effort),
        (ACTUAL_EFFORT, old.actual_effort, new.actual_effort),
    ];
    for (field, had, has) in efforts {
        if has != had && has.is_some_and(|effort| effort < 0.0) {
            return Err(Invalid::value(field, "it can't be negative"));
        }
    }
    match &new.recurrence_rule {
        Some(rule) if new.recurrence_rule != old.recurrence_rule && Rule::parse(rule).is_none() => {
            Err(Invalid::value(REPEAT, "use daily, weekly, monthly or yearly"))
        }
        _ => Ok(()),
    }
}

/// Whether some installation of the server is known to have this status.
pub fn is_known(status: &Status) -> bool {
    !matches!(status, Status::Other(name) if !PIPELINE_STATUSES.contains(&&**name))
}

fn length(what: &'static str, old: &str, new: &str, limit: usize) -> Result<(), Invalid> {
    let length = new.chars().count();
    if length > limit && length > old.chars().count() {
        Err(Invalid::TooLong { what, length, limit })
    } else {
        Ok(())
    }
}

pub fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn has_nul(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\0'),
        Value::Array(items) => items.iter().any(has_nul),
        Value::Object(map) => map.iter().any(|(key, value)| key.contains('\0') || has_nul(value)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Task;

    fn titled(length: usize) -> Record {
        Task { title: "é".repeat(length), ..Task::default() }.into()
    }

    #[test]
    fn a_title_over_the_limit_may_shrink_but_not_grow() {
        assert!(typed(&titled(1), &titled(MAX_TITLE)).is_ok());
        assert!(typed(&titled(1), &titled(MAX_TITLE + 1)).is_err());
        assert!(typed(&titled(900), &titled(899)).is_ok());
        assert!(typed(&titled(900), &titled(901)).is_err());
    }

    #[test]
    fn what_the_server_cannot_store_is_refused() {
        let bad = [one(TITLE, " "), one(DUE, "2027-01-14T23:00:00Z"), one(METADATA, one("key", ["a\0"]))];
        assert!(bad.iter().all(|fields| storable(fields).is_err()));
    }
}
