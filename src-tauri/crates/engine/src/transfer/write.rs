//! Writing a file's rows to the store.

use std::{
    collections::{HashMap, hash_map::Entry},
    mem::take,
};

use clawtray_model::{
    Fields, Id, Kind, Project, Record, Shelf, Status, Task, Timestamp,
    change::{IMPORTED, is_fixed},
    fields::*,
};

use super::{
    BadRow, ImportReport,
    columns::{CATEGORY, COMPLETED},
    links::untangle,
    projects::Projects,
    report,
    row::Row,
};
use crate::{Error, Progress, Result, work::Work};

/// The rows that will be written.
#[derive(Default)]
struct Batch {
    rows: Vec<Row>,
    is_new: Vec<bool>,
    /// Each task's index in `rows`.
    places: HashMap<Id, usize>,
}

impl Work<'_> {
    pub(super) fn import(
        &mut self,
        rows: Vec<Row>,
        listed: &[Project],
        outcome: &mut ImportReport,
        progress: &mut impl FnMut(Progress),
    ) -> Result<()> {
        let total = rows.len();
        let ids = rows
            .iter()
            .map(|row| (row.linked_as, row.task.id))
            .filter(|(given, _)| !given.is_nil())
            .collect();
        let mut batch = self.choose(rows, outcome)?;
        self.resolve_links(&mut batch, &ids, &mut outcome.warnings)?;
        let order = batch.untangle(&mut outcome.warnings);
        let mut projects = Projects::new(self, listed)?;

        let mut done = total - order.len();
        progress(Progress { done: done as u64, total: total as u64 });
        for at in order {
            let row = &mut batch.rows[at];
            let written = if batch.is_new[at] {
                self.add_row(row, &mut projects).map(|()| &mut outcome.added)
            } else {
                let has_changed = self.update_from(row);
                has_changed.map(|changed| if changed { &mut outcome.updated } else { &mut outcome.unchanged })
            };
            match written {
                Ok(count) => *count += 1,
                Err(Error::Store(error)) => return Err(error.into()),
                Err(refusal) => outcome.skipped.push(BadRow { line: row.line, message: refusal.to_string() }),
            }
            done += 1;
            report(progress, done, total);
        }
        Ok(())
    }

    /// Keeps the rows that are new, or newer than the task here.
    fn choose(&self, mut rows: Vec<Row>, outcome: &mut ImportReport) -> Result<Batch> {
        let (mut batch, mut firsts, mut kept) = (Batch::default(), HashMap::new(), vec![false; rows.len()]);
        for (at, row) in rows.iter().enumerate() {
            let mut refuse = |message| outcome.skipped.push(BadRow { line: row.line, message });
            if let Entry::Occupied(first) = firsts.entry(row.task.id) {
                let first: &&Row = first.get();
                if first.task == row.task {
                    outcome.unchanged += 1;
                } else {
                    refuse(format!("It has the same id as line {}, but other values.", first.line));
                }
                continue;
            }
            firsts.insert(row.task.id, row);
            match self.tx.visible(row.task.id)? {
                Some(Record::Task(here)) if !self.is_newer(row, &here)? => outcome.unchanged += 1,
                Some(other) if other.kind() != Kind::Task => {
                    refuse(format!("Its id is a {}'s.", other.kind().noun()))
                }
                here => {
                    batch.places.insert(row.task.id, batch.is_new.len());
                    batch.is_new.push(here.is_none());
                    kept[at] = true;
                }
            }
        }
        let mut kept = kept.into_iter();
        rows.retain(|_| kept.next() == Some(true));
        Ok(Batch { rows, ..batch })
    }

    /// An edit here is stamped by this machine's clock, which may be behind, so the server's stamp counts too.
    fn is_newer(&self, row: &Row, here: &Task) -> Result<bool> {
        let is_after = |time: Option<Timestamp>| row.task.updated_at > time;
        Ok(row.is_dated
            && is_after(here.updated_at.or(Some(here.created_at)))
            && is_after(self.tx.base(here.id)?.and_then(|base| base.updated_at())))
    }

    /// Turns the file's ids into the store's, and drops links to tasks that are in neither.
    fn resolve_links(
        &self,
        batch: &mut Batch,
        ids: &HashMap<Id, Id>,
        warnings: &mut Vec<BadRow>,
    ) -> Result<()> {
        for Row { task, line, .. } in &mut batch.rows {
            let mut resolve = |link: Id, what: &str| {
                let id = ids.get(&link).copied().unwrap_or(link);
                let exists = batch.places.contains_key(&id) || self.tx.task(id)?.is_some();
                if !exists {
                    let message =
                        format!("Its {what} is neither in the file nor here, so that link was left out.");
                    warnings.push(BadRow { line: *line, message });
                }
                Ok::<_, Error>(exists.then_some(id))
            };
            task.parent_task_id = task.parent_task_id.map_or(Ok(None), |parent| resolve(parent, "parent"))?;
            for dependency in take(&mut task.dependency_ids) {
                task.dependency_ids.extend(resolve(dependency, "dependency")?);
            }
        }
        Ok(())
    }

    fn add_row(&mut self, row: &mut Row, projects: &mut Projects) -> Result<()> {
        let mut task = take(&mut row.task);
        task.project_id = match projects.find(self, task.project_id, row.project_name.as_deref())? {
            Some(project) => project,
            None => match task.parent_task_id.map_or(Ok(None), |parent| self.tx.task(parent))? {
                Some(parent) => parent.project_id,
                None => projects.inbox(self)?,
            },
        };
        if task.created_at == Timestamp::default() {
            task.created_at = task.updated_at.unwrap_or(self.now);
        }
        task.extra = one(IMPORTED, true);
        self.create(task.into())
    }

    /// Changes only what the file has a column for, and says whether anything differed.
    fn update_from(&mut self, row: &Row) -> Result<bool> {
        let (here, entries) = (self.task(row.task.id)?, self.undo.len());
        let mut input = Record::from(row.task.clone()).fields();
        input.retain(|field, _| row.has(field) && !is_fixed(field));
        if row.has(CATEGORY) && !row.has(LABELS) {
            input.extend(one(CATEGORY, row.task.category()));
        }
        if row.has(COMPLETED) && !row.has(STATUS) && here.status != Status::Archived {
            input.extend(one(COMPLETED, row.task.status == Status::Completed));
        }
        let set = self.stored_fields(&here, &input)?;

        // The file knows nothing of edits that still wait here, so only its changes to their starting point count.
        let start = match self.tx.base(here.id)? {
            None => self.tx.create_of(here.id)?.and_then(|create| create.apply(None)),
            base => base,
        };
        let seen = start.as_ref().map(Record::fields).unwrap_or_default();
        let task = self.update(&here.into(), &pick(&seen, &set), &set)?;
        let names_shelf = ["archived", "deleted", "archived_at", "deleted_at"].iter().any(|key| row.has(key));
        match row.task.shelf {
            shelf if !names_shelf || shelf == task.shelf() || read(&seen, SHELF) == Some(shelf) => {}
            Shelf::Deleted => self.delete_task(&task, &Fields::new())?,
            shelf => _ = self.update(&task, &Fields::new(), &one(SHELF, shelf))?,
        }
        Ok(self.undo.len() > entries)
    }
}

impl Batch {
    /// Cuts circles of links, and gives the order to write in: new tasks first, parents before their subtasks.
    fn untangle(&mut self, warnings: &mut Vec<BadRow>) -> Vec<usize> {
        let place = |id: &Id| self.places.get(id).copied();
        let rows = &self.rows;
        let waits = untangle(&Vec::from_iter(0..rows.len()), |at| {
            rows[at].task.dependency_ids.iter().filter_map(place)
        });
        let mut nests = untangle(&waits.order, |at| rows[at].task.parent_task_id.iter().filter_map(place));
        let mut warn = |row: &Row, what| {
            let message = format!("Its {what} would have made a circle, so that link was left out.");
            warnings.push(BadRow { line: row.line, message });
        };
        for (from, to) in waits.cuts {
            let dependency = self.rows[to].task.id;
            self.rows[from].task.dependency_ids.remove(&dependency);
            warn(&self.rows[from], "dependency");
        }
        for (from, _) in nests.cuts {
            self.rows[from].task.parent_task_id = None;
            warn(&self.rows[from], "parent");
        }
        nests.order.sort_by_key(|&at| !self.is_new[at]);
        nests.order
    }
}
