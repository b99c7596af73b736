//! What PostgreSQL makes of a JSON value, by type of column.
//!
//! The server validates almost nothing itself: its driver turns each value into text, and the
//! database's complaint becomes the reply. Clients tell a refusal from an outage by these
//! messages, so they are exact. `None` is SQL's null throughout.

use jiff::{
    Timestamp,
    civil::{Date, DateTime},
    tz::TimeZone,
};
use serde_json::Value;
use uuid::Uuid;

use super::Stamp;

type Column<T> = Result<Option<T>, String>;

pub fn text(value: &Value) -> Column<String> {
    let text = match value {
        Value::Null => return Ok(None),
        Value::String(text) => text.clone(),
        Value::Array(items) => array_literal(items)?,
        other => other.to_string(),
    };
    if text.contains('\0') {
        return Err("invalid byte sequence for encoding \"UTF8\": 0x00".into());
    }
    Ok(Some(text))
}

fn array_literal(items: &[Value]) -> Result<String, String> {
    let items = items.iter().map(|item| {
        Ok(match text(item)? {
            None => "NULL".into(),
            Some(nested) if item.is_array() => nested,
            Some(text) => Value::from(text).to_string(),
        })
    });
    let items: Vec<String> = items.collect::<Result<_, String>>()?;
    Ok(format!("{{{}}}", items.join(",")))
}

fn bad_syntax(kind: &str, text: &str) -> String {
    format!("invalid input syntax for type {kind}: \"{text}\"")
}

fn parsed<T>(value: &Value, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Column<T> {
    text(value)?.map(|text| parse(text.trim()).ok_or_else(|| bad_syntax(kind, &text))).transpose()
}

pub fn id(text: &str) -> Result<Uuid, String> {
    text.parse().map_err(|_| bad_syntax("uuid", text))
}

pub fn uuid(value: &Value) -> Column<Uuid> {
    text(value)?.as_deref().map(id).transpose()
}

pub fn integer(value: &Value) -> Column<i32> {
    parsed(value, "integer", |text| text.parse().ok())
}

/// Stays text, with the decimal places it was given.
pub fn numeric(value: &Value) -> Column<String> {
    parsed(value, "numeric", |text| {
        let number: f64 = text.parse().ok()?;
        Some(match text.split_once('.') {
            Some((_, decimals)) if !text.contains(['e', 'E']) => {
                format!("{number:.places$}", places = decimals.len())
            }
            _ => number.to_string().replace("inf", "Infinity"),
        })
    })
}

/// Keeps the date as written and ignores any time after it, which is how an echoed date slips.
pub fn date(value: &Value, zone: &TimeZone) -> Column<Stamp> {
    let Some(text) = text(value)? else {
        return Ok(None);
    };
    let day = text.split(['T', ' ']).next().unwrap_or_default();
    let numbers = day.split('-').map(str::parse::<u16>);
    match day.parse::<Date>() {
        Ok(date) if date.year() > 0 => Ok(Some(Stamp::midnight(date, zone))),
        _ if numbers.filter(Result::is_ok).count() == 3 => {
            Err(format!("date/time field value out of range: \"{text}\""))
        }
        _ => Err(bad_syntax("date", &text)),
    }
}

pub fn instant(value: &Value) -> Column<Stamp> {
    parsed(value, "timestamp with time zone", |text| {
        let in_utc = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
        text.parse::<Timestamp>().ok().or_else(in_utc).map(Stamp)
    })
}

/// Only objects arrive as JSON. A string is parsed as JSON, and an array as its SQL literal,
/// so `[]` becomes `{}` and any other array is refused.
pub fn json(value: &Value) -> Column<Value> {
    if value.is_object() {
        return match holds_nul(value) {
            true => Err("unsupported Unicode escape sequence".into()),
            false => Ok(Some(value.clone())),
        };
    }
    text(value)?
        .map(|text| serde_json::from_str(&text))
        .transpose()
        .map_err(|_| "invalid input syntax for type json".into())
}

fn holds_nul(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\0'),
        Value::Array(items) => items.iter().any(holds_nul),
        Value::Object(fields) => fields.iter().any(|(key, value)| key.contains('\0') || holds_nul(value)),
        _ => false,
    }
}

/// Nulls, duplicates and evenly nested arrays all survive.
pub fn text_array(value: &Value) -> Column<Vec<Value>> {
    let Some(literal) = text(value)? else {
        return Ok(None);
    };
    let width = |item: &Value| item.as_array().map(Vec::len);
    match value {
        _ if literal == "{}" => Ok(Some(Vec::new())),
        Value::Array(items) if items.iter().all(|item| width(item) == width(&items[0])) => items
            .iter()
            .map(|item| match item {
                Value::Array(_) => text_array(item).map(Value::from),
                _ => text(item).map(Value::from),
            })
            .collect::<Result<_, _>>()
            .map(Some),
        _ => Err(format!("malformed array literal: \"{literal}\"")),
    }
}

pub fn not_null<T>(table: &str, name: &str, value: Column<T>) -> Result<T, String> {
    value?.ok_or_else(|| {
        format!("null value in column \"{name}\" of relation \"{table}\" violates not-null constraint")
    })
}

pub fn duplicate(constraint: &str) -> String {
    format!("duplicate key value violates unique constraint \"{constraint}\"")
}

pub fn dangling(table: &str, name: &str) -> String {
    format!("insert or update on table \"{table}\" violates foreign key constraint \"{table}_{name}_fkey\"")
}
