//! Finding the tasks in a JSON file.

use std::collections::HashMap;

use clawtray_model::{
    Fields, Project, Shelf,
    fields::{self, DESCRIPTION, METADATA, NAME, SHELF, STATUS},
    task_object::object,
};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    columns::{ID, PROJECTS, named},
    read::Contents,
};
use crate::{Error, Result};

/// The web dashboard's state, or a server's whole export.
#[derive(Deserialize)]
struct Wrapper<'a> {
    #[serde(borrow, alias = "projectTasks")]
    tasks: Vec<&'a RawValue>,
    #[serde(default)]
    projects: Value,
}

/// A spreadsheet's title row may start with a bracket too: `[Draft] Tasks`.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    match text.strip_prefix('[') {
        Some(rest) => !rest.trim_start().starts_with(char::is_alphabetic),
        None => text.starts_with('{'),
    }
}

pub fn read(text: &str, contents: &mut Contents) -> Result<()> {
    let found = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map(|tasks| Wrapper { tasks, projects: Value::Null })
    } else {
        serde_json::from_str(text)
    };
    let Wrapper { tasks, projects } =
        found.map_err(|error| Error::Refused(format!("The file is not a JSON list of tasks: {error}.")))?;
    contents.projects.extend(projects_in(projects));

    let mut columns = HashMap::new();
    for task in tasks {
        let offset = task.get().as_ptr().addr() - text.as_ptr().addr();
        let cells = fields_of(task.get()).map(|mut fields| {
            contents.projects.extend(fields.remove(PROJECTS).into_iter().flat_map(projects_in));
            let mut cells = Vec::with_capacity(fields.len());
            for (key, value) in fields {
                let column = columns.get(&key).copied();
                match column.unwrap_or_else(|| *columns.entry(key.clone()).or_insert(named(&key))) {
                    Some(column) => cells.push((column, value)),
                    None if value.is_null() || value == false || value == 0 || value == "" => {}
                    None => contents.leave_unread(offset, &key),
                }
            }
            cells
        });
        contents.add(offset, cells)?;
    }
    Ok(())
}

fn fields_of(row: &str) -> Result<Fields, String> {
    if !row.starts_with('{') {
        return Err("A task must be an object with a title.".into());
    }
    serde_json::from_str(row).map_err(|error| format!("It can't be read: {error} of this task."))
}

/// Ours have a `shelf`, and a server's a `status`.
fn projects_in(list: Value) -> impl Iterator<Item = Project> {
    Vec::<Fields>::deserialize(list).unwrap_or_default().into_iter().filter_map(|mut row| {
        let shelf: Option<Shelf> = fields::read(&row, SHELF).or_else(|| fields::read(&row, STATUS));
        Some(Project {
            id: fields::read(&row, ID)?,
            name: fields::read(&row, NAME)?,
            description: fields::read(&row, DESCRIPTION).unwrap_or_default(),
            shelf: shelf.filter(|shelf| *shelf == Shelf::Archived).unwrap_or_default(),
            metadata: object(row.remove(METADATA)),
            made_as: None,
        })
    })
}
