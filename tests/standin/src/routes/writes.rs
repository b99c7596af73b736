//! Creating and editing tasks. The two accept different fields, and clean them differently.

use serde_json::{Value, json};

use super::{
    context::{Context, Failure, Outcome, bad_request, ok, required},
    relations::{check_parent, waits_on_dependencies},
};
use crate::{
    Mode,
    db::{Recorded, Stamp, Task, WORKSPACE, column},
    wire::{self, Fields, given},
};

/// On create, a false-looking value in one of these gives the default instead.
const CREATED: [&str; 13] = [
    "title",
    "description",
    "status",
    "priority",
    "owner",
    "due_date",
    "start_date",
    "estimated_effort",
    "parent_task_id",
    "dependency_ids",
    "labels",
    "recurrence_rule",
    "metadata",
];

/// Both routes pass these to the database untouched.
const EXECUTION: [&str; 3] = ["retry_count", "execution_lock", "execution_locked_by"];

const PATCHED: [&str; 12] = [
    "title",
    "description",
    "status",
    "priority",
    "owner",
    "due_date",
    "start_date",
    "estimated_effort",
    "actual_effort",
    "labels",
    "metadata",
    "parent_task_id",
];

/// PATCH tries to write these, but the published schema has no such columns.
const UNMIGRATED: [&str; 6] =
    ["max_retries", "last_error", "blockers", "qmd_namespace", "knowledge_artifacts", "custom_fields"];

pub fn create(cx: &mut Context) -> Outcome {
    let fields = cx.fields()?;
    let project = column::text(required(&fields, "project_id")?)?.unwrap_or_default();
    let title = required(&fields, "title")?;
    cx.writable()?;
    let project_id = column::id(&project)?;
    if cx.db.project(project_id).is_none() {
        return Err(format!("Project not found: {project}").into());
    }
    if cx.mode == Mode::MissingWorkspaceColumn {
        return Err("column \"workspace_id\" does not exist".into());
    }
    let chosen_id = column::uuid(given(&fields, "id").unwrap_or(&Value::Null))?;
    if let Some(parent) = given(&fields, "parent_task_id") {
        let parent = cx.find("Parent task", &column::text(parent)?.unwrap_or_default())?;
        // Compared as text, so an upper-case project id never matches.
        if parent.project_id.to_string() != project {
            return Err("Parent task must be in the same project".into());
        }
        if let Some(id) = chosen_id {
            check_parent(cx, id, parent.id)?;
        }
    }

    let now = Stamp::by_application(cx.now);
    let mut task = Task {
        id: chosen_id.unwrap_or_else(|| cx.new_id()),
        project_id,
        status: "backlog".into(),
        priority: "medium".into(),
        metadata: json!({}),
        created_at: now,
        updated_at: now,
        workspace_id: WORKSPACE,
        serial: cx.db.history_len,
        ..Task::default()
    };
    let defaulted = CREATED.map(|name| (name, given(&fields, name)));
    let untouched = EXECUTION.map(|name| (name, fields.get(name)));
    for (name, value) in defaulted.into_iter().chain(untouched) {
        // The server means to leave out empty arrays, and catches this text as well.
        if let Some(value) = value.filter(|value| *value != "[]") {
            task.set(name, value, cx.zone)?;
        }
    }
    if title == "[]" {
        task.set("title", &Value::Null, cx.zone)?;
    }
    if task.status == "in_progress" && waits_on_dependencies(cx, &task) {
        task.status = "blocked".into();
    }
    if task.failed_check(None).is_some() {
        return Err(failing_row(&task));
    }
    if cx.db.tasks.get(task.id).is_some() {
        return Err(column::duplicate("tasks_pkey").into());
    }

    let task = cx.db.tasks.put(task);
    let row = Recorded::Row(task.clone());
    cx.record(task.id, "create", Recorded::Nothing, row);
    cx.announce("task:changed", "create", "task", &task);
    Ok(wire::json(201, &task))
}

/// The message quotes the user's own words, which a client must not mistake for the server's.
/// The real one goes on through every column.
fn failing_row(task: &Task) -> Failure {
    Failure::Thrown(format!(
        "Constraint violation: Failing row contains ({}, {}, {}, {}, {}, {}).",
        task.id, task.project_id, task.title, task.description, task.status, task.priority
    ))
}

pub fn patch(cx: &mut Context) -> Outcome {
    update(cx, &cx.fields()?, "update")
}

pub fn change_status(cx: &mut Context) -> Outcome {
    let mut fields = cx.fields()?;
    given(&fields, "status").ok_or_else(|| bad_request("Missing status field"))?;
    fields.retain(|name, _| name == "status");
    update(cx, &fields, "move")
}

/// Locks, tombstones and the caller's idea of `updated_at` are all ignored.
fn update(cx: &mut Context, fields: &Fields, event: &str) -> Outcome {
    let accepted = PATCHED.iter().chain(&EXECUTION).chain(&UNMIGRATED);
    let changes: Vec<_> = accepted.filter_map(|name| fields.get_key_value(*name)).collect();
    if changes.is_empty() {
        let names: Vec<_> = fields.keys().map(String::as_str).collect();
        let names = match names.is_empty() {
            true => "none".into(),
            false => names.join(", "),
        };
        return Err(format!("No valid fields to update. Received fields: {names}").into());
    }
    cx.writable()?;
    let before = cx.find("Task", cx.path_id())?;

    let status = fields.get("status").and_then(Value::as_str);
    // The server tries to note in a `history` column that it blocked the task.
    if (status == Some("in_progress") && waits_on_dependencies(cx, &before))
        || fields.get("history").is_some_and(Value::is_array)
    {
        return Err("column \"history\" does not exist".into());
    }
    let mut task = Task::clone(&before);
    for (name, value) in changes {
        task.set(name, value, cx.zone)?;
    }
    let new_parent = task.parent_task_id;
    if let Some(parent) = new_parent.filter(|_| new_parent != before.parent_task_id) {
        check_parent(cx, task.id, parent)?;
        if cx.db.tasks.get(parent).is_none() {
            return Err(column::dangling("tasks", "parent_task_id").into());
        }
    }
    if let Some(check) = task.failed_check(Some(&before.status)) {
        return Err(format!("new row for relation \"tasks\" violates check constraint \"{check}\"").into());
    }
    if matches!(status, Some("completed" | "archived")) {
        task.completed_at.get_or_insert(cx.stamp());
    }

    let task = cx.save(task);
    let after = Recorded::Row(task.clone());
    cx.record(task.id, "update", Recorded::Row(before), after);
    cx.announce("task:changed", event, "task", &task);
    ok(&task)
}
