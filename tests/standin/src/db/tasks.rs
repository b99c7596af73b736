//! The tasks table, indexed so that a benchmark measures the client and not the stand-in.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound::{Excluded, Unbounded},
    sync::Arc,
};

use jiff::Timestamp;
use uuid::Uuid;

use super::{Stamp, Task};

/// All that a project's counts need to know about a task that is not deleted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    pub status: String,
    pub archived: bool,
    pub due_date: Option<Stamp>,
}

/// Rows are shared with history and backups, so neither copies a task.
#[derive(Clone, Default)]
pub struct Tasks {
    rows: BTreeMap<Uuid, Arc<Task>>,
    by_change: BTreeSet<(Stamp, Uuid)>,
    by_project: BTreeSet<(Uuid, Stamp, Uuid)>,
    child_counts: BTreeMap<Uuid, usize>,
    standings: BTreeMap<Uuid, BTreeMap<Standing, usize>>,
}

impl Tasks {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, id: Uuid) -> Option<&Arc<Task>> {
        self.rows.get(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Task> {
        self.rows.values().map(|task| &**task)
    }

    pub fn changed_after(&self, cursor: Stamp) -> impl Iterator<Item = &Task> {
        self.by_change.range((Excluded((cursor, Uuid::max())), Unbounded)).map(|(_, id)| &*self.rows[id])
    }

    /// Most recently changed last.
    pub fn in_project(&self, project: Uuid) -> impl DoubleEndedIterator<Item = &Task> {
        let first = (project, Stamp(Timestamp::MIN), Uuid::nil());
        let last = (project, Stamp(Timestamp::MAX), Uuid::max());
        self.by_project.range(first..=last).map(|(_, _, id)| &*self.rows[id])
    }

    /// Deleted children count too.
    pub fn child_count(&self, parent: Uuid) -> usize {
        self.child_counts.get(&parent).copied().unwrap_or(0)
    }

    pub fn count(&self, project: Uuid, matches: impl Fn(&Standing) -> bool) -> usize {
        let standings = self.standings.get(&project).into_iter().flatten();
        standings.filter(|(standing, _)| matches(standing)).map(|(_, count)| count).sum()
    }

    /// Ends even where the parents form a cycle.
    pub fn has_ancestor(&self, task: Uuid, ancestor: Uuid) -> bool {
        let parent = |id: &Uuid| self.get(*id)?.parent_task_id;
        let mut seen = BTreeSet::new();
        std::iter::successors(parent(&task), parent)
            .take_while(|id| seen.insert(*id))
            .any(|id| id == ancestor)
    }

    /// Inserts or replaces a row.
    pub fn put(&mut self, task: Task) -> Arc<Task> {
        self.remove(task.id);
        self.by_change.insert((task.updated_at, task.id));
        self.by_project.insert((task.project_id, task.updated_at, task.id));
        self.tally(&task, 1);
        let task = Arc::new(task);
        self.rows.insert(task.id, task.clone());
        task
    }

    pub fn remove(&mut self, id: Uuid) {
        if let Some(task) = self.rows.remove(&id) {
            self.by_change.remove(&(task.updated_at, id));
            self.by_project.remove(&(task.project_id, task.updated_at, id));
            self.tally(&task, -1);
        }
    }

    fn tally(&mut self, task: &Task, by: isize) {
        let adjust = |count: &mut usize| *count = count.strict_add_signed(by);
        if let Some(parent) = task.parent_task_id {
            adjust(self.child_counts.entry(parent).or_default());
        }
        if task.deleted_at.is_none() {
            let standing = Standing {
                status: task.status.clone(),
                archived: task.archived_at.is_some(),
                due_date: task.due_date,
            };
            let standings = self.standings.entry(task.project_id).or_default();
            adjust(standings.entry(standing).or_default());
        }
    }
}
