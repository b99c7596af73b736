//! Reading a file of tasks in.

use std::{fmt, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    read::{Contents, text_of},
    unsent::queue_in,
};
use crate::{Engine, Error, Progress, Result};

/// An error names this many bad rows, and counts the rest.
const MAX_NAMED: usize = 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ImportOptions {
    pub skip_bad_rows: bool,
    /// Needed only when the file's own dates do not show it.
    pub date_order: Option<DateOrder>,
}

/// Whether 01/02/2027 is in February or in January.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct ImportReport {
    pub added: u32,
    pub updated: u32,
    pub unchanged: u32,
    /// Changes from a dump of the web dashboard's queue, which now wait for review.
    pub recovered: u32,
    pub skipped: Vec<BadRow>,
    /// What was left out of rows that were imported: unknown columns, and links that can't be made.
    pub warnings: Vec<BadRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct BadRow {
    /// The line of the file on which it begins, from 1.
    pub line: u32,
    pub message: String,
}

impl fmt::Display for BadRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Line {}: {}", self.line, self.message)
    }
}

impl Engine {
    /// Imports a JSON or CSV file, in one transaction and as one step of undo.
    pub fn import(
        &self,
        path: &Path,
        options: &ImportOptions,
        mut progress: impl FnMut(Progress),
    ) -> Result<ImportReport> {
        let text = text_of(path)?;
        let check = |bad: &[BadRow]| if options.skip_bad_rows { Ok(()) } else { refuse_any(bad) };
        if let Some(items) = queue_in(&text) {
            return self.import_queue(&text, &items, check);
        }
        let contents = Contents::of(&text, options.date_order, self.date_reader()?)?;
        check(&contents.bad)?;

        let mut report =
            ImportReport { warnings: Vec::from_iter(contents.unread_warning()), ..ImportReport::default() };
        let Contents { rows, projects, bad, .. } = contents;
        report.skipped = bad;
        drop(text);
        self.edit(|work| {
            work.tx.in_bulk(|| work.import(rows, &projects, &mut report, &mut progress))?;
            report.skipped.sort_by_key(|row| row.line);
            report.warnings.sort_by_key(|row| row.line);
            check(&report.skipped)
        })?;
        Ok(report)
    }
}

fn refuse_any(bad: &[BadRow]) -> Result<()> {
    let mut lines = match bad.len() {
        0 => return Ok(()),
        1 => vec!["Nothing was imported, because 1 row is bad.".to_owned()],
        count => vec![format!("Nothing was imported, because {count} rows are bad.")],
    };
    lines.extend(bad.iter().take(MAX_NAMED).map(BadRow::to_string));
    lines.extend((bad.len() > MAX_NAMED).then(|| format!("And {} more.", bad.len() - MAX_NAMED)));
    Err(Error::BadRows(lines.join("\n")))
}
