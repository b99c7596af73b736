//! Printing, for people or for programs.

use std::io::{self, Write};

use clawtray_engine::Result;
use comfy_table::{ColumnConstraint, ContentArrangement, Row, Table, presets};
use jiff::{Timestamp, tz::TimeZone};
use serde::Serialize;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `value` as JSON, or else the text that `text` makes of it.
    pub fn print<T: Serialize>(self, value: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        let text = if self.json {
            serde_json::to_string(value).map_err(io::Error::from)?
        } else {
            plain(&text(value))
        };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

/// `text` with nothing in it that a terminal would act on. Agents write much of what is printed.
pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// A table as wide as the terminal at most. Only the columns from `first_wide` on give way.
pub fn table<const N: usize>(
    header: [&str; N],
    first_wide: usize,
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    if header.iter().any(|name| !name.is_empty()) {
        table.set_header(header);
    }
    table.add_rows(
        rows.into_iter().map(|cells| Row::from(cells.map(|cell| plain(&cell).replace(['\n', '\t'], " ")))),
    );
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if place < first_wide {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt()
}

/// A JSON value as a person would write it.
pub fn value_text(value: &serde_json::Value) -> String {
    use serde_json::Value;
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(value_text).collect::<Vec<_>>().join(", "),
        Value::Object(map) if map.is_empty() => String::new(),
        other => other.to_string(),
    }
}

pub fn local_time(time: Timestamp) -> String {
    TimeZone::system().to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string()
}
