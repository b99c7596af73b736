//! Import and export.

mod export;
mod import;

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
