//! Reading tasks.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::context::{Context, Outcome, bad_request, ok};
use crate::{
    Flavour, Mode,
    db::{Shown, Task, column},
};

const HISTORY_LIMIT: usize = 100;

#[derive(Serialize)]
#[serde(untagged)]
enum Row<'a> {
    Task(Shown<'a>),
    Raw(&'a Value),
}

/// Tombstones are shown only to those who ask for each kind.
fn visibility(cx: &Context) -> impl Fn(&Task) -> bool + use<> {
    let archived = cx.flag("include_archived");
    let deleted = cx.flag("include_deleted");
    move |task| (archived || task.archived_at.is_none()) && (deleted || task.deleted_at.is_none())
}

pub fn list(cx: &mut Context) -> Outcome {
    let project = match (cx.query("project_id"), cx.flavour) {
        (None, Flavour::Old) => return Err(bad_request("project_id query parameter required")),
        (project, Flavour::Old) => project,
        (project, _) => project.filter(|id| !id.eq_ignore_ascii_case("all")),
    };
    cx.readable()?;
    let project = project.as_deref().map(column::id).transpose()?;
    let cursor = column::instant(&cx.query("updated_since").into())?;

    let table = &cx.db.tasks;
    let mut tasks: Vec<&Task> = match (project, cursor) {
        (None, None) => table.all().collect(),
        (None, Some(cursor)) => table.changed_after(cursor).collect(),
        (Some(project), None) => table.in_project(project).collect(),
        // A snapshot is filtered without SQL, so it escapes the bug below.
        (Some(project), Some(cursor)) if cx.mode == Mode::Snapshot => {
            table.changed_after(cursor).filter(|task| task.project_id == project).collect()
        }
        (Some(_), Some(_)) => return Err("column reference \"updated_at\" is ambiguous".into()),
    };
    let visible = visibility(cx);
    tasks.retain(|task| visible(task));
    tasks.sort_by_cached_key(|task| (task.urgency(), task.created_at, task.serial));

    let projects = cx.db.projects.iter();
    let names: BTreeMap<_, _> = projects.map(|p| (p.id, p.name.as_str())).collect();
    let rows = tasks.into_iter().map(|task| {
        let mut shown = task.shown();
        shown.project_name = names.get(&task.project_id).copied();
        shown.project_path = project.and(shown.project_name);
        shown.project_rollup = project.map(|_| false);
        Row::Task(shown)
    });
    let raw_rows = cx.raw_rows.iter().filter(|row| {
        let its_project = column::uuid(&row["project_id"]).ok().flatten();
        project.zip(its_project).is_none_or(|(a, b)| a == b)
    });
    // First, so that a client which stops at a bad row loses all the good ones.
    ok(&raw_rows.map(Row::Raw).chain(rows).collect::<Vec<_>>())
}

pub fn get(cx: &mut Context) -> Outcome {
    cx.readable()?;
    let task = cx.find("Task", cx.path_id())?;
    if !visibility(cx)(&task) {
        return Err(format!("Task not found: {}", cx.path_id()).into());
    }
    ok(&task.shown())
}

pub fn history(cx: &mut Context) -> Outcome {
    cx.readable()?;
    let entries = cx.db.history.get(&column::id(cx.path_id())?);
    let oldest_first = entries.into_iter().flatten();
    let newest: Vec<_> = oldest_first.rev().take(HISTORY_LIMIT).collect();
    ok(&json!({ "task_id": cx.path_id(), "history": newest }))
}
