//! Deciding a change's next request: fold, merge with the server's copy, and mark it as sent.

use clawtray_model::{
    Action, Change, ChangeState, Conflict, Id, Record, Shelf, Side, Strategy, Update,
    clock::{ClockReading, server_time},
    conflict::{Verdict, reconcile},
    fields::*,
    order::{Footprint, reaches},
};
use clawtray_remote::{creatable, is_written_whole, next_write};

use super::request::Request;
use crate::{Error, Result, work::Work};

pub(super) enum Plan {
    /// The change has left the queue.
    Done,
    /// It cannot go in this pass.
    Hold,
    Send(Box<Request>),
}

/// How far the stored copy of the change's record can be trusted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Freshness {
    Stale,
    /// A pull has just shown it.
    Pulled,
    /// It is the server's answer to this change's last request.
    Answered,
}

pub(super) struct Planner {
    pub strategy: Strategy,
    pub clock: ClockReading,
}

impl From<Request> for Plan {
    fn from(request: Request) -> Self {
        Self::Send(Box::new(request))
    }
}

impl Planner {
    pub fn plan(&self, work: &mut Work, mut change: Change, freshness: Freshness) -> Result<Plan> {
        let Some(base) = work.tx.base(change.subject)? else { return plan_create(work, change, freshness) };
        if change.is_create() {
            work.create_has_landed(&mut change)?;
            return self.plan(work, change, freshness);
        }
        if change.sent.is_some() {
            return Ok(Request::Refresh(base).into());
        }
        if !change.is_in_doubt() {
            self.fold(work, &mut change)?;
        }
        let mut update = change.as_update();
        if update.deletes() {
            see_past_stuck_changes(work, &change, &base, &mut update)?;
        }
        let needs_fresh_copy =
            freshness == Freshness::Stale || update.after.keys().any(|field| is_written_whole(field));
        if update.after.is_empty() {
            return work.finish(&change).map(|()| Plan::Done);
        } else if needs_fresh_copy && freshness != Freshness::Answered {
            return Ok(Request::Refresh(base).into());
        }

        let winner =
            self.strategy.winner(server_time(change.entered, change.clock, self.clock), base.updated_at());
        let (wanted, settled) = match reconcile(&update, &base, winner) {
            Verdict::Ask(reason, clashes) => {
                work.set_state(&mut change, ChangeState::Conflict)?;
                work.raise(
                    Conflict { holds: Some(change.seq), ..Conflict::new(&base, reason, clashes, work.now) },
                    Some(&change),
                )?;
                return Ok(Plan::Hold);
            }
            Verdict::Send { update: rebased, settled } => {
                (update, change.may_have_landed) = (rebased, false);
                (update.after.clone(), settled)
            }
            Verdict::SendPart(part) => {
                update.before.extend(part.before);
                update.after.extend(part.after.clone());
                (part.after, None)
            }
        };
        // From here the change starts from the server's values, so a clash is recorded only once.
        let entered = change.clone();
        change.action = Action::Update(update);
        work.tx.save_change(&change)?;
        let has_lost = settled.is_some() && winner == Some(Side::Theirs);
        if let Some((reason, clashes)) = settled {
            work.raise(Conflict::new(&base, reason, clashes, work.now), Some(&entered))?;
        }
        if wanted.is_empty() {
            // An edit that lost is not counted among those sent.
            change.edits = if has_lost { 0 } else { change.edits };
            return work.finish(&change).map(|()| Plan::Done);
        }
        plan_write(work, change, base, &wanted)
    }

    /// Takes the record's next unsent changes into `change`, as far as they fold.
    fn fold(&self, work: &mut Work, change: &mut Change) -> Result<()> {
        let queued = work.tx.changes_of(change.subject)?;
        // Behind a stuck change, the later ones may be held where this one is not.
        let Some((_, later)) = queued.split_first().filter(|(first, _)| first.seq == change.seq) else {
            return Ok(());
        };
        let mut taken = 0;
        for next in later.iter().take_while(|next| next.state == ChangeState::Waiting && next.sent.is_none())
        {
            let (first, second) = (change.as_update(), next.as_update());
            // A change has one time, and `merge` needs each field's.
            let blurs_time = self.strategy == Strategy::Merge && !first.after.keys().eq(second.after.keys());
            let Some(folded) = first.fold(&second).filter(|_| !blurs_time) else { break };
            change.action = Action::Update(folded);
            (change.entered, change.clock, change.edits) =
                (next.entered, next.clock, change.edits + next.edits);
            taken += 1;
        }
        if taken > 0 {
            work.tx.save_change(change)?;
            work.tx.dequeue(&later[..taken])?;
        }
        Ok(())
    }
}

