//! A change, from the edit that makes it to the reply that confirms it.
//!
//! A change is queued as `Waiting`. When its turn comes it is merged with the server's copy and
//! marked `Sending`, together with the values about to go out. What the server is then seen to hold
//! is struck from the change; once nothing is left, it leaves the queue. It may instead stop as
//! `Failed` or in `Conflict`, where it stays until the user decides.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    Fields, Id, Kind, Record, Shelf, Side, Status,
    clock::ClockReading,
    fields::{self, *},
    merge::merge,
};

/// Marks a record that came from a file, until the server has it: a key in a task's `extra`, or in a
/// project's metadata. It is never sent.
pub const IMPORTED: &str = "clawtray_imported";
/// Likewise marks a repeating task's successor, which every device that completes the task makes.
pub(crate) const SUCCESSOR: &str = "clawtray_successor";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// Its place in the order of entry. Kept in a column of its own.
    #[serde(skip)]
    pub seq: i64,
    /// `{milliseconds}-{random}`, as in the web dashboard's queue.
    pub id: String,
    pub kind: Kind,
    /// The task, project or view that it changes.
    pub subject: Id,
    pub action: Action,
    /// By this machine's clock.
    pub entered: Timestamp,
    /// How the server's clock stood at the time, if we had ever seen it.
    pub clock: Option<ClockReading>,
    /// How many edits were folded into it.
    pub edits: u32,
    pub state: ChangeState,
    pub retries: u32,
    /// Values that went out with no clear answer, and so may or may not be on the server.
    pub sent: Option<Fields>,
    /// It went out, and the server's copy has moved since. Some of it may be there, though it is still queued.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_have_landed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Create(Record),
    Update(Update),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// What the author saw in the fields of `after`. A delete holds every field, to notice work done since.
    pub before: Fields,
    pub after: Fields,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeState {
    Waiting,
    Sending,
    BackingOff { until: Timestamp, error: String },
    Failed { error: String },
    Conflict,
}

impl ChangeState {
    /// Whether only the user can move it on.
    pub fn needs_user(&self) -> bool {
        matches!(self, Self::Failed { .. } | Self::Conflict)
    }
}

impl Update {
    /// The update that turns `from` into `to`.
    pub fn between(from: &Fields, to: &Fields) -> Self {
        let after = changed(from, to);
        Self { before: pick(from, &after), after }
    }

    pub fn shelf(&self) -> Option<Shelf> {
        read(&self.after, SHELF)
    }

    pub fn deletes(&self) -> bool {
        self.shelf() == Some(Shelf::Deleted)
    }

    pub fn starts(&self) -> bool {
        read(&self.after, STATUS) == Some(Status::InProgress)
    }

    /// Whether it changes how tasks hang together.
    pub fn relinks(&self) -> bool {
        self.after.contains_key(PARENT) || self.after.contains_key(DEPENDENCIES)
    }

    /// Whether all it does is lift a subtask out of its parent.
    pub fn only_detaches(&self) -> bool {
        self.after.len() == 1 && self.after.get(PARENT).is_some_and(|parent| parent.is_null())
    }

    /// Notes that the server now holds `stored` because of this update, and drops what is thereby done.
    pub fn strike(&mut self, stored: &Fields) {
        self.before.extend(pick(stored, &self.after));
        self.after = changed(&self.before, &self.after);
    }

    /// This update and the next as one, where nothing is lost by it.
    ///
    /// Fields that the server can refuse, or that must keep their place among other tasks' changes,
    /// are not folded with others: a refusal would take the others down with it.
    pub fn fold(&self, next: &Self) -> Option<Self> {
        let both = [self, next];
        let ordered =
            both.iter().any(|update| update.relinks() || update.starts() || update.shelf().is_some());
        let only_status = both.iter().all(|update| update.after.keys().eq([STATUS]));
        let any_status = both.iter().any(|update| update.after.contains_key(STATUS));
        let follows =
            pick(&self.after, &next.after).iter().all(|(name, value)| holds(&next.before, name, value));
        if ordered || (any_status && !only_status) || !follows {
            return None;
        }
        let (mut before, mut after) = (next.before.clone(), self.after.clone());
        before.extend(pick(&self.before, &self.after));
        after.extend(next.after.clone());
        Some(Self { before, after })
    }
}

impl Change {
    pub fn is_create(&self) -> bool {
        matches!(self.action, Action::Create(_))
    }

    /// Whether a later change that takes this one back has to be sent, instead of cancelling it out.
    pub fn is_in_doubt(&self) -> bool {
        self.sent.is_some() || self.may_have_landed
    }

    pub fn update(&self) -> Option<&Update> {
        match &self.action {
            Action::Create(_) => None,
            Action::Update(update) => Some(update),
        }
    }

