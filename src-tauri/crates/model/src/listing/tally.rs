//! The numbers in the sidebar, kept up to date task by task: counting 100,000 afresh takes 9 ms.

use std::{
    borrow::Borrow,
    collections::{BTreeMap, BTreeSet},
    hash::Hash,
};

use foldhash::HashMap;
use serde::Serialize;
use ts_rs::TS;

use super::{Facets, Filter, Viewer};
use crate::{Id, Shelf, Status};

/// The numbers in the sidebar. All but `filters` count open tasks.
#[derive(Debug, Default, PartialEq, Serialize, TS)]
pub struct Tally {
    pub filters: BTreeMap<Filter, u32>,
    pub projects: BTreeMap<Id, u32>,
    pub categories: BTreeMap<String, u32>,
    pub owners: BTreeMap<String, u32>,
    /// The standard statuses and any others in use, in working order.
    pub statuses: BTreeSet<Status>,
}

#[derive(Debug)]
pub(super) struct Counter {
    pub viewer: Viewer,
    filters: [i32; Filter::ALL.len()],
    projects: Counts<Id>,
    categories: Counts<String>,
    owners: Counts<String>,
    statuses: Counts<Status>,
}

/// For each value, how many active tasks have it, and how many of those are open.
#[derive(Debug, Default)]
struct Counts<K>(HashMap<K, (i32, i32)>);

impl<K: Hash + Ord + Clone> Counts<K> {
    fn add<Q: Hash + Eq + ToOwned<Owned = K> + ?Sized>(&mut self, value: &Q, by: (i32, i32))
    where
        K: Borrow<Q>,
    {
        match self.0.get_mut(value) {
            Some((active, open)) => (*active, *open) = (*active + by.0, *open + by.1),
            None => _ = self.0.insert(value.to_owned(), by),
        }
    }

    fn in_use(&self) -> BTreeMap<K, u32> {
        let used = self.0.iter().filter(|(_, (active, _))| *active > 0);
        used.map(|(value, (_, open))| (value.clone(), open.unsigned_abs())).collect()
    }
}

impl Counter {
    pub fn new(viewer: Viewer) -> Self {
        let (projects, categories, owners, statuses) = Default::default();
        Self { viewer, filters: Default::default(), projects, categories, owners, statuses }
    }

    /// `by` is 1 for a task that comes, and -1 for one that goes.
    pub fn count(&mut self, task: &Facets, by: i32) {
        for (count, filter) in self.filters.iter_mut().zip(Filter::ALL) {
            *count += by * i32::from(task.passes(filter, &self.viewer));
        }
        if task.shelf != Shelf::Active {
            return;
        }
        let by = (by, by * i32::from(task.is_open()));
        self.projects.add(&task.project, by);
        self.statuses.add(&task.status, by);
        self.categories.add(task.category(), by);
        task.labels.iter().skip(1).for_each(|label| self.categories.add(&**label, by));
        task.owner.iter().for_each(|owner| self.owners.add(&**owner, by));
    }

    pub fn tally(&self) -> Tally {
        Tally {
            filters: Filter::ALL.into_iter().zip(self.filters.map(i32::unsigned_abs)).collect(),
            projects: self.projects.in_use(),
            categories: self.categories.in_use(),
            owners: self.owners.in_use(),
            statuses: self.statuses.in_use().into_keys().chain(Status::STANDARD).collect(),
        }
    }
}
