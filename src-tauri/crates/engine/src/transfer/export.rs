//! Writing every task out.

use std::{
    collections::HashMap,
    io::{self, BufWriter, Write},
};

use clawtray_model::{Id, Project, TaskObject, change::IMPORTED, fields::json};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{cell, columns, report};
use crate::{Engine, Error, Progress, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Json,
    Csv,
}

#[derive(Serialize)]
struct Exported<'a> {
    #[serde(flatten)]
    task: TaskObject,
    project_name: Option<&'a str>,
    /// On the first task alone. It keeps the tree, and projects that have no task.
    #[serde(skip_serializing_if = "Option::is_none")]
    projects: Option<&'a [Project]>,
}

impl Engine {
    /// Writes every task, oldest first, archived and deleted ones included, and says how many there were.
    pub fn export(
        &self,
        format: ExportFormat,
        out: impl Write,
        mut progress: impl FnMut(Progress),
    ) -> Result<u32> {
        self.read_aside(|db| {
            let mut projects = db.projects()?;
            projects.iter_mut().for_each(|project| _ = project.metadata.remove(IMPORTED));
            let names: HashMap<Id, &str> =
                projects.iter().map(|project| (project.id, &*project.name)).collect();
            let keys = db.newest("", true, None)?;
            let tasks = keys.iter().rev().enumerate().map(|(n, &key)| {
                let task =
                    db.task_at(key)?.ok_or_else(|| Error::NotFound("task for an index entry".into()))?;
                report(&mut progress, n + 1, keys.len());
                let project_name = names.get(&task.project_id).copied();
                Ok(Exported { task: task.into(), project_name, projects: (n == 0).then_some(&projects) })
            });
            match format {
                ExportFormat::Json => write_json(tasks, BufWriter::new(out)),
                ExportFormat::Csv => write_csv(tasks, out),
            }?;
            Ok(keys.len() as u32)
        })
    }
}

/// One task to a line, so that an import can name a bad one.
fn write_json<'a>(tasks: impl Iterator<Item = Result<Exported<'a>>>, mut out: impl Write) -> Result<()> {
    out.write_all(b"[")?;
    for (n, task) in tasks.enumerate() {
        out.write_all(if n == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut out, &task?).map_err(io::Error::from)?;
    }
    out.write_all(b"\n]\n")?;
    Ok(out.flush()?)
}

fn write_csv<'a>(tasks: impl Iterator<Item = Result<Exported<'a>>>, out: impl Write) -> Result<()> {
    // With quotes, a spreadsheet that also splits at semicolons or tabs finds no formula inside a cell.
    let mut table = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(out);
    table.write_record(columns::exported().map(|column| column.heading)).map_err(io_error)?;
    for task in tasks {
        let task = json(task?);
        let cells = columns::exported().map(|column| cell::defuse(&text(&task[column.key])).into_owned());
        table.write_record(cells).map_err(io_error)?;
    }
    Ok(table.flush()?)
}

/// Keeps the kind, by which a caller knows a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Object(map) if map.is_empty() => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => cell::join(&Vec::from_iter(items.iter().filter_map(Value::as_str))),
        other => other.to_string(),
    }
}
