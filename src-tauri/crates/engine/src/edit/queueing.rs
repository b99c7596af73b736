//! Turns an edit of any record into a queued change.

use clawtray_model::{
    Action, Change, ChangeState, Conflict, Fields, Reason, Record, Side, Update,
    change::{is_fixed, take_copy_mark},
    fields::{changed, pick},
    merge::merge,
    validate,
};

use super::UndoEntry;
use crate::{Error, Result, work::Work};

impl Work<'_> {
    /// Queues a new record. It checks what the server could not store, but not the limits on typing.
    pub fn create(&mut self, record: Record) -> Result<()> {
        validate::storable(&record.fields())?;
        if let Some(other) = self.tx.visible(record.id())?.filter(|other| other.kind() != record.kind()) {
            return Err(Error::Refused(format!(
                "The id {} belongs to a {}.",
                other.id(),
                other.kind().noun()
            )));
        }
        self.enqueue(&record, Action::Create(record.clone()), ChangeState::Waiting)?;
        self.undo.push(UndoEntry::Created(record));
        Ok(())
    }

    /// Queues `set`, and gives the record as it now looks. `seen` has the values that the author was
    /// looking at; for a field that it lacks, that is taken to be the value in `current`.
    pub fn update(&mut self, current: &Record, seen: &Fields, set: &Fields) -> Result<Record> {
        let shown = current.fields();
        let before = current.with(seen)?.fields();
        let asked = Update::between(&before, &pick(&current.with(set)?.fields(), set));
        let merged = merge(&asked.before, &asked.after, &shown, Side::Yours);
        let effect = Update::between(&shown, &merged.fields);
        if effect.after.is_empty() {
            return Ok(current.clone());
        }
        let new = current.with(&effect.after)?;
        validate::storable(&effect.after)?;
        self.check(current, &new)?;

        // After a clash the change keeps what its author saw, so that replay finds the conflict.
        let mut update = if merged.clashes.is_empty() { effect.clone() } else { asked };
        if update.deletes() {
            update.before = before;
        }
        self.queue_update(current, &new, update)?;
        self.undo.push(UndoEntry::Updated { id: current.id(), kind: current.kind(), update: effect });
        Ok(self.tx.visible(current.id())?.unwrap_or(new))
    }

    /// Some edits must go into the create itself: those to a field that is fixed once the server has
    /// the task, and those that may mend a create which it refused.
    fn queue_update(&mut self, current: &Record, new: &Record, mut update: Update) -> Result<()> {
        // With no server the queue only grows, so it is read only where a failed change needs mending.
        let has_failed = self.tx.backlog_of(new.id())?.has_failed;
        let queued = if has_failed { self.tx.changes_of(new.id())? } else { Vec::new() };
        let mut fixed = update.after.clone();
        fixed.retain(|field, _| is_fixed(field));
        let is_on_server = self.tx.base(new.id())?.is_some();
        let create = self.tx.create_of(new.id())?.filter(|_| !is_on_server);
        if let Some(field) = fixed.keys().next()
            && create.as_ref().is_none_or(|create| create.sent.is_some())
        {
            return Err(Error::Fixed(field.clone()));
        }
        if let Some(mut create) = create {
            if matches!(create.state, ChangeState::Failed { .. }) {
                if let Some(made) = create.apply(None) {
                    self.keep_clashes(made, queued[1..].iter().filter_map(Change::update).chain([&update]))?;
                }
                self.drop_changes(&queued[1..])?;
                // It now holds the user's edits, which must not give way as a copy does.
                let mut record = new.clone();
                take_copy_mark(&mut record);
                create.action = Action::Create(record);
                create.edits += queued[1..].iter().map(|change| change.edits).sum::<u32>();
                create.retries = 0;
                return self.set_state(&mut create, ChangeState::Waiting);
            }
            if let (Action::Create(record), false) = (&mut create.action, fixed.is_empty()) {
                record.set(&fixed)?;
                create.edits += 1;
                self.tx.save_change(&create)?;
                update.after.retain(|field, _| !is_fixed(field));
            }
        }
        let superseded = self.supersede_failed(queued, &update)?;
        if !superseded.is_empty() {
            // These fields start anew from before the failed change, and take in what its author had seen.
            let replacing = Update::between(&update.before, &pick(&update.after, &superseded));
            self.keep_clashes(current.clone(), [&replacing])?;
            update.after.extend(pick(&new.fields(), &superseded));
            update.before.extend(superseded);
        }
        update.after = changed(&update.before, &update.after);
        if !update.after.is_empty() {
            self.enqueue(new, Action::Update(update), ChangeState::Waiting)?;
        }
        Ok(())
    }

    /// No replay will compare `updates` with `record`. So what one wrote over unseen is kept here.
    fn keep_clashes<'a>(
        &mut self,
        mut record: Record,
        updates: impl IntoIterator<Item = &'a Update>,
    ) -> Result<()> {
        for update in updates {
            let merged = merge(&update.before, &update.after, &record.fields(), Side::Yours);
            record.set(&merged.fields)?;
            if !merged.clashes.is_empty() {
                self.raise(Conflict::new(&record, Reason::BothEdited, merged.clashes, self.now), None)?;
            }
        }
        Ok(())
    }

    /// A new value for a field replaces a failed change to it, instead of waiting behind it.
    /// Gives those fields as they were before the failed changes.
    fn supersede_failed(&mut self, queued: Vec<Change>, update: &Update) -> Result<Fields> {
        let mut superseded = Fields::new();
        for mut change in queued {
            let has_failed = matches!(change.state, ChangeState::Failed { .. });
            let is_in_doubt = change.is_in_doubt();
            let Action::Update(old) = &mut change.action else { continue };
            if has_failed && is_in_doubt && !pick(&old.after, &update.after).is_empty() {
                // The server may have it after all. Another try finds out, and the new value follows.
                change.retries = 0;
                self.set_state(&mut change, ChangeState::Waiting)?;
                continue;
            } else if has_failed {
                for (field, value) in pick(&old.before, &pick(&old.after, &update.after)) {
                    superseded.entry(field).or_insert(value);
                }
            }
            let had = old.after.len();
            old.after.retain(|field, _| !superseded.contains_key(field));
            if old.after.is_empty() {
                self.drop_changes(&[change])?;
            } else if old.after.len() < had && has_failed {
                self.set_state(&mut change, ChangeState::Waiting)?;
            } else if old.after.len() < had {
                self.tx.save_change(&change)?;
            }
        }
        Ok(superseded)
    }

    /// Takes changes to one record out of the queue. A conflict that held one is settled for the server.
    pub fn drop_changes(&mut self, changes: &[Change]) -> Result<()> {
        let Some(first) = changes.first() else { return Ok(()) };
        for conflict in self.tx.conflicts_of(first.subject)? {
            if changes.iter().any(|change| Some(change.seq) == conflict.holds) {
                self.settle_for_server(conflict)?;
            }
        }
        Ok(self.tx.dequeue(changes)?)
    }

    /// Stores an open conflict whose change is no longer queued.
    pub fn settle_for_server(&self, mut conflict: Conflict) -> Result<()> {
        conflict.clashes.iter_mut().for_each(|clash| clash.kept = Some(Side::Theirs));
        (conflict.holds, conflict.reviewed) = (None, true);
        Ok(self.tx.save_conflict(&mut conflict)?)
    }
}
