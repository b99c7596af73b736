//! Adding, editing and showing tasks.

use std::{
    collections::HashMap,
    io::{self, BufWriter, Write},
};

use clawtray_engine::{
    Engine, Error, Result, Reverted, TaskEdit,
    model::{
        Fields, Id, TaskObject,
        fields::{TITLE, json},
    },
    parse_assignments,
};

use crate::{
    args::Edit,
    output::{Output, table, value_text},
};

const SHOWN_FIELDS: [&str; 16] = [
    "id",
    "status",
    "priority",
    "owner",
    "labels",
    "start_date",
    "due_date",
    "recurrence_rule",
    "estimated_effort",
    "actual_effort",
    "parent_task_id",
    "dependency_ids",
    "execution_locked_by",
    "metadata",
    "createdAt",
    "updatedAt",
];

fn short(id: Id) -> String {
    id.to_string()[..8].to_owned()
}

fn report(out: Output, task: &TaskObject, verb: &str) -> Result<()> {
    out.print(task, |task| format!("{verb} {}  {}", short(task.id), task.title))
}

pub fn add(engine: &Engine, out: Output, title: &str, fields: &[String]) -> Result<()> {
    let mut fields = parse_assignments(engine, fields)?;
    fields.entry(TITLE).or_insert(title.into());
    report(out, &engine.add_task(&fields)?, "Added")
}

pub fn edit(engine: &Engine, out: Output, edit: &Edit) -> Result<()> {
    set(engine, out, &edit.id, parse_assignments(engine, &edit.fields)?, "Changed")
}

pub fn set(engine: &Engine, out: Output, id: &str, fields: Fields, verb: &str) -> Result<()> {
    report(out, &engine.edit_tasks(&TaskEdit::new(engine.find_task(id)?, fields))?, verb)
}

pub fn replace(engine: &Engine, out: Output, edit: &Edit) -> Result<()> {
    let copy =
        engine.replace_with_copy(engine.find_task(&edit.id)?, &parse_assignments(engine, &edit.fields)?)?;
    report(out, &copy, "Replaced it with")
}

pub fn reverted(out: Output, reverted: Option<Reverted>, verb: &str, done: &str) -> Result<()> {
    let reverted = reverted.ok_or_else(|| Error::NotFound(format!("edit to {verb}")))?;
    out.print(&reverted, |reverted| match &reverted.skipped {
        Some(why) => format!("{done} in part: {}. {why}", reverted.summary),
        None => format!("{done}: {}", reverted.summary),
    })
}

fn project_names(engine: &Engine) -> Result<HashMap<Id, String>> {
    Ok(engine.projects()?.into_iter().map(|project| (project.id, project.name)).collect())
}

fn state(task: &TaskObject) -> String {
    match task {
        TaskObject { deleted: true, .. } => "deleted".into(),
        TaskObject { archived: true, .. } => "archived".into(),
        _ => task.status.to_string(),
    }
}

pub fn show(engine: &Engine, out: Output, id: &str) -> Result<()> {
    let id = engine.find_task(id)?;
    let detail = engine.detail(id)?.ok_or_else(|| Error::NotFound(format!("task with the id {id}")))?;
    let project = project_names(engine)?.remove(&detail.task.project_id).unwrap_or_default();
    out.print(&detail.task, |task| {
        let fields = json(task);
        let rows = SHOWN_FIELDS
            .map(|name| (name, if name == "status" { state(task) } else { value_text(&fields[name]) }));
        let waiting = detail.changes.iter().map(|change| ("not yet sent", change.summary.clone()));
        let rows = [("project", project)]
            .into_iter()
            .chain(rows)
            .chain(waiting)
            .filter(|(_, text)| !text.is_empty());
        let facts = table(["", ""], 1, rows.map(|(name, text)| [name.to_owned(), text]));
        format!("{}\n\n{facts}\n\n{}", task.title, task.description).trim_end().to_owned()
    })
}

pub fn list(engine: &Engine, out: Output, search: &str, all: bool, limit: Option<u32>) -> Result<()> {
    if out.json {
        // Streamed, so that memory does not grow with the list.
        let (mut stdout, mut separator) = (BufWriter::with_capacity(1 << 16, io::stdout().lock()), "[");
        engine.each_task(search, all, limit, |task| {
            stdout.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
            Ok(serde_json::to_writer(&mut stdout, &task).map_err(io::Error::from)?)
        })?;
        writeln!(stdout, "{}]", if separator == "[" { "[" } else { "" })?;
        return Ok(stdout.flush()?);
    }
    let (projects, mut rows) = (project_names(engine)?, Vec::new());
    engine.each_task(search, all, limit, |task| {
        rows.push([
            short(task.id),
            state(&task),
            task.priority.as_str().to_owned(),
            task.due_date.map(|due| due.to_string()).unwrap_or_default(),
            task.owner.unwrap_or_default(),
            projects.get(&task.project_id).cloned().unwrap_or_default(),
            task.title,
        ]);
        Ok(())
    })?;
    out.print(&(), |()| match (rows.is_empty(), search.is_empty()) {
        (true, true) => "No tasks. Add one with `clawtray-cli add TITLE`.".into(),
        (true, false) => "No task matches.".into(),
        (false, _) => table(["ID", "STATUS", "PRIORITY", "DUE", "OWNER", "PROJECT", "TITLE"], 4, rows),
    })
}
