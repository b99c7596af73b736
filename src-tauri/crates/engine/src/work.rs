//! The one wrapper around every write: it commits, records the undo step and reports what happened.

use std::cell::RefCell;

use clawtray_model::{Action, Change, ChangeState, Conflict, Id, Kind, Record, Status, Timestamp};
use clawtray_store::Tx;

use crate::{
    Engine, Error, Operation, QueueItem, QueueStatus, Result, SyncEvent, edit::UndoEntry, sync::SyncState,
};

/// A bulk edit reports only this many of its changes one by one.
const MAX_EVENTS: usize = 200;

pub(crate) struct Work<'a> {
    pub tx: &'a Tx<'a>,
    pub engine: &'a Engine,
    pub now: Timestamp,
    pub undo: Vec<UndoEntry>,
    /// The last status that was looked for and found. Looking reads every task, too much for each of a bulk edit's.
    pub found_status: RefCell<Option<Status>>,
    events: Vec<SyncEvent>,
}

impl Engine {
    /// A write that is not the user's to undo.
    pub(crate) fn write<T>(&self, write: impl FnOnce(&mut Work) -> Result<T>) -> Result<T> {
        let (result, events) = self.with_store(|store| store.write(|tx| self.reporting(tx, write)))?;
        events.into_iter().for_each(|event| self.emit(event));
        self.signals.changed.notify_one();
        Ok(result)
    }

    /// Work on a database that nobody sees yet, so there is nothing to report.
    pub(crate) fn work_in<T>(&self, tx: &Tx, write: impl FnOnce(&mut Work) -> Result<T>) -> Result<T> {
        Ok(self.reporting(tx, write)?.0)
    }

    fn reporting<T>(
        &self,
        tx: &Tx,
        write: impl FnOnce(&mut Work) -> Result<T>,
    ) -> Result<(T, Vec<SyncEvent>)> {
        let mut work = Work {
            tx,
            engine: self,
            now: self.now(),
            undo: Vec::new(),
            found_status: RefCell::default(),
            events: Vec::new(),
        };
        write(&mut work).map(|result| (result, work.events))
    }

    /// A write that is one step of undo.
    pub(crate) fn edit<T>(&self, edit: impl FnOnce(&mut Work) -> Result<T>) -> Result<T> {
        self.write(|work| {
            let result = edit(work)?;
            if !work.undo.is_empty() {
                work.tx.push_step(&work.undo)?;
            }
            Ok(result)
        })
    }
}

impl Work<'_> {
    /// Emits `event` once the transaction has committed.
    pub fn report(&mut self, event: SyncEvent) {
        if self.events.len() < MAX_EVENTS {
            self.events.push(event);
        }
    }

    pub fn report_change(&mut self, change: &Change, status: QueueStatus) {
        self.report(SyncEvent::QueueUpdate {
            operation: Operation::of(change),
            task_id: change.subject,
            status,
        });
    }

    /// The visible record, which may have been given another id since the caller saw it.
    pub fn existing(&self, id: Id, kind: Kind) -> Result<Record> {
        let record = self.tx.visible(self.tx.resolve(id)?)?.filter(|record| record.kind() == kind);
        record.ok_or_else(|| Error::NotFound(format!("{} with the id {id}", kind.noun())))
    }

    pub fn enqueue(&mut self, record: &Record, action: Action, state: ChangeState) -> Result<Change> {
        let mut change = Change {
            seq: 0,
            id: format!("{}-{}", self.now.as_millisecond(), &self.engine.new_id().simple().to_string()[..9]),
            kind: record.kind(),
            subject: record.id(),
            action,
            entered: self.now,
            clock: self.tx.document::<SyncState>()?.clock,
            edits: 1,
            state,
            retries: 0,
            sent: None,
            may_have_landed: false,
        };
        self.tx.enqueue(&mut change)?;
        self.report_change(&change, QueueStatus::of(&change.state));
        Ok(change)
    }

    pub fn set_state(&mut self, change: &mut Change, state: ChangeState) -> Result<()> {
        change.state = state;
        self.tx.save_change(change)?;
        self.report_change(change, QueueStatus::of(&change.state));
        Ok(())
    }

    /// Stores a new conflict, open or already settled, about `change` if there is one.
    pub fn raise(&mut self, mut conflict: Conflict, change: Option<&Change>) -> Result<()> {
        self.tx.save_conflict(&mut conflict)?;
        let item = change.map(|change| QueueItem::new(change, &conflict.name));
        self.report(SyncEvent::ConflictDetected { item, error: conflict.reason.explain().to_owned() });
        if conflict.holds.is_none() {
            self.report_resolved(conflict.subject)?;
        }
        Ok(())
    }

    pub fn report_resolved(&mut self, subject: Id) -> Result<()> {
        let resolved_data = self.tx.task(subject)?.map(|task| Box::new(task.into()));
        self.report(SyncEvent::ConflictResolved { task_id: subject, resolved_data });
        Ok(())
    }
}
