//! Undo and redo. Each is a new edit whose author "saw" what the undone edit wrote, so it syncs, and
//! meets an agent's later work, like any other.

use clawtray_model::{
    Fields, Id, Kind, Record, Shelf, Update,
    change::{IMPORTED, describe},
    fields::*,
};
use clawtray_store::Direction;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Engine, Error, Result, work::Work};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum UndoEntry {
    Created(Record),
    /// A saved view, which the server deletes for good.
    Removed(Record),
    Updated {
        id: Id,
        kind: Kind,
        update: Update,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Reverted {
    /// The edit that was undone or redone: `Complete “Plant tulips”`.
    pub summary: String,
    /// Why some of it could not be.
    pub skipped: Option<String>,
}

impl UndoEntry {
    fn reversed(self) -> Self {
        match self {
            Self::Created(record) => Self::Removed(record),
            Self::Removed(record) => Self::Created(record),
            Self::Updated { id, kind, update } => {
                Self::Updated { id, kind, update: Update { before: update.after, after: update.before } }
            }
        }
    }
}

impl Engine {
    /// A mark that differs after any edit, in any process. While it stands, so does what undo would take back.
    pub fn last_edit(&self) -> Result<String> {
        // Some edits queue nothing, and a step's number comes again after an undo.
        self.read(|db| Ok(format!("{}/{}", db.last_seq()?, db.next_step(Direction::Undo)?.unwrap_or(0))))
    }

    /// `None` if there is nothing to undo.
    pub fn undo(&self) -> Result<Option<Reverted>> {
        self.write(|work| work.revert(Direction::Undo))
    }

    pub fn redo(&self) -> Result<Option<Reverted>> {
        self.write(|work| work.revert(Direction::Redo))
    }
}

impl Work<'_> {
    fn revert(&mut self, direction: Direction) -> Result<Option<Reverted>> {
        let mut entries: Vec<UndoEntry> = self.tx.take_step(direction)?;
        let Some(summary) = self.summarise(&entries)? else { return Ok(None) };
        if direction == Direction::Undo {
            entries = entries.into_iter().rev().map(UndoEntry::reversed).collect();
        }
        let mut skipped = None;
        self.tx.in_bulk(|| {
            for entry in entries {
                // Otherwise one step that the world has moved past would block all those beneath it.
                match self.perform(entry) {
                    Err(Error::Store(error)) => return Err(error),
                    Err(refusal) => skipped = Some(refusal.to_string()),
                    Ok(()) => self.undo.clear(),
                }
            }
            Ok(())
        })?;
        Ok(Some(Reverted { summary, skipped }))
    }

    fn summarise(&self, entries: &[UndoEntry]) -> Result<Option<String>> {
        let is_side_effect =
            |entry: &&UndoEntry| matches!(entry, UndoEntry::Updated { update, .. } if update.only_detaches());
        let first = match entries.iter().find(|entry| !is_side_effect(entry)).or(entries.first()) {
            None => return Ok(None),
            Some(UndoEntry::Created(record)) => describe(record.kind(), None, record.name()),
            Some(UndoEntry::Removed(record)) => format!("Delete view “{}”", record.name()),
            Some(UndoEntry::Updated { id, kind, update }) => {
                describe(*kind, Some(update), &self.tx.name_of(*id)?)
            }
        };
        Ok(Some(if entries.len() > 1 { format!("{first} and {} more", entries.len() - 1) } else { first }))
    }

    fn perform(&mut self, entry: UndoEntry) -> Result<()> {
        match entry {
            UndoEntry::Created(record) => self.bring_into_being(record),
            UndoEntry::Removed(record) => self.remove(&record),
            UndoEntry::Updated { id, kind, update } => match self.existing(id, kind)? {
                task @ Record::Task(_) if update.deletes() => self.delete_task(&task, &update.before),
                record => self.update(&record, &update.before, &update.after).map(drop),
            },
        }
    }

    /// Creates `record`, or restores it if it is still there.
    pub(crate) fn bring_into_being(&mut self, record: Record) -> Result<()> {
        match self.tx.visible(record.id())? {
            None => self.create(record),
            Some(kept) => self.update(&kept, &Fields::new(), &one(SHELF, Shelf::Active)).map(drop),
        }
    }

    /// Takes away what was last seen as `made`: without a trace if the server has never heard of it.
    pub(super) fn remove(&mut self, made: &Record) -> Result<()> {
        let current = self.existing(made.id(), made.kind())?;
        let id = current.id();
        // An imported task that turned out to be on the server already is not the import's to take away.
        if let (Some(made), Some(Record::Task(theirs))) = (made.as_task(), self.tx.base(id)?)
            && made.extra.contains_key(IMPORTED)
            && theirs.created_at <= made.created_at
        {
            return Err(Error::Refused("Tasks that the server already had were left as they are.".into()));
        }
        let is_unsent =
            self.tx.base(id)?.is_none() && self.tx.create_of(id)?.is_some_and(|create| create.sent.is_none());
        let is_needed = match made.kind() {
            Kind::Task => !self.tx.subtasks(id)?.is_empty(),
            Kind::Project => self.tx.is_needed(id)?,
            Kind::View => false,
        };
        match made.kind() {
            _ if is_unsent && !is_needed => self.drop_changes(&self.tx.changes_of(id)?),
            Kind::Task => self.delete_task(&current, &made.fields()),
            // The server cannot delete a project.
            Kind::Project => self.update(&current, &Fields::new(), &one(SHELF, Shelf::Archived)).map(drop),
            Kind::View => self.update(&current, &Fields::new(), &one(SHELF, Shelf::Deleted)).map(drop),
        }
    }
}
