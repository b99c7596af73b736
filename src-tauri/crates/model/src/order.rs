//! Replay order: which changes may go now, which must let another go first, and which are held back
//! by one that is stuck.

use std::collections::{HashMap, HashSet};

use crate::{Action, Change, Fields, Id, Record, Update, fields::*};

/// What a change writes and what it relies on.
#[derive(Debug, Clone, PartialEq)]
pub struct Footprint {
    pub seq: i64,
    pub subject: Id,
    creates: bool,
    writes: Vec<String>,
    /// Records that it mentions, which must reach the server first.
    refers_to: Vec<Id>,
    starts: bool,
    relinks: bool,
    /// Whether its outcome depends on how tasks hang together.
    reads_links: bool,
}

impl Footprint {
    /// `dependencies` are the subject's own: starting it needs their earlier changes.
    pub fn of(change: &Change, dependencies: impl IntoIterator<Item = Id>) -> Self {
        let (writes, refers_to) = match &change.action {
            Action::Create(record) => (Vec::new(), mentioned_by(record)),
            Action::Update(update) => {
                let mut refers_to = newly_mentioned(update);
                refers_to.extend(dependencies.into_iter().filter(|_| update.starts()));
                (update.after.keys().cloned().collect(), refers_to)
            }
        };
        let update = change.update();
        Self {
            seq: change.seq,
            subject: change.subject,
            creates: change.is_create(),
            writes,
            refers_to,
            starts: update.is_some_and(Update::starts),
            relinks: update.is_some_and(Update::relinks),
            reads_links: update.is_some_and(|update| update.relinks() || update.deletes() || update.starts()),
        }
    }

    pub fn refers_to(&self) -> &[Id] {
        &self.refers_to
    }
}

fn linked(fields: &Fields) -> impl Iterator<Item = Id> {
    let parent_project =
        read::<Fields>(fields, METADATA).and_then(|map| read(&map, crate::record::PARENT_PROJECT));
    let dependencies: Vec<Id> = read(fields, DEPENDENCIES).unwrap_or_default();
    read(fields, PARENT).into_iter().chain(parent_project).chain(dependencies)
}

fn mentioned_by(record: &Record) -> Vec<Id> {
    let tasks = record.as_task().map(|task| task.parent_task_id.iter().chain(&task.dependency_ids));
    record.project().into_iter().chain(tasks.into_iter().flatten().copied()).collect()
}

fn newly_mentioned(update: &Update) -> Vec<Id> {
    let known: HashSet<Id> = linked(&update.before).collect();
    linked(&update.after).filter(|id| !known.contains(id)).collect()
}

/// The changes that will not go in this pass over the queue.
#[derive(Debug, Default)]
pub struct Held {
    creates: HashSet<Id>,
    fields: HashMap<Id, HashSet<String>>,
}

impl Held {
    pub fn add(&mut self, change: &Footprint) {
        if change.creates {
            self.creates.insert(change.subject);
        }
        self.fields.entry(change.subject).or_default().extend(change.writes.iter().cloned());
    }

    /// Whether `change` depends on one of them.
    pub fn blocks(&self, change: &Footprint) -> bool {
        let same_field = |held: &HashSet<String>| change.writes.iter().any(|field| held.contains(field));
        let has_held_status = |id| self.fields.get(id).is_some_and(|held| held.contains(STATUS));
        self.creates.contains(&change.subject)
            || (change.starts && change.refers_to.iter().any(has_held_status))
            || self.fields.get(&change.subject).is_some_and(same_field)
            || change.refers_to.iter().any(|id| self.creates.contains(id))
    }
}

/// The earlier changes that are in flight or are about to be. Feed it the queue in order of entry.
#[derive(Debug, Default)]
pub struct Ahead {
    subjects: HashSet<Id>,
    relinking: bool,
}

impl Ahead {
    pub fn add(&mut self, change: &Footprint) {
        self.subjects.insert(change.subject);
        self.relinking |= change.relinks;
    }

    /// Whether `change` must let one of them finish first.
    ///
    /// Changes to links go one at a time: sent side by side, two harmless ones could make a cycle.
    pub fn delays(&self, change: &Footprint) -> bool {
        self.subjects.contains(&change.subject)
            || change.refers_to.iter().any(|id| self.subjects.contains(id))
            || (change.reads_links && self.relinking)
    }
}

/// Whether `target` can be reached from `start` by following `next`. Survives cycles.
pub fn reaches<E>(start: Id, target: Id, mut next: impl FnMut(Id) -> Result<Vec<Id>, E>) -> Result<bool, E> {
    let (mut seen, mut stack) = (HashSet::new(), vec![start]);
    while let Some(id) = stack.pop() {
        if id == target {
            return Ok(true);
        }
        if seen.insert(id) {
            stack.extend(next(id)?);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn writing(subject: u128, field: &str) -> Footprint {
        Footprint {
            seq: 0,
            subject: Id::from_u128(subject),
            creates: false,
            writes: vec![field.to_owned()],
            refers_to: Vec::new(),
            starts: false,
            relinks: field == PARENT,
            reads_links: field == PARENT,
        }
    }

    #[test]
    fn order_holds_within_a_task_and_among_links_but_not_between_independent_tasks() {
        let mut ahead = Ahead::default();
        let queue =
            [writing(1, TITLE), writing(2, PARENT), writing(1, DUE), writing(3, PARENT), writing(4, TITLE)];
        let delayed = queue.map(|change| {
            let delayed = ahead.delays(&change);
            ahead.add(&change);
            delayed
        });
        assert_eq!(delayed, [false, false, true, true, false]);
    }

    #[test]
    fn a_stuck_change_holds_back_only_what_depends_on_it() {
        let mut held = Held::default();
        held.add(&writing(1, STATUS));
        held.add(&Footprint { creates: true, ..writing(2, TITLE) });
        let child = Footprint { refers_to: vec![Id::from_u128(2)], ..writing(3, PARENT) };
        let queue = [writing(1, STATUS), writing(1, TITLE), writing(2, DUE), child, writing(4, STATUS)];
        assert_eq!(queue.map(|change| held.blocks(&change)), [true, false, true, true, false]);
    }
}