/// A delete notes every value that its author saw. One that came from an earlier change, which is
/// stuck, never reached the server, and its absence there is nobody's work.
fn see_past_stuck_changes(work: &Work, change: &Change, base: &Record, delete: &mut Update) -> Result<()> {
    let (queued, theirs) = (work.tx.changes_of(change.subject)?, base.fields());
    for stuck in queued.iter().rev().filter(|other| other.seq < change.seq).filter_map(Change::update) {
        let mut unsent = stuck.after.clone();
        unsent.retain(|field, value| holds(&delete.before, field, value) && !holds(&theirs, field, value));
        delete.before.extend(pick(&stuck.before, &unsent));
    }
    Ok(())
}

fn plan_create(work: &mut Work, mut change: Change, freshness: Freshness) -> Result<Plan> {
    // An update to a record that the server lacks waits for its create.
    let Action::Create(wanted) = &change.action else { return Ok(Plan::Hold) };
    if change.sent.is_some() && freshness != Freshness::Answered {
        return Ok(Request::Find(wanted.clone()).into());
    }
    if wanted.project().map_or(Ok(false), |project| is_coming(work, project))? {
        return Ok(Plan::Hold);
    }
    let mut record = creatable(wanted);
    // Links that a create cannot make follow as an edit: to a task that is not there yet, or to a
    // parent in another project or in a cycle.
    if let Record::Task(task) = &mut record {
        if let Some(parent) = task.parent_task_id {
            let is_beside =
                work.tx.base(parent)?.is_some_and(|parent| parent.project() == Some(task.project_id));
            task.parent_task_id = (is_beside && !is_in_cycle(work, parent)?).then_some(parent);
        }
        for dependency in task.dependency_ids.clone() {
            if work.tx.base(dependency)?.is_none() {
                task.dependency_ids.remove(&dependency);
            }
        }
    }
    let earlier = change.sent.replace(record.fields());
    work.set_state(&mut change, ChangeState::Sending)?;
    Ok(Request::Create { record, earlier }.into())
}

fn plan_write(work: &mut Work, mut change: Change, current: Record, wanted: &Fields) -> Result<Plan> {
    for &needed in Footprint::of(&change, None).refers_to() {
        if is_coming(work, needed)? {
            return Ok(Plan::Hold);
        }
    }
    let step = next_write(&current, wanted);
    // The server's own check lets real cycles through, and then hangs on them.
    if step.contains_key(PARENT)
        && let Some(parent) = read::<Id>(wanted, PARENT)
        && let Some(why) = parent_fault(work, parent, current.id())?
    {
        return work.give_up(&mut change, why.into()).map(|()| Plan::Hold);
    }
    let mut deleted_subtasks = Vec::new();
    if read(&step, SHELF) == Some(Shelf::Deleted) {
        for subtask in work.tx.subtasks(current.id())? {
            deleted_subtasks.extend(
                work.tx.base(subtask.id)?.filter(|base| base.shelf() == Shelf::Deleted).map(|base| base.id()),
            );
        }
    }
    change.sent = Some(step.clone());
    work.set_state(&mut change, ChangeState::Sending)?;
    Ok(Request::Write { current, step, deleted_subtasks }.into())
}

/// Whether `id` has still to be created on the server.
fn is_coming(work: &Work, id: Id) -> Result<bool> {
    Ok(work.tx.create_of(id)?.is_some() && work.tx.base(id)?.is_none())
}

fn parent_fault(work: &Work, parent: Id, child: Id) -> Result<Option<&'static str>> {
    Ok(if work.tx.base(parent)?.is_none() {
        Some("The parent task is not on the server.")
    } else if reaches(parent, child, |id| parent_on_server(work, id))? {
        Some("On the server, the new parent has become a subtask of this task.")
    } else if is_in_cycle(work, parent)? {
        Some("On the server, the parent task is a subtask of itself. Clear its parent first.")
    } else {
        None
    })
}

fn is_in_cycle(work: &Work, task: Id) -> Result<bool> {
    parent_on_server(work, task)?
        .pop()
        .map_or(Ok(false), |parent| reaches(parent, task, |id| parent_on_server(work, id)))
}

fn parent_on_server(work: &Work, id: Id) -> Result<Vec<Id>, Error> {
    Ok(Vec::from_iter(work.tx.base(id)?.and_then(|record| record.as_task()?.parent_task_id)))
}
