//! Finding the header and the rows in a CSV file.

use std::cmp::Reverse;

use clawtray_model::fields::TITLE;
use csv::{ReaderBuilder, StringRecord};

use super::{
    cell,
    columns::{self, Named, named},
    read::Contents,
};
use crate::{Error, Result};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows, empty ones aside, may hold a title or notes above the header.
const MAX_ABOVE_HEADER: usize = 20;
/// A header is looked for only this far into the file.
const HEADER_BYTES: usize = 64 << 10;

struct Record<'a> {
    offset: usize,
    raw: &'a str,
    cells: StringRecord,
}

struct Header {
    delimiter: u8,
    offset: usize,
    names: StringRecord,
    columns: Vec<Option<Named>>,
}

/// The records that hold anything.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record<'_>> {
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let all = std::iter::from_fn(move || {
        let (start, mut cells) = (reader.position().byte() as usize, StringRecord::new());
        let has_more = reader.read_record(&mut cells).expect("text in memory, in rows of any length");
        let end = reader.position().byte() as usize;
        let raw = text[start..end].trim_start_matches(['\r', '\n']);
        has_more.then_some(Record { offset: end - raw.len(), raw, cells })
    });
    all.filter(|record| record.cells.iter().any(|cell| !cell.trim().is_empty()))
}

/// The first row that names the title and another field, or failing that the widest that names the title.
fn header(text: &str) -> Option<Header> {
    let start = &text[..text.floor_char_boundary(HEADER_BYTES)];
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        records(start, delimiter).take(MAX_ABOVE_HEADER + 1).map(move |Record { offset, cells, .. }| Header {
            delimiter,
            offset,
            columns: cells.iter().map(named).collect(),
            names: cells,
        })
    });
    candidates.filter(|row| row.columns.iter().flatten().any(|named| named.column.key == TITLE)).min_by_key(
        |row| {
            let is_bare = row.columns.iter().flatten().count() == 1;
            (is_bare, Reverse(if is_bare { row.names.len() } else { 0 }), row.offset)
        },
    )
}

pub fn read(text: &str, contents: &mut Contents) -> Result<()> {
    let header = header(text).ok_or_else(|| {
        Error::Refused(
            "The file is neither a JSON list of tasks nor a table with a column called Title.".into(),
        )
    })?;
    // Spaces around a value are padding, except where we wrote them.
    let is_ours = header.names.iter().eq(columns::exported().map(|column| column.heading));
    let rows =
        records(text, header.delimiter).filter(|row| row.offset > header.offset && row.cells != header.names);
    for row in rows {
        let cells = fault(&row, header.names.len()).map_or(Ok(Vec::new()), Err).map(|mut cells| {
            for ((text, column), name) in row.cells.iter().zip(&header.columns).zip(&header.names) {
                let text = cell::restore(if is_ours { text } else { text.trim() });
                match column {
                    Some(column) => cells.push((*column, text.into())),
                    None if text.is_empty() => {}
                    None => contents.leave_unread(row.offset, name),
                }
            }
            cells
        });
        contents.add(row.offset, cells)?;
    }
    Ok(())
}

fn fault(row: &Record, width: usize) -> Option<String> {
    // The reader would take all that follows an open quote as one cell.
    if row.raw.trim_end().contains(['\n', '\r']) && row.raw.matches('"').count() % 2 == 1 {
        return Some("A quote is opened and never closed.".into());
    }
    let count = row.cells.len();
    (count > width).then(|| {
        format!(
            "It has {count} values, and the header has {width}. A value with a separator in it needs quotes."
        )
    })
}
