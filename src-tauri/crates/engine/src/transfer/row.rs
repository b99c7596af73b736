//! One row of a file, as a task. Unlike a row from the server, it is refused if a value is unreadable:
//! its author can mend it.

use clawtray_model::{
    Fields, Id, Invalid, Priority, Status, Task,
    fields::*,
    repeat::Rule,
    search::fold,
    task_object::{id_of, normalise},
    validate,
};
use serde_json::Value;

use super::{
    cell,
    columns::*,
    dates::{Dates, instant},
    quoted,
};

/// A shorter id, such as a row number, means something only inside its own file.
const UNIQUE_ID_LENGTH: usize = 10;

pub struct Row {
    pub line: u32,
    /// Its id is the one that it has in the store.
    pub task: Task,
    /// The id by which other rows link to it. Nil if it has none.
    pub linked_as: Id,
    pub project_name: Option<String>,
    /// The keys that the file has for it, with a value or without.
    keys: Vec<&'static str>,
    /// Whether `task.updated_at` is sure to be right, since it named its zone.
    pub is_dated: bool,
}

impl Row {
    pub fn read(line: u32, mut cells: Vec<(Named, Value)>, dates: &mut Dates) -> Result<Self, Invalid> {
        cells.sort_by_key(|(named, _)| named.rank);
        let text =
            |key| cells.iter().find(|(named, _)| named.column.key == key).and_then(|cell| cell.1.as_str());
        let is_exported = text(ID).is_some_and(|id| id.parse::<Id>().is_ok());
        let is_dated = text(UPDATED).and_then(instant).is_some();

        let (mut fields, mut keys) = (Fields::new(), Vec::with_capacity(cells.len()));
        for (Named { column, .. }, value) in cells {
            keys.push(column.key);
            let is_blank = value.is_null() || value == "" || (value == false && column.holds == Type::Time);
            if !is_blank && !fields.contains_key(column.key) {
                fields.insert(column.key.to_owned(), canonical(column, value, is_exported, dates)?);
            }
        }
        validate::storable(&fields)?;

        let title = fields.get(TITLE).and_then(Value::as_str).unwrap_or_default();
        let given = fields.get(ID).and_then(Value::as_str).filter(|id| !id_of(id).is_nil());
        let id = match given {
            Some(id) if id.len() >= UNIQUE_ID_LENGTH => id_of(id),
            Some(id) => id_of(&format!("{id} {title}")),
            None => id_of(&json(&fields).to_string()),
        };
        let linked_as = given.map(id_of).unwrap_or_default();
        let project_name = read::<String>(&fields, PROJECT_NAME).filter(|name| !name.trim().is_empty());
        let task = normalise(fields, |date| date.parse().ok()).ok_or_else(|| Invalid::Empty(TITLE.into()))?;
        Ok(Self { line, task: Task { id, ..task }, linked_as, project_name, keys, is_dated })
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains(&key)
    }
}

/// `value` as a Task Object would hold it.
fn canonical(column: &Column, value: Value, is_exported: bool, dates: &mut Dates) -> Result<Value, Invalid> {
    let bad = |text: &str, wanted: &str| {
        let name = if column.heading.is_empty() { column.key } else { column.heading };
        Invalid::value(&name.to_lowercase(), format!("{} is not {wanted}", quoted(text)))
    };
    let is_simple = |item: &Value| item.is_string() || item.is_number() || item.is_null();
    let text = match (column.holds, value) {
        (Type::Text, value @ Value::String(_)) | (Type::Object, value @ Value::Object(_)) => {
            return Ok(value);
        }
        (Type::List, Value::Array(items)) if items.iter().all(is_simple) => return Ok(items.into()),
        (_, Value::String(text)) => text,
        (Type::Object, other) => return Ok(other),
        (holds, other @ (Value::Array(_) | Value::Object(_))) => {
            let wanted = if holds == Type::List { "a list of words" } else { "a single value" };
            return Err(bad(&other.to_string(), wanted));
        }
        (_, other) => other.to_string(),
    };
    let word = text.trim();
    let (value, wanted) = match column.holds {
        Type::Text => return Ok(text.into()),
        Type::List => return Ok(cell::split(word)),
        Type::Repeat => return Ok(Rule::parse(word).map_or_else(|| text.as_str().into(), json)),
        Type::Status => (status(word, is_exported).map(json), "a known status, such as backlog or completed"),
        Type::Priority => (priority(word).map(json), "low, medium, high or critical"),
        Type::Date => (dates.date(word, is_exported).map(json), "a date, such as 2027-01-15"),
        Type::Time => (dates.time(word).map(json), "a time, such as 2027-01-15T09:30:00Z"),
        Type::Number => (number(word).map(json), "a plain number, such as 1.5"),
        Type::Flag => (flag(word).map(json), "yes or no"),
        Type::Object => (serde_json::from_str(word).ok().map(Value::Object), "a JSON object"),
    };
    value.ok_or_else(|| bad(word, wanted))
}

/// A server refuses a status that it lacks, so an unknown one is kept only if a server wrote it.
fn status(word: &str, is_exported: bool) -> Option<Status> {
    let name = fold(word).trim_end_matches('.').replace([' ', '-'], "_");
    let usual = match name.as_str() {
        _ if is_exported && name == word => return Some(name.into()),
        "todo" | "to_do" | "open" | "new" | "not_started" | "pending" => Status::Backlog,
        "doing" | "started" | "inprogress" => Status::InProgress,
        "waiting" | "on_hold" => Status::Blocked,
        "in_review" => Status::Review,
        "done" | "complete" | "closed" | "finished" => Status::Completed,
        _ => name.into(),
    };
    if validate::is_known(&usual) { Some(usual) } else { is_exported.then(|| word.to_owned().into()) }
}

fn priority(word: &str) -> Option<Priority> {
    Priority::parse(word).or_else(|| match word.to_lowercase().as_str() {
        "lowest" => Some(Priority::Low),
        "normal" | "med" | "none" => Some(Priority::Medium),
        "urgent" | "highest" => Some(Priority::Critical),
        _ => None,
    })
}

/// `1,5` has a decimal comma, but `1,500` could be either of two numbers.
fn number(word: &str) -> Option<f64> {
    if word.split_once(',').is_some_and(|(_, after)| after.len() == 3) {
        return None;
    }
    word.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

fn flag(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "x" | "✓" | "done" => Some(true),
        "false" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}
