//! The names by which callers set a task's fields, which are more than those that are stored:
//! `text`, `category`, `completed`, `archived`, `deleted`, `project` and `metadata.KEY`.

use clawtray_model::{Fields, Invalid, Shelf, Status, Task, fields::*, task::DEFAULT_CATEGORY};
use serde_json::Value;

use crate::{Result, work::Work};

const READ_ONLY: [&str; 8] = [
    "id",
    "createdAt",
    "updatedAt",
    "completed_at",
    "archived_at",
    "deleted_at",
    "execution_lock",
    "execution_locked_by",
];

impl Work<'_> {
    /// `input` as stored fields of `task`.
    pub(crate) fn stored_fields(&self, task: &Task, input: &Fields) -> Result<Fields> {
        let mut fields = Fields::new();
        // `category` builds on `labels` and `metadata.KEY` on `metadata`; `status` overrules `completed`.
        let mut input: Vec<_> = input.iter().collect();
        input.sort_by_key(|(name, _)| *name == "category");
        for (name, value) in input {
            let flag = || value.as_bool().ok_or_else(|| Invalid::value(name, "use true or false"));
            let (field, value) = match name.as_str() {
                "text" => (TITLE, value.clone()),
                "completed" if flag()? => (STATUS, json(Status::Completed)),
                "completed" if task.status.is_finished() => (STATUS, json(Status::Backlog)),
                "archived" if flag()? => (SHELF, json(Shelf::Archived)),
                "deleted" if flag()? => (SHELF, json(Shelf::Deleted)),
                "archived" if task.is_archived() => (SHELF, json(Shelf::Active)),
                "deleted" if task.shelf == Shelf::Deleted => (SHELF, json(Shelf::Active)),
                "completed" | "archived" | "deleted" => continue,
                "category" => (LABELS, with_category(read(&fields, LABELS), task, value)),
                "project" | PROJECT => {
                    (PROJECT, json(self.find_project(value.as_str().unwrap_or_default())?))
                }
                name if READ_ONLY.contains(&name) => {
                    return Err(Invalid::value(name, "it can't be edited").into());
                }
                name if name.starts_with("metadata.") => {
                    fields.entry(METADATA).or_insert_with(|| json(&task.metadata));
                    put(&mut fields, &name.split('.').collect::<Vec<_>>(), value.clone());
                    continue;
                }
                name => (name, value.clone()),
            };
            fields.insert(field.to_owned(), value);
        }
        Ok(fields)
    }
}

/// The category is the first label. With `labels` given too it goes in front; otherwise it replaces the first.
fn with_category(labels: Option<Vec<String>>, task: &Task, category: &Value) -> Value {
    let category = category.as_str().unwrap_or_default().trim();
    let mut labels = labels.unwrap_or_else(|| task.labels.iter().skip(1).cloned().collect());
    labels.retain(|label| label != category);
    if !category.is_empty() && (category != DEFAULT_CATEGORY || !labels.is_empty()) {
        labels.insert(0, category.to_owned());
    }
    json(labels)
}

/// Trims what was typed, and reads a cleared field as that field's empty value.
pub(super) fn tidy(fields: &mut Fields) {
    let blank = || clawtray_model::Record::from(Task::default()).fields();
    for (name, value) in fields {
        match (name.as_str(), &mut *value) {
            (TITLE, Value::String(text)) => *text = text.trim().to_owned(),
            (OWNER | REPEAT | START | DUE | PARENT, Value::String(text)) => {
                *value = json(Some(text.trim()).filter(|text| !text.is_empty()));
            }
            (LABELS, Value::Array(labels)) => {
                let mut seen = std::collections::HashSet::new();
                labels.retain_mut(|label| {
                    if let Value::String(text) = label {
                        *text = text.trim().to_owned();
                    }
                    label != "" && seen.insert(label.clone())
                });
            }
            (_, Value::Null) => *value = blank().remove(name).unwrap_or_default(),
            _ => {}
        }
    }
}
