//! The web dashboard's Task Object Schema: the shape in which tasks leave Clawtray, and the lenient
//! reading of the shapes in which they arrive.

use jiff::{Timestamp, civil::Date};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{Fields, Id, Priority, Shelf, Status, Task, task::DEFAULT_CATEGORY};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TaskObject {
    pub id: Id,
    pub text: String,
    pub title: String,
    pub description: String,
    pub category: String,
    pub labels: Vec<String>,
    pub completed: bool,
    pub status: Status,
    pub priority: Priority,
    pub owner: Option<String>,
    pub project_id: Id,
    pub parent_task_id: Option<Id>,
    pub dependency_ids: Vec<Id>,
    #[ts(as = "Option<String>")]
    pub start_date: Option<Date>,
    #[ts(as = "Option<String>")]
    pub due_date: Option<Date>,
    pub estimated_effort: Option<f64>,
    pub actual_effort: Option<f64>,
    #[ts(as = "Option<String>")]
    pub completed_at: Option<Timestamp>,
    pub recurrence_rule: Option<String>,
    pub metadata: Fields,
    /// When an agent took the lock, or `false`.
    #[ts(type = "string | false")]
    pub execution_lock: Value,
    pub execution_locked_by: Option<String>,
    #[ts(as = "Option<String>")]
    pub archived_at: Option<Timestamp>,
    #[ts(as = "Option<String>")]
    pub deleted_at: Option<Timestamp>,
    pub archived: bool,
    pub deleted: bool,
    #[serde(rename = "createdAt")]
    #[ts(as = "String")]
    pub created_at: Timestamp,
    #[serde(rename = "updatedAt")]
    #[ts(as = "Option<String>")]
    pub updated_at: Option<Timestamp>,
}

impl From<Task> for TaskObject {
    fn from(task: Task) -> Self {
        let shelved = |shelf| (task.shelf == shelf).then(|| task.shelved_at.unwrap_or(task.created_at));
        Self {
            id: task.id,
            text: task.title.clone(),
            category: task.category().to_owned(),
            completed: task.status == Status::Completed,
            completed_at: task.completed_at.filter(|_| task.status.is_finished()),
            archived: task.is_archived(),
            deleted: task.shelf == Shelf::Deleted,
            archived_at: shelved(Shelf::Archived),
            deleted_at: shelved(Shelf::Deleted),
            execution_lock: task.locked_at.map_or(false.into(), |at| at.to_string().into()),
            execution_locked_by: task.locked_by,
            title: task.title,
            description: task.description,
            labels: task.labels,
            status: task.status,
            priority: task.priority,
            owner: task.owner,
            project_id: task.project_id,
            parent_task_id: task.parent_task_id,
            dependency_ids: task.dependency_ids.into_iter().collect(),
            start_date: task.start_date,
            due_date: task.due_date,
            estimated_effort: task.estimated_effort,
            actual_effort: task.actual_effort,
            recurrence_rule: task.recurrence_rule,
            metadata: task.metadata,
            created_at: task.created_at,
            updated_at: task.updated_at,
        }
    }
}

/// Reads a task in the server's shape, the Task Object Schema or the legacy `{text, category, completed}`.
///
/// A value of the wrong type reads as absent, so one odd field never costs the task. Returns `None`
/// with no title. A missing id or project is nil, for the caller to fill in. `read_date` is given
/// because only `remote` knows what the server's timestamps mean as calendar dates.
pub fn normalise(row: Fields, read_date: impl Fn(&str) -> Option<Date>) -> Option<Task> {
    let mut row = Row(row);
    let title = row.text(&["title", "text"])?;
    let completed = row.flag("completed");
    let (archived_at, deleted_at) = (row.take(&["archived_at"]), row.take(&["deleted_at"]));
    let (archived, deleted) = (row.flag("archived"), row.flag("deleted"));
    let status = match row.text(&["status"]).filter(|status| !status.is_empty()) {
        Some(status) => status.into(),
        None if completed => Status::Completed,
        None => Status::Backlog,
    };
    let shelf = if deleted || deleted_at.is_some() {
        Shelf::Deleted
    } else if archived_at.is_some() || (archived && status != Status::Archived) {
        Shelf::Archived
    } else {
        Shelf::Active
    };
    let category = row.text(&["category"]).filter(|name| !name.is_empty() && name != DEFAULT_CATEGORY);
    let labels = match row.take(&["labels"]) {
        Some(labels) => strings(labels),
        None => Vec::from_iter(category),
    };
    // The server repeats the project's name on each listed task; it would go stale here.
    row.take(&["project_name", "project_path", "project_rollup"]);
    Some(Task {
        id: row.id("id").unwrap_or_default(),
        title,
        description: row.text(&["description"]).unwrap_or_default(),
        status,
        priority: row.text(&["priority"]).and_then(|name| Priority::parse(&name)).unwrap_or_default(),
        owner: row.text(&["owner"]).filter(|owner| !owner.is_empty()),
        project_id: row.id("project_id").unwrap_or_default(),
        parent_task_id: row.id("parent_task_id"),
        dependency_ids: row
            .take(&["dependency_ids"])
            .map(strings)
            .iter()
            .flatten()
            .map(|id| id_of(id))
            .collect(),
        labels,
        start_date: row.text(&["start_date", "startDate"]).and_then(|text| read_date(&text)),
        due_date: row.text(&["due_date", "dueDate"]).and_then(|text| read_date(&text)),
        estimated_effort: row.number("estimated_effort"),
        actual_effort: row.number("actual_effort"),
        recurrence_rule: row.text(&["recurrence_rule"]).filter(|rule| !rule.is_empty()),
        metadata: object(row.take(&["metadata"])),
        shelf,
        shelved_at: deleted_at.or(archived_at).and_then(|at| at.as_str()?.parse().ok()),
        completed_at: row.time(&["completed_at", "completedAt"]),
        locked_at: row.time(&["execution_lock"]),
        locked_by: row.text(&["execution_locked_by"]),
        created_at: row.time(&["created_at", "createdAt"]).unwrap_or_default(),
        updated_at: row.time(&["updated_at", "updatedAt"]),
        extra: row.0,
    })
}