    /// What the change means for a record that exists. A create whose id is taken becomes an edit:
    /// of what its own earlier request left out or, if another device made the record, of all it fills in.
    /// An imported copy or a successor gives way instead, since the record may have been worked on for any
    /// length of time. Later edits are changes of their own.
    pub fn as_update(&self) -> Update {
        match &self.action {
            Action::Update(update) => update.clone(),
            Action::Create(record) => {
                let is_successor = record.as_task().is_some_and(|task| task.extra.contains_key(SUCCESSOR));
                let mut record = record.clone();
                if take_copy_mark(&mut record) && self.sent.is_none() {
                    // A successor asks only not to have been deleted, which would end the series.
                    let kept = if is_successor { one(SHELF, Shelf::Active) } else { Fields::new() };
                    return Update { before: kept.clone(), after: kept };
                }
                let stored = self.sent.clone().unwrap_or_else(|| record.blank().fields());
                let mut wanted = record.fields();
                wanted.retain(|name, _| !is_fixed(name));
                Update::between(&stored, &wanted)
            }
        }
    }

    /// The record as the user sees it with this change on top.
    pub fn apply(&self, record: Option<Record>) -> Option<Record> {
        let Some(mut record) = record else {
            return match &self.action {
                Action::Create(record) => Some(record.clone()),
                Action::Update(_) => None,
            };
        };
        // A change from a file may name any id.
        if record.kind() != self.kind {
            return Some(record);
        }
        let update = self.as_update();
        let merged = merge(&update.before, &update.after, &record.fields(), Side::Yours).fields;
        record.set(&merged).expect("a merge of checked values has their types");
        record.stamp(&merged, self.entered);
        Some(record)
    }
}

/// Removes the mark of an imported record or a successor, and says whether it had one.
pub fn take_copy_mark(record: &mut Record) -> bool {
    match record {
        Record::Task(task) => task.extra.remove(IMPORTED).or(task.extra.remove(SUCCESSOR)).is_some(),
        Record::Project(project) => project.metadata.remove(IMPORTED).is_some(),
        Record::View(_) => false,
    }
}

/// An update, or with `None` a create, in plain words: `Change the due date of “Plant tulips”`.
pub fn describe(kind: Kind, update: Option<&Update>, name: &str) -> String {
    let noun = kind.noun();
    let Some(update) = update else { return format!("Add {noun} “{name}”") };
    let verb = match (update.shelf(), read(&update.after, STATUS)) {
        (Some(Shelf::Deleted), _) => "Delete".to_owned(),
        (Some(Shelf::Archived), _) => "Archive".to_owned(),
        (Some(Shelf::Active), _) => "Restore".to_owned(),
        (None, Some(Status::Completed)) if update.after.len() == 1 => "Complete".to_owned(),
        _ => format!("Change the {} of", fields::labels(update.after.keys())),
    };
    match kind {
        Kind::Task => format!("{verb} “{name}”"),
        _ => format!("{verb} {noun} “{name}”"),
    }
}

/// Whether a task's field is set for good once the server has the task.
pub fn is_fixed(field: &str) -> bool {
    matches!(field, PROJECT | REPEAT)
}

/// What the user sees: the server's copy with the queue applied.
pub fn visible<'a>(base: Option<Record>, changes: impl IntoIterator<Item = &'a Change>) -> Option<Record> {
    changes.into_iter().fold(base, |record, change| change.apply(record))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(field: &str, before: &str, after: &str) -> Update {
        Update { before: one(field, before), after: one(field, after) }
    }

    #[test]
    fn successive_edits_fold_from_the_first_value_seen_to_the_last_written() {
        assert_eq!(update(TITLE, "a", "b").fold(&update(TITLE, "b", "c")), Some(update(TITLE, "a", "c")));
    }

    #[test]
    fn an_edit_that_started_from_another_value_does_not_fold() {
        assert_eq!(update(TITLE, "a", "b").fold(&update(TITLE, "x", "c")), None);
    }

    #[test]
    fn a_field_that_is_already_confirmed_does_not_change_what_the_next_edit_saw() {
        let mut confirmed = update(TITLE, "a", "b");
        confirmed.strike(&one(TITLE, "b"));
        assert_eq!(confirmed.fold(&update(TITLE, "a", "c")), Some(update(TITLE, "a", "c")));
    }

    #[test]
    fn a_status_folds_only_with_a_status() {
        assert_eq!(update(TITLE, "a", "b").fold(&update(STATUS, "ready", "drafting")), None);
        assert!(update(STATUS, "ready", "review").fold(&update(STATUS, "review", "completed")).is_some());
    }
}
