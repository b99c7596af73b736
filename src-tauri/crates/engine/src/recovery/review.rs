//! Recovered changes: listing them, and applying or discarding them at the user's word.

use std::collections::BTreeSet;

use clawtray_model::{
    Action, Change, ChangeState, Id, Record, Update,
    change::describe,
    fields::{label, pick},
    record::INBOX,
};
use clawtray_store::{Db, Origin, Recovered};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{Engine, Error, QueueItem, QueueStatus, Result, account::Account, work::Work};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RecoveredItem {
    #[serde(flatten)]
    pub item: QueueItem,
    pub origin: Origin,
    /// What applying it would change in a record that is here.
    pub effects: Vec<Effect>,
    /// Why applying it would do nothing, or can't be done yet.
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Effect {
    pub field: String,
    pub label: String,
    pub now: Value,
    pub then: Value,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
pub struct Reviewed {
    pub done: u32,
    /// How many changes still wait for review.
    pub left: u32,
}

const ALREADY_HERE: &str = "As things stand, applying it changes nothing.";
const NOT_HERE: &str = "What it changes is not here. Sync, or apply the change that adds it, first.";

pub(super) fn is_local(db: &Db) -> Result<bool> {
    Ok(db.document::<Account>()?.address.is_none())
}

/// A queued change, in the form in which it would wait for review.
pub(super) fn named(db: &Db, change: Change, origin: Origin) -> Recovered {
    // In a damaged file the queue may outlast the records, and a name is not worth a change.
    let record = db.visible(change.subject).ok().flatten().or_else(|| change.apply(None));
    Recovered { name: record.as_ref().map_or("", Record::name).to_owned(), change, origin }
}

/// The queued create that `change` is a later form of. Moving a task that has never been sent, or
/// setting how it repeats, rewrites its create under the same id.
fn earlier_form(db: &Db, change: &Change) -> Result<Option<Change>> {
    let is_earlier = |queued: &Change| queued.id == change.id && queued.edits < change.edits;
    Ok(db
        .create_of(change.subject)?
        .filter(|queued| is_earlier(queued) && queued.sent.is_none() && queued.state != ChangeState::Sending))
}

/// `change` as it would be queued for `current`. Where it does not say what its author saw, that is
/// what the reviewer sees.
fn based_on(mut change: Change, current: &Record) -> Change {
    if let Action::Update(update) = &mut change.action {
        let fields = current.fields();
        let seen = if update.deletes() { fields } else { pick(&fields, &update.after) };
        update.before = seen.into_iter().chain(std::mem::take(&mut update.before)).collect();
    }
    Change { subject: current.id(), ..change }
}

/// A create has none: the record that is here is the newer.
fn effect_on(change: &Change, current: &Record) -> Update {
    let changed =
        change.update().and_then(|_| based_on(change.clone(), current).apply(Some(current.clone())));
    changed.map(|changed| Update::between(&current.fields(), &changed.fields())).unwrap_or_default()
}

fn item(db: &Db, Recovered { change, name, origin }: Recovered) -> Result<RecoveredItem> {
    let current = db.visible(db.resolve(change.subject)?)?;
    let Update { before, after } = match (earlier_form(db, &change)?.map(|it| it.action), &change.action) {
        (Some(Action::Create(old)), Action::Create(new)) => Update::between(&old.fields(), &new.fields()),
        _ => current.as_ref().map(|current| effect_on(&change, current)).unwrap_or_default(),
    };
    let note = match current {
        Some(_) => after.is_empty().then_some(ALREADY_HERE),
        None => (!change.is_create()).then_some(NOT_HERE),
    };
    let effect = |(field, then): (String, Value)| Effect {
        label: label(&field).into(),
        now: before.get(&field).cloned().unwrap_or_default(),
        then,
        field,
    };
    let name = current.as_ref().map_or(&*name, Record::name);
    let mut item = QueueItem::new(&Change { state: ChangeState::Waiting, ..change }, name);
    // The web dashboard queues a whole task to change one field.
    if !after.is_empty() {
        item.summary =
            describe(item.kind, Some(&Update { before: before.clone(), after: after.clone() }), name);
    }
    Ok(RecoveredItem {
        item,
        origin,
        effects: after.into_iter().map(effect).collect(),
        note: note.map(Into::into),
    })
}

impl Engine {
    /// The first `limit` changes that wait for review, oldest first.
    pub fn recovered(&self, limit: u32) -> Result<Vec<RecoveredItem>> {
        self.read(|db| db.recovered("", limit)?.into_iter().map(|recovered| item(db, recovered)).collect())
    }

    /// Queues one recovered change or, with `None`, all that can be.
    pub fn apply_recovered(&self, id: Option<&str>) -> Result<Reviewed> {
        self.review(id, |work, recovered| match work.put_back(recovered)? {
            false if id.is_some() => Err(Error::Refused(NOT_HERE.into())),
            is_back => Ok(is_back),
        })
    }

    pub fn discard_recovered(&self, id: Option<&str>) -> Result<Reviewed> {
        self.review(id, |work, recovered| Ok(work.tx.forget_recovered(&recovered.change.id)?))
    }

    fn review(
        &self,
        id: Option<&str>,
        decide: impl Fn(&mut Work, Recovered) -> Result<bool>,
    ) -> Result<Reviewed> {
        self.write(|work| {
            let mut chosen = work.tx.recovered(id.unwrap_or_default(), u32::MAX)?;
            if let Some(id) = id {
                if chosen.iter().any(|recovered| recovered.change.id == id) {
                    chosen.retain(|recovered| recovered.change.id == id);
                } else if chosen.is_empty() || id.is_empty() {
                    return Err(Error::NotFound(format!("recovered change with the id “{id}”")));
                } else if chosen.len() > 1 {
                    return Err(Error::Refused(format!("Several recovered changes start with “{id}”.")));
                }
            }
            let done = work.tx.in_bulk(|| {
                chosen.into_iter().map(|it| decide(work, it).map(u32::from)).sum::<Result<_>>()
            })?;
            Ok(Reviewed { done, left: work.tx.recovered_count()? })
        })
    }
}

impl Work<'_> {
    /// Has a change wait for review, unless it is in the queue. Says whether it was news.
    pub(crate) fn recover_change(&self, recovered: &Recovered) -> Result<bool> {
        let change = &recovered.change;
        let is_queued = self.tx.changes_of(change.subject)?.iter().any(|queued| queued.id == change.id);
        let is_news = !is_queued || earlier_form(self.tx, change)?.is_some();
        Ok(is_news && self.tx.keep_recovered(recovered)?)
    }

    /// Moves the whole queue to review, and says how many changes that was.
    pub(super) fn withdraw_queue(&mut self, origin: Origin) -> Result<usize> {
        let queued = self.tx.changes_after(0, u32::MAX)?;
        let unsent: Vec<_> = queued.into_iter().map(|change| named(self.tx, change, origin)).collect();
        unsent.iter().try_for_each(|unsent| self.tx.keep_recovered(unsent).map(drop))?;
        let subjects: BTreeSet<_> = unsent.iter().map(|unsent| unsent.change.subject).collect();
        self.tx.in_bulk(|| {
            subjects.into_iter().try_for_each(|id| self.drop_changes(&self.tx.changes_of(id)?))
        })?;
        Ok(unsent.len())
    }

    pub(super) fn put_back_if_local(&mut self, origin: Origin) -> Result<()> {
        if is_local(self.tx)? {
            let mut all = self.tx.recovered("", u32::MAX)?;
            all.retain(|recovered| recovered.origin == origin);
            self.tx
                .in_bulk(|| all.into_iter().try_for_each(|recovered| self.put_back(recovered).map(drop)))?;
        }
        Ok(())
    }

    /// Queues it with what its author saw, so that it meets others' later work as any change does.
    /// Says whether it has left the review.
    fn put_back(&mut self, Recovered { mut change, .. }: Recovered) -> Result<bool> {
        let current = self.tx.visible(self.tx.resolve(change.subject)?)?;
        if current.is_none() && !change.is_create() {
            return Ok(false);
        }
        self.tx.forget_recovered(&change.id)?;
        if let (Some(queued), Action::Create(record)) = (earlier_form(self.tx, &change)?, &mut change.action)
        {
            self.rehouse(record)?;
            self.tx.save_change(&Change { action: change.action, edits: change.edits, ..queued })?;
            return Ok(true);
        }
        if let Some(current) = current {
            if effect_on(&change, &current).after.is_empty() {
                return Ok(true);
            }
            change = based_on(change, &current);
        } else if let Action::Create(record) = &mut change.action {
            self.rehouse(record)?;
            // It may be on the server, and changed since. Marked so, it is looked for and left as found.
            change.sent = (!is_local(self.tx)?).then(|| record.fields());
        }
        (change.state, change.retries) = (ChangeState::Waiting, 0);
        self.tx.enqueue(&mut change)?;
        self.report_change(&change, QueueStatus::Pending);
        Ok(true)
    }

    /// Sees to it that a new task's or view's project is here: brought back with it, or else the Inbox.
    fn rehouse(&mut self, record: &mut Record) -> Result<()> {
        let Some(wanted) = record.project() else { return Ok(()) };
        if let Some(create) = self.tx.recovered_create_of(wanted)?.filter(|_| wanted != INBOX) {
            self.put_back(create)?;
        }
        let mut project: Id = self.tx.resolve(wanted)?;
        if self.tx.visible(project)?.is_none() && !matches!(record, Record::Project(_)) {
            project = self.inbox()?;
        }
        match record {
            Record::Task(task) => task.project_id = project,
            Record::View(view) => view.project_id = project,
            Record::Project(_) => {}
        }
        Ok(())
    }
}