/// Legacy tasks have numbers for ids. The same one always gives the same UUID.
pub fn id_of(text: &str) -> Id {
    text.parse().unwrap_or_else(|_| Id::new_v5(&Id::NAMESPACE_OID, text.as_bytes()))
}

/// Metadata that is not an object is kept under the key `value`, so that adding a key does not destroy it.
pub fn object(value: Option<Value>) -> Fields {
    match value {
        Some(Value::Object(map)) => map,
        None | Some(Value::Null) => Fields::new(),
        Some(other) => Fields::from_iter([("value".to_owned(), other)]),
    }
}

/// The distinct strings in a list that may hold nulls, repeats and further lists.
fn strings(list: Value) -> Vec<String> {
    let (mut found, mut seen, mut stack) = (Vec::new(), std::collections::HashSet::new(), vec![list]);
    while let Some(value) = stack.pop() {
        match value {
            Value::Array(items) => stack.extend(items.into_iter().rev()),
            other => found.extend(text(other).filter(|text| seen.insert(text.clone()))),
        }
    }
    found
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// A row from which known fields are taken, leaving the unknown ones.
struct Row(Fields);

impl Row {
    /// Removes every one of `names`, and gives the first that had a value.
    fn take(&mut self, names: &[&str]) -> Option<Value> {
        names
            .iter()
            .filter_map(|name| self.0.remove(*name))
            .filter(|value| !value.is_null())
            .reduce(|first, _| first)
    }

    fn text(&mut self, names: &[&str]) -> Option<String> {
        self.take(names).and_then(text)
    }

    fn flag(&mut self, name: &str) -> bool {
        self.take(&[name]) == Some(Value::Bool(true))
    }

    fn id(&mut self, name: &str) -> Option<Id> {
        self.text(&[name]).filter(|id| !id.is_empty()).map(|id| id_of(&id))
    }

    fn number(&mut self, name: &str) -> Option<f64> {
        self.text(&[name])?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn time(&mut self, names: &[&str]) -> Option<Timestamp> {
        self.text(names)?.parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(row: Value) -> Option<Task> {
        normalise(object(Some(row)), |text| text.parse().ok())
    }

    #[test]
    fn a_legacy_task_gains_a_status_a_label_and_a_stable_id() {
        let row =
            json!({"id": 1714320000000_u64, "text": "Oil the gate", "category": "Home", "completed": true});
        let task = read(row.clone()).unwrap();
        assert_eq!((task.title.as_str(), &task.status), ("Oil the gate", &Status::Completed));
        assert_eq!(task.labels, ["Home"]);
        assert!(!task.id.is_nil());
        assert_eq!(task.id, read(row).unwrap().id);
    }

    #[test]
    fn odd_values_cost_only_themselves() {
        let task = read(json!({
            "title": "t", "estimated_effort": "1.50", "actual_effort": "NaN", "metadata": 7, "status": "drafting",
            "labels": ["a", null, ["b", "a"]], "priority": [], "due_date": "soon", "blocker_type": "other",
        }))
        .unwrap();
        assert_eq!((task.estimated_effort, task.actual_effort, task.due_date), (Some(1.5), None, None));
        assert_eq!(task.labels, ["a", "b"]);
        assert_eq!(task.status.as_str(), "drafting");
        assert_eq!(Value::Object(task.metadata), json!({"value": 7}));
        assert_eq!(Value::Object(task.extra), json!({"blocker_type": "other"}));
    }

    #[test]
    fn a_reopened_task_shows_no_completion_time() {
        let task =
            read(json!({"title": "t", "status": "ready", "completed_at": "2027-01-01T00:00:00Z"})).unwrap();
        let object = TaskObject::from(task);
        assert_eq!((object.completed, object.completed_at), (false, None));
    }

    #[test]
    fn a_task_object_reads_back_as_the_task_it_came_from() {
        for state in [json!({}), json!({"status": "archived"}), json!({"deleted_at": "2027-01-02T03:04:05Z"})]
        {
            let mut row = json!({"id": "7", "title": "t", "due_date": "2027-02-28", "metadata": {"a": [1]}});
            row.as_object_mut().unwrap().extend(object(Some(state)));
            let task = read(row).unwrap();
            assert_eq!(read(json!(TaskObject::from(task.clone()))), Some(task));
        }
    }
}
