//! `FIELD=VALUE` words, as the command line takes them.

use clawtray_model::{Date, Fields, Invalid, Priority, fields::*};
use serde_json::Value;

use crate::{Engine, Error, Result};

/// Reads `words` into the fields that [`Engine::add_task`] and [`Engine::edit_tasks`] take.
/// Lists are comma-separated, an empty value clears the field, and tasks may be given by id prefix.
pub fn parse_assignments(engine: &Engine, words: &[String]) -> Result<Fields> {
    let assignment = |word: &String| {
        let (name, text) =
            word.split_once('=').ok_or_else(|| Error::Refused(format!("“{word}” is not FIELD=VALUE.")))?;
        Ok((name.to_owned(), parse_value(engine, name, text)?))
    };
    words.iter().map(assignment).collect()
}

fn parse_value(engine: &Engine, name: &str, text: &str) -> Result<Value> {
    let word = text.trim().to_lowercase();
    let list = || text.split(',').map(str::trim).filter(|item| !item.is_empty());
    let bad = |hint: &str| Invalid::value(name, format!("“{text}” is not {hint}"));
    Ok(match name {
        _ if text.is_empty() => Value::Null,
        LABELS => list().collect(),
        DEPENDENCIES => json(list().map(|id| engine.find_task(id)).collect::<Result<Vec<_>>>()?),
        PARENT => json(engine.find_task(text)?),
        START | DUE => json(
            Date::strptime("%Y-%m-%d", &word)
                .ok()
                .filter(|_| word.len() == 10)
                .ok_or_else(|| bad("a date as YYYY-MM-DD"))?,
        ),
        ESTIMATED_EFFORT | ACTUAL_EFFORT => {
            json(word.parse().ok().filter(|effort: &f64| effort.is_finite()).ok_or_else(|| bad("a number"))?)
        }
        PRIORITY => json(Priority::parse(&word).ok_or_else(|| bad("low, medium, high or critical"))?),
        STATUS => word.replace([' ', '-'], "_").into(),
        REPEAT => word.into(),
        "completed" | "archived" | "deleted" => {
            word.parse::<bool>().map_err(|_| bad("true or false"))?.into()
        }
        METADATA => serde_json::from_str::<Fields>(text).map_err(|_| bad("a JSON object"))?.into(),
        _ => text.into(),
    })
}
