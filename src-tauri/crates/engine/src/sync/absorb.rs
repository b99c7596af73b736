//! Taking in what the server shows, or fails to show.

use clawtray_model::{
    Action, ChangeState, Conflict, Fields, Id, Kind, Reason, Record, Shelf, Side, Update,
    change::is_fixed,
    conflict::clashes_of,
    fields::{SHELF, changed, one},
    record::INBOX,
};
use clawtray_remote::Listed;
use serde_json::Value;

use crate::{Result, edit::is_named_inbox, work::Work};

impl Work<'_> {
    /// Stores the server's copy of a record, and says whether it is news.
    /// `answered` holds the values that the request it answers has just written.
    pub(super) fn absorb(&mut self, new: Record, answered: &Fields) -> Result<bool> {
        let id = new.id();
        let (old, had_vanished) = match self.tx.base(id)? {
            Some(old) if old == new => return Ok(false),
            Some(old) => (Some(old), false),
            None => (self.take_back_vanished(id)?, true),
        };
        let Some(old) = old else { return Ok(self.tx.set_base(id, Some(new)).map(|()| true)?) };
        self.tx.set_base(id, Some(new.clone()))?;
        // A request that lands moves the time on, so a copy that has gone back owes nothing to one.
        let has_gone_back = new.revised_at() < old.revised_at();
        if !has_gone_back {
            self.catch_stray(&old, &new, answered)?;
        }

        // Another device has made it again, from a copy of its own that may be older than ours.
        let made = |record: &Record| record.as_task().map(|task| task.created_at);
        let was_remade = had_vanished && made(&new) != made(&old);
        if was_remade || has_gone_back {
            let mut lost = Update::between(&new.fields(), &old.fields());
            lost.after.retain(|field, _| !is_fixed(field) && !answered.contains_key(field));
            if !lost.after.is_empty() {
                let clashes = clashes_of(&lost, &new, Some(Side::Theirs));
                self.raise(Conflict::new(&new, Reason::RolledBack, clashes, self.now), None)?;
            }
        }
        Ok(true)
    }

    /// Stores, in turn, those of `copies` that are newer than the base.
    pub(super) fn absorb_newer(&mut self, copies: impl Iterator<Item = Record>) -> Result<()> {
        for copy in copies {
            if self.tx.base(copy.id())?.is_some_and(|base| base.revised_at() < copy.revised_at()) {
                self.absorb(copy, &Fields::new())?;
            }
        }
        Ok(())
    }

    /// Stores a project or view, first matching it with a create of ours if that is what it is.
    pub(super) fn absorb_listed(&mut self, listed: Listed) -> Result<()> {
        let Listed { record, made_as } = listed;
        let id = record.id();
        let joins_inbox =
            is_named_inbox(&record) && self.tx.create_of(INBOX)?.is_some_and(|create| create.sent.is_none());
        let Some(ours) = if joins_inbox { Some(INBOX) } else { made_as }.filter(|ours| *ours != id) else {
            return self.absorb(record, &Fields::new()).map(drop);
        };
        let is_new = self.tx.base(id)?.is_none();
        let twin = self.tx.visible(self.tx.resolve(ours)?)?.filter(|twin| twin.id() != id);
        match self.tx.create_of(ours)? {
            Some(create) => {
                // Another device made it first, and may have renamed it since.
                if create.sent.is_none() {
                    self.finish(&create)?;
                }
                self.tx.rename(ours, id)?;
            }
            None if ours == INBOX && twin.is_none() && is_new => self.tx.rename(ours, id)?,
            None => {}
        }
        self.absorb(record.clone(), &Fields::new())?;
        // The server does not refuse a repeated view, so a create that we had given up on can make a second.
        let made_here = self.tx.resolve(ours)?;
        if record.kind() == Kind::View && is_new && made_here != ours && made_here != id {
            let delete = Update { before: record.fields(), after: one(SHELF, Shelf::Deleted) };
            self.enqueue(&record, Action::Update(delete), ChangeState::Waiting)?;
        }
        Ok(())
    }

    /// Deals with a record that a healthy server no longer has. Unless it was meant to go, it stays
    /// in view, as a create that waits for the user's word.
    pub(super) fn vanish(&mut self, id: Id) -> Result<()> {
        let (Some(base), Some(shown)) = (self.tx.base(id)?, self.tx.visible(id)?) else { return Ok(()) };
        if let Some(mut landed) = self.tx.create_of(id)? {
            self.create_has_landed(&mut landed)?;
        }
        let queued = self.tx.changes_of(id)?;
        // Deleting a view leaves no tombstone, so this is how we learn that someone did.
        let was_meant_to_go = shown.shelf() == Shelf::Deleted || base.kind() == Kind::View;
        let holds_no_work = |update: &Update| update.deletes() || update.only_detaches();
        if was_meant_to_go && queued.iter().all(|change| change.update().is_some_and(holds_no_work)) {
            queued.iter().try_for_each(|change| self.finish(change))?;
        } else {
            let create = self.enqueue(&base, Action::Create(base.clone()), ChangeState::Conflict)?;
            let filled =
                Update { before: base.fields(), after: changed(&base.blank().fields(), &shown.fields()) };
            let mut conflict =
                Conflict::new(&shown, Reason::Vanished, clashes_of(&filled, &base, None), self.now);
            conflict.clashes.iter_mut().for_each(|clash| clash.theirs = Value::Null);
            (conflict.holds, conflict.copy) = (Some(create.seq), Some(shown));
            self.raise(conflict, Some(&create))?;
        }
        Ok(self.tx.set_base(id, None)?)
    }

    /// If `id` had vanished and is back before the user has decided, withdraws the question and
    /// gives the copy that we had.
    fn take_back_vanished(&mut self, id: Id) -> Result<Option<Record>> {
        let Some(create) = self.tx.create_of(id)?.filter(|create| create.state == ChangeState::Conflict)
        else {
            return Ok(None);
        };
        for conflict in self.tx.conflicts_of(id)?.iter().filter(|conflict| conflict.holds == Some(create.seq))
        {
            self.tx.remove_conflict(conflict)?;
        }
        self.tx.dequeue(std::slice::from_ref(&create))?;
        Ok(create.apply(None))
    }
}
