//! Writing every task out.

use std::io::{self, BufWriter, Write};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::report;
use crate::{Engine, Progress, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Json,
    Csv,
}

impl Engine {
    /// Writes every task, archived and deleted ones included, and says how many there were.
    pub fn export(
        &self,
        format: ExportFormat,
        out: impl Write,
        mut progress: impl FnMut(Progress),
    ) -> Result<u32> {
        let mut out = BufWriter::new(out);
        let tasks = self.all_tasks()?;
        match format {
            ExportFormat::Json => serde_json::to_writer(&mut out, &tasks).map_err(io::Error::from)?,
            ExportFormat::Csv => {
                let mut table = csv::Writer::from_writer(&mut out);
                table.write_record(["ID", "Title"]).map_err(io::Error::from)?;
                for task in &tasks {
                    table.write_record([&task.id.to_string(), &task.title]).map_err(io::Error::from)?;
                }
            }
        }
        out.flush()?;
        report(&mut progress, tasks.len(), tasks.len());
        Ok(tasks.len() as u32)
    }
}
