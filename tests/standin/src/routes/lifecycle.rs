//! Deleting, archiving and restoring tasks. No route removes a row.

use serde_json::json;

use super::context::{Context, Outcome, ok};
use crate::db::{
    Recorded::{Nothing, Row},
    Stamp,
};

pub fn delete(cx: &mut Context) -> Outcome {
    cx.writable()?;
    let before = cx.find("Task", cx.path_id())?;
    let children = cx.db.tasks.child_count(before.id);
    if children > 0 {
        return Err(format!("Cannot delete task with {children} subtasks. Delete subtasks first.").into());
    }
    let now = Stamp::zoneless(cx.now, cx.zone);
    let task = cx.change(&before, |task| {
        task.deleted_at = Some(now);
        task.archived_at = None;
    });
    cx.record(task.id, "delete", Row(before), Nothing);
    cx.announce("task:changed", "delete", "taskId", &task.id);
    ok(&json!({ "deleted": true, "id": cx.path_id() }))
}

pub fn archive(cx: &mut Context) -> Outcome {
    cx.writable()?;
    let before = cx.find("Task", cx.path_id())?;
    if before.deleted_at.is_some() {
        return Err("Cannot archive a deleted task".into());
    }
    let now = Stamp::zoneless(cx.now, cx.zone);
    let task = cx.change(&before, |task| task.archived_at = Some(now));
    cx.record(task.id, "archive", Row(before), Row(task.clone()));
    cx.announce("task:changed", "archive", "taskId", &task.id);
    ok(&json!({ "archived": true, "task": task }))
}

pub fn restore(cx: &mut Context) -> Outcome {
    cx.writable()?;
    let before = cx.find("Task", cx.path_id())?;
    let task = cx.change(&before, |task| {
        task.deleted_at = None;
        task.archived_at = None;
    });
    cx.record(task.id, "restore", Row(before), Row(task.clone()));
    cx.announce("task:changed", "restore", "taskId", &task.id);
    ok(&json!({ "restored": true, "task": task }))
}
