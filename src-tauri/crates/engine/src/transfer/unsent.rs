//! What the web dashboard failed to send: a dump of its `syncQueue`, and the tasks in its saved state.
//! Neither is imported outright. Each becomes a change that waits for review.

use clawtray_model::{
    Action, Change, ChangeState, Fields, Id, Kind, Record, Shelf, Timestamp, Update, change::is_fixed,
    fields::*, task_object::id_of,
};
use clawtray_store::{Origin, Recovered};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{BadRow, ImportReport, columns::named, dates::Dates, read::Contents, row::Row};
use crate::{Engine, Operation, Result, sync::date_line};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    id: serde_json::Value,
    operation: Operation,
    task_id: Option<String>,
    data: Option<Fields>,
    timestamp: i64,
}

/// The items, if `text` is a queue and not a list of tasks.
pub fn queue_in(text: &str) -> Option<Vec<&RawValue>> {
    let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
    let first: Fields = serde_json::from_str(items.first()?.get()).ok()?;
    ["operation", "timestamp"].iter().all(|key| first.contains_key(*key)).then_some(items)
}

fn recovered(
    id: String,
    subject: Id,
    action: Action,
    entered: Timestamp,
    name: String,
    origin: Origin,
) -> Recovered {
    let (kind, state) = (Kind::Task, ChangeState::Waiting);
    let change = Change {
        seq: 0,
        id,
        kind,
        subject,
        action,
        entered,
        clock: None,
        edits: 1,
        state,
        retries: 0,
        sent: None,
        may_have_landed: false,
    };
    Recovered { change, name, origin }
}

fn read_item(text: &str, line: u32, dates: &mut Dates) -> Result<Recovered, String> {
    let item: Item =
        serde_json::from_str(text).map_err(|error| format!("It can't be read: {error} of this change."))?;
    let entered = Timestamp::from_millisecond(item.timestamp).map_err(|error| error.to_string())?;
    let mut data = item.data.unwrap_or_default();
    let name = read::<String>(&data, TITLE).or_else(|| read(&data, "text"));
    let target = item.task_id.or_else(|| read(&data, "id")).map(|id| id_of(&id));
    if item.operation != Operation::Create && name.is_none() {
        // The reader of rows wants a title, which an edit need not have.
        data.insert(TITLE.into(), json("-"));
    }
    let cells = data.into_iter().filter_map(|(key, value)| Some((named(&key)?, value))).collect();
    let row = Row::read(line, cells, dates).map_err(|why| why.to_string())?;
    let id = item.id.as_str().map_or_else(|| item.id.to_string(), Into::into);
    let after = match item.operation {
        Operation::Create => {
            let (subject, name) = (row.task.id, row.task.title.clone());
            return Ok(recovered(
                id,
                subject,
                Action::Create(row.task.into()),
                entered,
                name,
                Origin::Import,
            ));
        }
        Operation::Delete => one(SHELF, Shelf::Deleted),
        Operation::Archive => one(SHELF, Shelf::Archived),
        Operation::Restore => one(SHELF, Shelf::Active),
        Operation::Update => {
            let mut fields = Record::from(row.task.clone()).fields();
            fields.retain(|field, _| match field.as_str() {
                TITLE => name.is_some(),
                STATUS => row.has(STATUS) || row.has("completed"),
                LABELS => row.has(LABELS) || row.has("category"),
                field => row.has(field) && !is_fixed(field),
            });
            fields
        }
    };
    let subject = target.ok_or("It names no task.")?;
    let action = Action::Update(Update { before: Fields::new(), after });
    Ok(recovered(id, subject, action, entered, name.unwrap_or_else(|| subject.to_string()), Origin::Import))
}

impl Engine {
    pub(super) fn date_reader(&self) -> Result<impl Fn(Option<super::DateOrder>) -> Dates> {
        let (side, zone) = (self.read(date_line)?, self.zone());
        Ok(move |order| Dates::new(order, side, zone.clone()))
    }

    /// `items` lie within `text`.
    pub(super) fn import_queue(
        &self,
        text: &str,
        items: &[&RawValue],
        check: impl Fn(&[BadRow]) -> Result<()>,
    ) -> Result<ImportReport> {
        let (mut dates, mut report) = (self.date_reader()?(None), ImportReport::default());
        let (mut changes, mut reached, mut line) = (Vec::new(), 0, 1);
        for item in items {
            let offset = item.get().as_ptr().addr() - text.as_ptr().addr();
            line += text[std::mem::replace(&mut reached, offset)..offset].matches('\n').count() as u32;
            match read_item(item.get(), line, &mut dates) {
                Ok(change) => changes.push(change),
                Err(message) => report.skipped.push(BadRow { line, message }),
            }
        }
        check(&report.skipped)?;
        self.write(|work| {
            for change in &changes {
                *if work.recover_change(change)? { &mut report.recovered } else { &mut report.unchanged } +=
                    1;
            }
            Ok(report)
        })
    }

    /// A create for each task in a JSON list that is not here, and the number of bad rows.
    pub(crate) fn creates_in(&self, list: &str, origin: Origin) -> Result<(Vec<Recovered>, u32)> {
        let Contents { rows, bad, .. } = Contents::of(list, None, self.date_reader()?)?;
        let mut creates = Vec::new();
        self.read(|db| {
            for Row { mut task, .. } in rows {
                if task.created_at == Timestamp::default() {
                    task.created_at = self.now();
                }
                if db.visible(task.id)?.is_none() {
                    let (id, subject, name) = (task.id.simple().to_string(), task.id, task.title.clone());
                    creates.push(recovered(
                        id,
                        subject,
                        Action::Create(task.into()),
                        self.now(),
                        name,
                        origin,
                    ));
                }
            }
            Ok((creates, bad.len() as u32))
        })
    }
}
