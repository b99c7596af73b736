//! Dependencies and subtasks. Neither route sends an event.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use uuid::Uuid;

use super::context::{Context, Failure, Outcome, bad_request, ok};
use crate::{
    db::{
        Recorded::{Detail, Nothing},
        Task, column,
    },
    wire::{Fields, given},
};

/// A dependency that is deleted, or never existed, still counts as unfinished.
pub fn waits_on_dependencies(cx: &Context, task: &Task) -> bool {
    task.dependency_ids.iter().any(|id| {
        let dependency = cx.db.tasks.get(*id);
        dependency.is_none_or(|dependency| dependency.status != "completed")
    })
}

/// The real check is backwards: it refuses a parent that is already above the child, and lets
/// true cycles through. It searches downwards from the parent, without end if that is on a cycle.
pub fn check_parent(cx: &Context, child: Uuid, parent: Uuid) -> Result<(), Failure> {
    if cx.db.tasks.has_ancestor(child, parent) {
        Err("Circular subtask relationship detected".into())
    } else if cx.db.tasks.has_ancestor(parent, parent) {
        Err(Failure::Hangs)
    } else {
        Ok(())
    }
}

pub fn link_subtask(cx: &mut Context) -> Outcome {
    let fields = cx.fields()?;
    let child_id = given(&fields, "task_id").ok_or_else(|| bad_request("Missing task_id field"))?;
    cx.writable()?;
    let parent = cx.find("Parent task", cx.path_id())?;
    let child = cx.find("Task", &column::text(child_id)?.unwrap_or_default())?;
    if child.project_id != parent.project_id {
        return Err("Parent and child must be in the same project".into());
    }
    check_parent(cx, child.id, parent.id)?;
    cx.change(&child, |child| child.parent_task_id = Some(parent.id));
    let detail = Detail(json!({ "subtask_id": child_id }));
    cx.record(parent.id, "subtask_add", Nothing, detail);
    ok(&json!({ "parent_id": cx.path_id(), "subtask_id": child_id }))
}

pub fn change_dependencies(cx: &mut Context) -> Outcome {
    let fields = cx.fields()?;
    cx.writable()?;
    let mut task = cx.find_visible(cx.path_id())?;
    if let Some(first) = listed(&fields, "add")?.first() {
        add_dependency(cx, &task, first)?;
        // The real route crashes after saving, so the rest of the request is never looked at.
        return Err("newDeps is not defined".into());
    }
    for id in listed(&fields, "remove")? {
        task = cx.change(&task, |task| {
            task.dependency_ids.retain(|kept| *id != kept.to_string());
        });
        let detail = Detail(json!({ "dependency_id": id }));
        cx.record(task.id, "dependency_remove", detail, Nothing);
    }
    let dependencies = task.dependency_ids.iter();
    let visible: Vec<_> = dependencies
        .filter_map(|id| cx.db.tasks.get(*id))
        .filter(|dependency| !dependency.is_hidden())
        .map(|dependency| dependency.shown())
        .collect();
    ok(&json!({ "dependencies": visible }))
}

fn listed<'a>(fields: &'a Fields, name: &str) -> Result<&'a [Value], String> {
    match fields.get(name) {
        None => Ok(&[]),
        Some(Value::Array(ids)) => Ok(ids),
        Some(_) => Err(format!("{name} is not iterable")),
    }
}

fn add_dependency(cx: &mut Context, task: &Task, id: &Value) -> Result<(), Failure> {
    let dependency = cx.find("Dependency", &column::text(id)?.unwrap_or_default())?;
    if leads_to(cx, dependency.id, task.id) {
        return Err("Adding this dependency would create a circular dependency".into());
    }
    if !task.dependency_ids.contains(&dependency.id) {
        cx.change(task, |task| task.dependency_ids.push(dependency.id));
    }
    let detail = Detail(json!({ "dependency_id": id }));
    cx.record(task.id, "dependency_add", Nothing, detail);
    Ok(())
}

fn leads_to(cx: &Context, from: Uuid, to: Uuid) -> bool {
    let mut reached = BTreeSet::new();
    let mut waiting = vec![from];
    while let Some(id) = waiting.pop() {
        if reached.insert(id)
            && let Some(task) = cx.db.tasks.get(id)
        {
            waiting.extend(&task.dependency_ids);
        }
    }
    reached.contains(&to)
}
