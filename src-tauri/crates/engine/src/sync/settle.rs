//! What a reply means for the change that it answers.

use clawtray_model::{
    Action, Change, ChangeState, Fields, Record, Shelf, Side,
    backoff::{self, MAX_JITTER_MS, MAX_RETRIES},
    fields::*,
    merge::merge,
};
use clawtray_remote::{Failure, Outage};

use super::{
    SyncState,
    request::{Reply, Request},
};
use crate::{QueueItem, QueueStatus, Result, SyncEvent, work::Work};

pub(super) enum Settled {
    /// The change, if it is still queued, can be planned again on the copy that just came.
    Answered,
    /// HTTP 409, with nothing to explain it yet. Merging with the copy that was read back may.
    Contested,
    /// It is backing off, or has failed.
    Stuck,
    Unavailable(Outage),
}

impl Work<'_> {
    /// A 409 counts as a failure only if `was_contested` already.
    pub(super) fn settle(&mut self, reply: Reply, was_contested: bool) -> Result<Settled> {
        let Reply { seq, request, result, read_back, .. } = reply;
        let Some(mut change) = self.tx.change(seq)? else {
            // It was discarded in flight. What the server says is true all the same.
            if let Some(record) = result.ok().or(read_back).flatten() {
                self.absorb(record, &Fields::new())?;
            }
            return Ok(Settled::Answered);
        };
        if change.state == ChangeState::Sending {
            change.state = ChangeState::Waiting;
        }
        let failure = match (result, &request) {
            (Err(failure), _) => failure,
            (Ok(Some(stored)), Request::Create { .. }) => {
                change.sent = Some(stored.fields());
                return self.observe(&mut change, Some(stored)).map(|_| Settled::Answered);
            }
            (Ok(Some(stored)), Request::Write { current, step, .. }) => {
                return self.confirm(change, current, step, stored);
            }
            (Ok(found), _) => return self.observe(&mut change, found).map(|_| Settled::Answered),
        };

        match request {
            Request::Create { earlier, .. } if !failure.may_have_run() => change.sent = earlier,
            Request::Write { .. } if !failure.may_have_run() => change.sent = None,
            Request::Write { .. } if failure.may_still_run() => self.expect_stray(&change)?,
            // If this try has landed, that must not pass for the landing of an earlier one like it.
            Request::Write { .. } if self.repeats_stray(&change)? => self.expect_stray(&change)?,
            _ => {}
        }
        self.tx.save_change(&change)?;
        let was_read_back = read_back.is_some();
        if read_back.map_or(Ok(false), |found| self.observe(&mut change, found))? {
            return Ok(Settled::Answered);
        }
        match failure {
            Failure::Unavailable(outage) => {
                self.report_change(&change, QueueStatus::Pending);
                return Ok(Settled::Unavailable(outage));
            }
            Failure::Conflict(error) if was_read_back && !was_contested => {
                self.report(SyncEvent::ConflictDetected { item: Some(self.item(&change)?), error });
                return Ok(Settled::Contested);
            }
            Failure::Refused(error) | Failure::NotFound(error) => self.give_up(&mut change, error)?,
            _ if change.retries >= MAX_RETRIES => self.give_up(&mut change, failure.to_string())?,
            _ => {
                let jitter = self.engine.new_id().as_fields().0 % MAX_JITTER_MS;
                let until = self.now + backoff::delay(change.retries, jitter);
                change.retries += 1;
                self.stop(&mut change, ChangeState::BackingOff { until, error: failure.to_string() })?;
            }
        }
        Ok(Settled::Stuck)
    }

    /// Checks a successful write against the record that came back.
    fn confirm(
        &mut self,
        mut change: Change,
        sent_over: &Record,
        step: &Fields,
        stored: Record,
    ) -> Result<Settled> {
        let has = stored.fields();
        let missing = changed(&has, &merge(&sent_over.fields(), step, &has, Side::Yours).fields);
        strike(&mut change, &changed(&missing, step), &stored);
        self.tx.save_change(&change)?;
        self.absorb(stored, step)?;
        if missing.is_empty() {
            return Ok(Settled::Answered);
        }
        self.give_up(
            &mut change,
            format!("The server accepted the change, but did not store the {}.", labels(missing.keys())),
        )?;
        Ok(Settled::Stuck)
    }

    /// Takes in what a read found, and says whether it shows that the change has moved on.
    fn observe(&mut self, change: &mut Change, found: Option<Record>) -> Result<bool> {
        self.tx.save_change(change)?;
        let Some(found) = found else {
            self.vanish(change.subject)?;
            if !change.is_create() && self.tx.change(change.seq)?.is_some() {
                change.sent = None;
                self.tx.save_change(change)?;
            }
            return Ok(!change.is_create());
        };
        if change.is_create() {
            if found.id() != change.subject {
                self.tx.rename(change.subject, found.id())?;
            }
            return self.absorb(found, &Fields::new()).map(|_| true);
        }
        self.absorb(found.clone(), &Fields::new())?;
        // A late request that this copy revealed may have altered the change.
        *change = self.tx.change(change.seq)?.unwrap_or(change.clone());
        let sent = change.sent.clone().unwrap_or_default();
        let landed = changed(&changed(&found.fields(), &sent), &sent);
        strike(change, &landed, &found);
        self.tx.save_change(change)?;
        Ok(!landed.is_empty())
    }

    /// Turns a create whose record the server has into an edit of whatever still differs.
    pub(super) fn create_has_landed(&mut self, change: &mut Change) -> Result<()> {
        change.action = Action::Update(change.as_update());
        change.sent = None;
        Ok(self.tx.save_change(change)?)
    }

    /// Takes a change that needs nothing more out of the queue.
    pub(super) fn finish(&mut self, change: &Change) -> Result<()> {
        self.drop_changes(std::slice::from_ref(change))?;
        self.tx.amend(|state: &mut SyncState| state.sent += u64::from(change.edits))?;
        self.report_change(change, QueueStatus::Synced);
        Ok(())
    }

    /// Moves a change to the Failed list.
    pub(super) fn give_up(&mut self, change: &mut Change, error: String) -> Result<()> {
        self.stop(change, ChangeState::Failed { error })
    }

    fn stop(&mut self, change: &mut Change, state: ChangeState) -> Result<()> {
        self.set_state(change, state)?;
        let item = self.item(change)?;
        self.report(SyncEvent::SyncError { error: item.error.clone().unwrap_or_default(), item: Some(item) });
        Ok(())
    }

    fn item(&self, change: &Change) -> Result<QueueItem> {
        Ok(QueueItem::new(change, &self.tx.name_of(change.subject)?))
    }
}

/// Ends the change's request. It strikes `landed` from it, unless that landed on a task that someone had just
/// deleted. The server accepts that, and the edit would be hidden; left in the queue, it becomes a conflict.
fn strike(change: &mut Change, landed: &Fields, stored: &Record) {
    let was_sent = change.sent.take().is_some();
    let Action::Update(update) = &mut change.action else { return };
    if stored.shelf() != Shelf::Deleted || update.deletes() || update.only_detaches() {
        update.strike(landed);
    }
    let has_moved = !changed(&update.before, &pick(&stored.fields(), &update.after)).is_empty();
    change.may_have_landed |= was_sent && has_moved;
}
