//! How values are written in a CSV cell, and read back.

use std::borrow::Cow;

use clawtray_model::fields::json;
use serde_json::Value;

const SEPARATORS: [char; 2] = [',', ';'];

/// Looks past apostrophes, so that text which starts with one of its own reads back with it.
fn could_run(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// An apostrophe in front makes a spreadsheet take a formula as text.
pub fn defuse(text: &str) -> Cow<'_, str> {
    if could_run(text) { format!("'{text}").into() } else { text.into() }
}

pub fn restore(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| could_run(text)).unwrap_or(cell)
}

/// `a, b`, or JSON if that would not read back.
pub fn join(items: &[&str]) -> String {
    let plain = items.join(", ");
    if split(&plain) == json(items) { plain } else { json(items).to_string() }
}

pub fn split(text: &str) -> Value {
    match serde_json::from_str::<Vec<String>>(text) {
        Ok(items) => items.into(),
        Err(_) => text.split(SEPARATORS).map(str::trim).filter(|item| !item.is_empty()).collect(),
    }
}
