//! Reading a file of tasks in.

use std::{fmt, path::Path};

use clawtray_model::{Fields, task_object::normalise};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::report;
use crate::{Engine, Error, Progress, Result};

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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ImportReport {
    pub added: u32,
    pub updated: u32,
    pub unchanged: u32,
    pub skipped: Vec<BadRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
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
    /// One transaction, and one step of undo.
    pub fn import(
        &self,
        path: &Path,
        _options: &ImportOptions,
        mut progress: impl FnMut(Progress),
    ) -> Result<ImportReport> {
        let rows: Vec<Fields> = serde_json::from_str(&std::fs::read_to_string(path)?)
            .map_err(|error| Error::Refused(format!("The file is not a list of tasks: {error}.")))?;
        self.edit(|work| {
            let (mut outcome, total) = (ImportReport::default(), rows.len());
            for (n, row) in rows.into_iter().enumerate() {
                let mut task = normalise(row, |text| clawtray_remote::read_date(text, None))
                    .ok_or_else(|| Error::BadRows(format!("Task {} has no title.", n + 1)))?;
                if work.tx.visible(task.id)?.is_some() {
                    outcome.unchanged += 1;
                } else {
                    task.id = if task.id.is_nil() { self.new_id() } else { task.id };
                    task.project_id = work.inbox()?;
                    work.create(task.into())?;
                    outcome.added += 1;
                }
                report(&mut progress, n + 1, total);
            }
            Ok(outcome)
        })
    }
}
