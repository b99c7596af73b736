//! Import and export.
//!
//! An import reads the whole file first (`read`), and only then opens its one transaction (`write`).

mod cell;
mod columns;
mod dates;
mod export;
mod import;
mod json;
mod links;
mod projects;
mod read;
mod row;
mod table;
mod unsent;
mod write;

pub use export::ExportFormat;
pub use import::{BadRow, DateOrder, ImportOptions, ImportReport};

use crate::Progress;

/// How many rows pass between reports of progress.
const REPORT_EVERY: usize = 500;

/// Reports that `done` of `total` are done, unless that would be too often.
fn report(progress: &mut impl FnMut(Progress), done: usize, total: usize) {
    if done.is_multiple_of(REPORT_EVERY) || done == total {
        progress(Progress { done: done as u64, total: total as u64 });
    }
}

/// The start of `text`, in quotes, for a message.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}
