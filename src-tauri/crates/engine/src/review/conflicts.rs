//! Showing conflicts, deciding open ones, and bringing back the value that lost a settled one.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use clawtray_model::{
    Action, ChangeState, Clash, Conflict, Fields, Id, Kind, Reason, Shelf, Side, Timestamp, fields::*,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Engine, Error, Result, read::project_tree, work::Work};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConflictItem {
    pub id: i64,
    pub kind: Kind,
    /// The id of the task, project or view.
    pub subject: Id,
    pub name: String,
    pub reason: Reason,
    /// The reason in plain words.
    pub explanation: String,
    /// A change waits for the user to decide it.
    pub open: bool,
    pub reviewed: bool,
    /// It is settled by one choice, not by one for each field.
    pub all_or_nothing: bool,
    #[ts(as = "String")]
    pub found: Timestamp,
    pub fields: Vec<ClashItem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ClashItem {
    /// `title`, or `metadata.openclaw.preferred_model`.
    pub field: String,
    pub label: String,
    pub before: Value,
    pub yours: Value,
    pub theirs: Value,
    /// Unset while the conflict is open.
    pub kept: Option<Side>,
}

/// Which side to keep: by field, and for all the fields not named. A settled conflict's other fields
/// stay as they were settled, so an empty resolution just marks it as reviewed.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default)]
pub struct Resolution {
    pub all: Option<Side>,
    pub fields: BTreeMap<String, Side>,
}

impl From<Side> for Resolution {
    fn from(side: Side) -> Self {
        Self { all: Some(side), fields: BTreeMap::new() }
    }
}

impl From<Conflict> for ConflictItem {
    fn from(conflict: Conflict) -> Self {
        let field = |Clash { path, before, yours, theirs, kept }| {
            let field = path.join(".");
            ClashItem { label: label(&field).to_owned(), field, before, yours, theirs, kept }
        };
        Self {
            id: conflict.id,
            kind: conflict.kind,
            subject: conflict.subject,
            name: conflict.name,
            reason: conflict.reason,
            explanation: conflict.reason.explain().to_owned(),
            open: conflict.holds.is_some(),
            reviewed: conflict.reviewed,
            all_or_nothing: conflict.reason.is_all_or_nothing(),
            found: conflict.found,
            fields: conflict.clashes.into_iter().map(field).collect(),
        }
    }
}

impl Engine {
    /// Open conflicts, then those not yet reviewed, then the rest; newest first within each.
    pub fn conflicts(&self, limit: u32) -> Result<Vec<ConflictItem>> {
        self.read(|db| Ok(db.conflicts(limit)?.into_iter().map(Into::into).collect()))
    }

    /// Decides an open conflict, or changes how a settled one came out. For a vanished task, yours re-creates it.
    pub fn resolve_conflict(&self, id: i64, resolution: &Resolution) -> Result<ConflictItem> {
        let conflict = self.edit(|work| work.resolve(id, resolution))?;
        self.wake();
        Ok(conflict.into())
    }

    /// With a side, decides every open conflict. Without, marks every settled one as reviewed. Says how many.
    pub fn resolve_all(&self, side: Option<Side>) -> Result<usize> {
        let count = self.write(|work| {
            let mut conflicts = work.tx.conflicts(u32::MAX)?;
            conflicts.retain(|conflict| !conflict.reviewed && conflict.holds.is_some() == side.is_some());
            // A project can be given up only once nothing in it waits, and likewise a parent project.
            let depths: HashMap<_, _> =
                project_tree(work.tx)?.into_iter().map(|it| (it.id, Reverse(it.depth))).collect();
            conflicts.sort_by_key(|conflict| depths.get(&conflict.subject).copied());
            let resolution = Resolution { all: side, ..Resolution::default() };
            work.tx.in_bulk(|| {
                conflicts.iter().try_for_each(|conflict| work.resolve(conflict.id, &resolution).map(drop))
            })?;
            Ok(conflicts.len())
        })?;
        self.wake();
        Ok(count)
    }
}

impl Work<'_> {
    fn resolve(&mut self, id: i64, resolution: &Resolution) -> Result<Conflict> {
        let mut conflict = self.tx.conflict(id)?.ok_or_else(|| Error::NotFound(format!("conflict {id}")))?;
        let names: Vec<String> = conflict.clashes.iter().map(|clash| clash.path.join(".")).collect();
        if let Some(unknown) = resolution.fields.keys().find(|field| !names.contains(field)) {
            return Err(Error::Refused(format!(
                "That conflict is about {}, not {unknown}.",
                names.join(", ")
            )));
        }
        let whole = resolution
            .all
            .or(resolution.fields.values().next().copied())
            .filter(|_| conflict.reason.is_all_or_nothing());
        let mut changed = Vec::new();
        for (clash, name) in conflict.clashes.iter_mut().zip(&names) {
            let side = whole.or(resolution.fields.get(name).copied()).or(resolution.all).or(clash.kept);
            let side = side.ok_or_else(|| Error::Refused(format!("Choose yours or theirs for {name}.")))?;
            if clash.kept.replace(side) != Some(side) {
                changed.push((clash.clone(), side));
            }
        }
        let held = conflict.holds.take();
        conflict.reviewed = true;
        self.tx.save_conflict(&mut conflict)?;
        match held {
            _ if changed.is_empty() => return Ok(conflict),
            Some(seq) => self.release(&conflict, seq, &changed)?,
            None => self.overturn(&conflict, &changed)?,
        }
        self.report_resolved(conflict.subject)?;
        Ok(conflict)
    }

    /// Lets the change that an open conflict held go on, as decided.
    fn release(&mut self, conflict: &Conflict, seq: i64, picks: &[(Clash, Side)]) -> Result<()> {
        let Some(mut change) = self.tx.change(seq)? else { return Ok(()) };
        match (&mut change.action, conflict.reason, picks[0].1) {
            (_, Reason::Vanished | Reason::DeletedThere | Reason::EditedThere, Side::Theirs) => {
                return self.discard(&change);
            }
            (Action::Create(record), ..) => self.recreate_project(record.project())?,
            (Action::Update(update), Reason::DeletedThere, _) => {
                update.before.insert(SHELF.into(), json(Shelf::Deleted));
                update.after.entry(SHELF).or_insert(json(Shelf::Active));
            }
            // Work that is done after this decision is a conflict of its own.
            (Action::Update(update), Reason::EditedThere, _) => {
                update.before = self.tx.base(conflict.subject)?.map(|base| base.fields()).unwrap_or_default()
            }
            // The change now starts from their value, which the user has seen.
            (Action::Update(update), ..) => {
                for (clash, side) in picks {
                    put(&mut update.before, &clash.path, clash.theirs.clone());
                    put(&mut update.after, &clash.path, clash.value(*side).clone());
                }
            }
        }
        self.set_state(&mut change, ChangeState::Waiting)
    }

    /// What is re-created needs its project, which may have vanished with it.
    fn recreate_project(&mut self, project: Option<Id>) -> Result<()> {
        let Some(project) = project else { return Ok(()) };
        let is_gone = self.tx.visible(project)?.is_none();
        let conflicts = self.tx.conflicts_of(project)?;
        match conflicts
            .iter()
            .find(|conflict| conflict.reason == Reason::Vanished && (conflict.holds.is_some() || is_gone))
        {
            Some(conflict) => self.resolve(conflict.id, &Side::Yours.into()).map(drop),
            None => Ok(()),
        }
    }

    /// Brings back values that lost, as a new edit.
    fn overturn(&mut self, conflict: &Conflict, picks: &[(Clash, Side)]) -> Result<()> {
        let side = picks[0].1;
        if let Some(copy) = conflict.copy.as_ref().filter(|_| side == Side::Yours) {
            self.recreate_project(copy.project())?;
            return self.bring_into_being(copy.clone());
        }
        let mut record = self.existing(conflict.subject, conflict.kind)?;
        // The user has seen the values that had won. Any that came later will clash with this edit.
        let (mut seen, mut set) = (record.fields(), record.fields());
        for (clash, side) in picks {
            put(&mut seen, &clash.path, clash.value(side.other()).clone());
            put(&mut set, &clash.path, clash.value(*side).clone());
        }
        if conflict.reason.is_all_or_nothing() {
            set = if side == Side::Yours { set } else { record.fields() };
            set.insert(SHELF.into(), json(if side == Side::Yours { Shelf::Active } else { Shelf::Deleted }));
        }
        match set.remove(SHELF).filter(|shelf| *shelf != json(record.shelf())) {
            Some(shelf) if shelf == json(Shelf::Deleted) => return self.delete_task(&record, &Fields::new()),
            Some(shelf) => record = self.update(&record, &Fields::new(), &one(SHELF, shelf))?,
            None => {}
        }
        self.update(&record, &pick(&seen, &set), &set).map(drop)
    }
}
