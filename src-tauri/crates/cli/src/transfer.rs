//! Import and export.

use std::{io, path::PathBuf};

use clap::ValueEnum;
use clawtray_engine::{DateOrder, Engine, ExportFormat, ImportOptions, ImportReport, Progress, Result};
use indicatif::{ProgressBar, ProgressFinish};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Import {
    /// An export from Clawtray or the web dashboard, any JSON array of tasks, or a spreadsheet's CSV
    file: PathBuf,
    /// Import the good rows even if some are bad
    #[arg(long)]
    skip_bad_rows: bool,
    /// How to read a date such as 01/02/2027, when the file does not show it
    #[arg(long, value_name = "ORDER")]
    date_order: Option<Order>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    /// Day first
    Dmy,
    /// Month first
    Mdy,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Json,
    Csv,
}

pub fn import(
    engine: &Engine,
    out: Output,
    Import { file, skip_bad_rows, date_order }: Import,
) -> Result<()> {
    let date_order = date_order.map(|order| match order {
        Order::Dmy => DateOrder::Dmy,
        Order::Mdy => DateOrder::Mdy,
    });
    let report = engine.import(&file, &ImportOptions { skip_bad_rows, date_order }, progress_bar())?;
    out.print(&report, |ImportReport { added, updated, unchanged, recovered, skipped, warnings }| {
        let counts =
            format!("Added {added}, updated {updated}, unchanged {unchanged}, skipped {}.", skipped.len());
        let counts = match recovered {
            0 => counts,
            _ => format!("Changes that now wait for your review in `clawtray-cli recovered`: {recovered}."),
        };
        let skipped = skipped.iter().map(|row| format!("\nSkipped line {}: {}", row.line, row.message));
        counts + &skipped.chain(warnings.iter().map(|row| format!("\n{row}"))).collect::<String>()
    })
}

pub fn export(engine: &Engine, out: Output, format: Format) -> Result<()> {
    match format {
        Format::Json => engine.export(ExportFormat::Json, io::stdout(), progress_bar()).map(drop),
        // The one JSON value is then the CSV, as a string.
        Format::Csv if out.json => {
            let mut csv = Vec::new();
            engine.export(ExportFormat::Csv, &mut csv, progress_bar())?;
            out.print(&String::from_utf8_lossy(&csv), ToString::to_string)
        }
        Format::Csv => engine.export(ExportFormat::Csv, io::stdout(), progress_bar()).map(drop),
    }
}

/// It draws on standard error if that is a terminal, and goes when dropped.
fn progress_bar() -> impl FnMut(Progress) {
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    move |Progress { done, total }| {
        bar.set_length(total);
        bar.set_position(done);
    }
}
