//! Request bodies. Each lists its fields, since the server acts on some that it should ignore:
//! a `content` key overwrites its Markdown file, and `execution_lock: false` is an error.

use std::fmt::Write;

use bytes::Bytes;
use clawtray_model::{Fields, Id, Record, Shelf, fields::*};
use serde_json::{Value, json};

/// The server picks the ids of projects and views. These carry ours, so that a repeat can be recognised.
pub(crate) const NAMESPACE_PREFIX: &str = "clawtray-";
pub(crate) const VIEW_MARKER: &str = "clawtray_id";

/// JSON in pure ASCII. The server decodes each network chunk by itself, and so corrupts any raw
/// character that is split between two.
pub(crate) fn escaped(body: &Value) -> Bytes {
    let mut ascii = String::new();
    for c in body.to_string().chars() {
        if c.is_ascii() {
            ascii.push(c);
        } else {
            c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(ascii, "\\u{unit:04x}"));
        }
    }
    ascii.into()
}

pub(crate) fn create(record: &Record) -> Value {
    match record {
        Record::Task(task) => json!({
            "id": task.id,
            PROJECT: task.project_id,
            TITLE: task.title,
            DESCRIPTION: task.description,
            STATUS: task.status,
            PRIORITY: task.priority,
            OWNER: task.owner,
            START: task.start_date,
            DUE: task.due_date,
            // The number 0 would be stored as null.
            ESTIMATED_EFFORT: task.estimated_effort.map(|effort| if effort == 0.0 { json!("0") } else { json!(effort) }),
            PARENT: task.parent_task_id,
            DEPENDENCIES: task.dependency_ids,
            LABELS: task.labels,
            REPEAT: task.recurrence_rule,
            METADATA: task.metadata,
        }),
        Record::Project(project) => json!({
            NAME: project.name,
            METADATA: project.metadata,
            "qmd_project_namespace": format!("{NAMESPACE_PREFIX}{}", project.first_id()),
        }),
        Record::View(view) => json!({
            PROJECT: view.project_id,
            NAME: view.name,
            FILTERS: marked(&view.filters, view.id),
            SORT: view.sort,
            "created_by": view.created_by,
        }),
    }
}

fn marked(filters: &Fields, id: Id) -> Fields {
    filters.clone().into_iter().chain(one(VIEW_MARKER, id)).collect()
}

/// A project is archived through its status.
pub(crate) fn project_patch(fields: &Fields) -> Value {
    let mut body = fields.clone();
    if let Some(shelf) = body.remove(SHELF) {
        body.insert(STATUS.into(), if shelf == json!(Shelf::Active) { "active" } else { "archived" }.into());
    }
    body.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_are_ascii_and_read_back_whole() {
        let body = json!({"é": "\\ 日本 🦀"});
        let bytes = escaped(&body);
        assert_eq!(bytes, r#"{"\u00e9":"\\ \u65e5\u672c \ud83e\udd80"}"#);
        assert_eq!(serde_json::from_slice::<Value>(&bytes).unwrap(), body);
    }
}
