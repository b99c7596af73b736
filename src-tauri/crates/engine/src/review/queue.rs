//! Listing, retrying and discarding changes.

use clawtray_model::{Change, ChangeState, Fields, Kind, Update};
use clawtray_store::Db;

use super::QueueItem;
use crate::{Engine, Error, Result, SyncEvent, work::Work};

fn items(db: &Db, changes: impl IntoIterator<Item = Change>) -> Result<Vec<QueueItem>> {
    let item = |change: Change| Ok(QueueItem::new(&change, &db.name_of(change.subject)?));
    changes.into_iter().map(item).collect()
}

impl Engine {
    /// The first `limit` changes, in order of entry.
    pub fn queue(&self, limit: u32) -> Result<Vec<QueueItem>> {
        self.read(|db| items(db, db.changes_after(0, limit)?))
    }

    /// The first `limit` changes of the Failed list.
    pub fn failed(&self, limit: u32) -> Result<Vec<QueueItem>> {
        self.read(|db| items(db, db.failed()?.into_iter().take(limit as usize)))
    }

    /// Gives one change, or with `None` every failed or postponed one, a fresh start. Says how many.
    pub fn retry(&self, id: Option<&str>) -> Result<usize> {
        let count = self.write(|work| {
            let changes = match id {
                Some(id) => vec![work.named_change(id)?],
                None => [work.tx.failed()?, work.tx.backing_off()?].concat(),
            };
            changes.iter().try_for_each(|change| work.retry(change.clone()))?;
            Ok(changes.len())
        })?;
        self.wake();
        Ok(count)
    }

    /// Drops a change unsent. Dropping a create drops the later changes to the same record too.
    pub fn discard(&self, id: &str) -> Result<QueueItem> {
        self.write(|work| {
            let change = work.named_change(id)?;
            let item = items(work.tx, [change.clone()])?.remove(0);
            work.discard(&change)?;
            Ok(item)
        })
    }
}

impl Work<'_> {
    fn named_change(&self, id: &str) -> Result<Change> {
        let mut found = if id.is_empty() { Vec::new() } else { self.tx.changes_named(id)? };
        match (found.pop(), found.is_empty()) {
            (Some(change), true) => Ok(change),
            (Some(_), false) => {
                Err(Error::Refused(format!("Several changes have an id that starts with “{id}”.")))
            }
            (None, _) => Err(Error::NotFound(format!("waiting change with the id “{id}”"))),
        }
    }

    fn retry(&mut self, mut change: Change) -> Result<()> {
        match change.state {
            ChangeState::Conflict => {
                return Err(Error::Refused("That change is in a conflict. Resolve it instead.".into()));
            }
            ChangeState::Waiting | ChangeState::Sending => return Ok(()),
            ChangeState::Failed { .. } | ChangeState::BackingOff { .. } => {}
        }
        // Subtasks that someone added since have stopped this delete. Asking again detaches them first.
        let is_last = self.tx.changes_of(change.subject)?.last().is_some_and(|last| last.seq == change.seq);
        if is_last
            && change.update().is_some_and(Update::deletes)
            && !self.tx.subtasks(change.subject)?.is_empty()
        {
            self.drop_changes(std::slice::from_ref(&change))?;
            return self.delete_task(&self.existing(change.subject, Kind::Task)?, &Fields::new());
        }
        change.retries = 0;
        self.set_state(&mut change, ChangeState::Waiting)
    }

    pub(super) fn discard(&mut self, change: &Change) -> Result<()> {
        let takes_record = change.is_create() && self.tx.base(change.subject)?.is_none();
        if takes_record && change.kind == Kind::Project && self.tx.is_needed(change.subject)? {
            return Err(Error::Refused(
                "Unsent tasks or views are in that project. Move or discard them first.".into(),
            ));
        }
        self.drop_changes(&if takes_record {
            self.tx.changes_of(change.subject)?
        } else {
            vec![change.clone()]
        })?;
        if self.tx.queue_length()? == 0 {
            self.report(SyncEvent::QueueCleared);
        }
        Ok(())
    }
}
