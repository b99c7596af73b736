//! A file, as rows that are ready to be written and rows that are bad.

use std::{
    collections::{BTreeSet, HashMap},
    fs::File,
    io::Read,
    path::Path,
};

use clawtray_model::{Id, Project};
use serde_json::Value;

use super::{BadRow, DateOrder, columns::Named, dates::Dates, json, quoted, row::Row, table};
use crate::{Error, Result};

const MAX_BYTES: u64 = 256 << 20;
const MAX_ROWS: usize = 500_000;
const MAX_UNREAD_NAMED: usize = 10;

pub struct Contents<'a> {
    text: &'a str,
    /// An offset in `text`, and its line.
    reached: (usize, u32),
    dates: Dates,
    ambiguous_line: Option<u32>,
    /// How many rows with no id have had each content.
    twins: HashMap<Id, u32>,
    pub rows: Vec<Row>,
    pub bad: Vec<BadRow>,
    pub projects: Vec<Project>,
    /// The columns that hold something and mean nothing to us, and the line of the first such value.
    unread: (BTreeSet<String>, Option<u32>),
}

pub fn text_of(path: &Path) -> Result<String> {
    let refused =
        |why: &dyn std::fmt::Display| Error::Refused(format!("Can't import {}: {why}.", path.display()));
    let too_large = || refused(&format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20));
    let file = File::open(path).map_err(|error| refused(&error))?;
    if file.metadata()?.len() > MAX_BYTES {
        return Err(too_large());
    }
    // A pipe has no length.
    let mut bytes = Vec::new();
    if file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| refused(&error))? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(refused(&"it is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”")),
    }
}

impl<'a> Contents<'a> {
    /// If some dates are ambiguous and the others show the order, it is all read again in that order.
    pub fn of(
        text: &'a str,
        order: Option<DateOrder>,
        dates: impl Fn(Option<DateOrder>) -> Dates,
    ) -> Result<Self> {
        let mut contents = Self {
            text,
            reached: (0, 1),
            dates: dates(order),
            ambiguous_line: None,
            twins: HashMap::new(),
            rows: Vec::new(),
            bad: Vec::new(),
            projects: Vec::new(),
            unread: Default::default(),
        };
        if json::is_json(text) { json::read(text, &mut contents) } else { table::read(text, &mut contents) }?;
        let Some((line, date)) = contents.ambiguous_line.zip(contents.dates.ambiguous.take()) else {
            return Ok(contents);
        };
        let shown = contents.dates.shown_order().ok_or_else(|| {
            Error::AmbiguousDates(format!(
                "Line {line}: {} could have the day first or the month first. Choose a date order.",
                quoted(&date)
            ))
        })?;
        drop(contents);
        Self::of(text, Some(shown), dates)
    }

    /// Takes the row that begins at `offset`, or the reason why it has no cells.
    pub fn add(&mut self, offset: usize, cells: Result<Vec<(Named, Value)>, String>) -> Result<()> {
        if self.rows.len() + self.bad.len() == MAX_ROWS {
            return Err(Error::Refused(format!("The file has more than the limit of {MAX_ROWS} rows.")));
        }
        let line = self.line_at(offset);
        match cells.and_then(|cells| Row::read(line, cells, &mut self.dates).map_err(|why| why.to_string())) {
            Err(message) => self.bad.push(BadRow { line, message }),
            Ok(mut row) => {
                if row.linked_as.is_nil() {
                    let nth = self.twins.entry(row.task.id).and_modify(|count| *count += 1).or_default();
                    row.task.id = Id::new_v5(&row.task.id, &nth.to_be_bytes());
                }
                self.rows.push(row);
            }
        }
        if self.dates.ambiguous.is_some() {
            self.ambiguous_line.get_or_insert(line);
        }
        Ok(())
    }

    pub fn leave_unread(&mut self, offset: usize, column: &str) {
        let line = self.line_at(offset);
        let (names, first_line) = &mut self.unread;
        first_line.get_or_insert(line);
        if names.len() < MAX_UNREAD_NAMED {
            names.insert(quoted(column));
        }
    }

    pub fn unread_warning(&self) -> Option<BadRow> {
        let (names, line) = &self.unread;
        let names = Vec::from_iter(names.iter().map(String::as_str)).join(", ");
        line.map(|line| BadRow { line, message: format!("No field of a task matches {names}.") })
    }

    /// Offsets come in order, so each byte is counted once.
    fn line_at(&mut self, offset: usize) -> u32 {
        let (bytes, (from, line)) = (self.text.as_bytes(), self.reached);
        let ends_line =
            |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        self.reached = (offset, line + (from..offset).filter(ends_line).count() as u32);
        self.reached.1
    }
}
