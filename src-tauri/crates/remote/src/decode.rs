//! Records from the server's JSON.

use clawtray_model::{
    Fields, Id, Kind, Project, Record, SavedView, Shelf,
    fields::*,
    task_object::{normalise, object},
};
use serde_json::Value;

use crate::{
    DateLine,
    encode::{NAMESPACE_PREFIX, VIEW_MARKER},
    read_date,
};

/// Stored JSON is read back with a nesting limit of 128, and the store wraps a row in a few more levels.
const MAX_DEPTH: usize = 100;

/// A record on the server.
#[derive(Debug, Clone, PartialEq)]
pub struct Listed {
    pub record: Record,
    /// The id that it had in Clawtray, if it is a project or view made there.
    pub made_as: Option<Id>,
}

/// `None` if `row` is not a record of that kind.
pub(crate) fn record(kind: Kind, row: Value, dates: Option<DateLine>) -> Option<Listed> {
    if clawtray_model::validate::depth(&row) > MAX_DEPTH {
        return None;
    }
    let Value::Object(mut row) = row else { return None };
    let id: Id = read(&row, "id")?;
    let text = |row: &Fields, field| read::<String>(row, field).unwrap_or_default();
    Some(match kind {
        Kind::Task => {
            let task =
                normalise(row, |text| read_date(text, dates)).filter(|task| !task.project_id.is_nil())?;
            Listed { record: task.into(), made_as: None }
        }
        Kind::Project => {
            let made_as = text(&row, "qmd_project_namespace")
                .strip_prefix(NAMESPACE_PREFIX)
                .and_then(|id| id.parse().ok());
            let record = Record::Project(Project {
                id,
                name: read(&row, NAME)?,
                description: text(&row, DESCRIPTION),
                shelf: if text(&row, STATUS) == "archived" { Shelf::Archived } else { Shelf::Active },
                metadata: object(row.remove(METADATA)),
                made_as,
            });
            Listed { record, made_as }
        }
        Kind::View => {
            let mut filters = object(row.remove(FILTERS));
            Listed {
                made_as: filters.remove(VIEW_MARKER).and_then(|id| id.as_str()?.parse().ok()),
                record: Record::View(SavedView {
                    id,
                    project_id: read(&row, PROJECT)?,
                    name: read(&row, NAME)?,
                    filters,
                    sort: read(&row, SORT),
                    created_by: text(&row, "created_by"),
                    shelf: Shelf::Active,
                }),
            }
        }
    })
}
