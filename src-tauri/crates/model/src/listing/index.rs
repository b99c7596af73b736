//! Every task's facets, kept in each sort order that has been asked for.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet},
    hash::Hash,
    sync::Arc,
};

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use ts_rs::TS;

use super::{Facets, Filter, Query, Sort, Viewer};
use crate::{Id, Shelf, Status};

/// A task's row number in the store: small, dense, and what a search returns.
pub type Key = u32;

#[derive(Debug, Default)]
pub struct Index {
    tasks: Vec<Option<Facets>>,
    keys: HashMap<Id, Key>,
    /// Which tasks have a parent. Lists walk the tasks out of memory order, and this fits in the cache.
    has_parent: Vec<bool>,
    orders: HashMap<Sort, Vec<Key>>,
    /// Most tasks have the owner and the labels of others. A copy for each would be a third of the index.
    owners: HashSet<Arc<str>>,
    labels: HashSet<Arc<[Box<str>]>>,
}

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

impl Index {
    /// Adds, replaces or (with `None`) removes one task.
    pub fn put(&mut self, key: Key, facets: Option<Facets>) {
        let slot = key as usize;
        if self.tasks.len() <= slot {
            self.tasks.resize(slot + 1, None);
            self.has_parent.resize(slot + 1, false);
        }
        if self.tasks[slot] == facets {
            return;
        }
        if let Some(old) = &self.tasks[slot] {
            // A task that was removed and made again may already be here under a new key.
            if self.keys.get(&old.id) == Some(&key) {
                self.keys.remove(&old.id);
            }
            for (sort, order) in &mut self.orders {
                order.remove(place(&self.tasks, order, key, *sort));
            }
        }
        self.has_parent[slot] = facets.as_ref().is_some_and(|facets| facets.parent.is_some());
        self.tasks[slot] = facets.map(|facets| Facets {
            owner: facets.owner.map(|owner| shared(&mut self.owners, owner)),
            labels: shared(&mut self.labels, facets.labels),
            ..facets
        });
        if let Some(new) = &self.tasks[slot] {
            self.keys.insert(new.id, key);
            for (sort, order) in &mut self.orders {
                order.insert(place(&self.tasks, order, key, *sort), key);
            }
        }
    }

    /// [`Self::put`] for many. Past a few hundred, sorting afresh is quicker than moving each into place.
    pub fn put_all(&mut self, tasks: Vec<(Key, Option<Facets>)>) {
        if tasks.len() > 500 {
            self.orders.clear();
        }
        tasks.into_iter().for_each(|(key, facets)| self.put(key, facets));
    }

    pub fn key_of(&self, id: Id) -> Option<Key> {
        self.keys.get(&id).copied()
    }

    pub fn get(&self, key: Key) -> &Facets {
        facets(&self.tasks, key)
    }

    pub(super) fn parent_of(&self, key: Key) -> Option<Key> {
        self.has_parent[key as usize].then(|| self.key_of(self.get(key).parent?))?
    }

    /// One more than the highest key.
    pub fn capacity(&self) -> usize {
        self.tasks.len()
    }

    /// The tasks that `query` shows, in its order. `projects` are those that its project covers, and
    /// `found` the tasks that its search found.
    pub fn select(
        &mut self,
        query: &Query,
        viewer: &Viewer,
        projects: Option<&[Id]>,
        found: Option<&[Key]>,
    ) -> Vec<Key> {
        let projects: Option<HashSet<&Id>> = projects.map(HashSet::from_iter);
        let wanted = |task: &Facets| {
            task.passes(query.filter, viewer)
                && query.status.as_ref().is_none_or(|status| *status == task.status)
                && projects.as_ref().is_none_or(|projects| projects.contains(&task.project))
                && query.owner.as_deref().is_none_or(|owner| task.owner.as_deref() == Some(owner))
                && query.category.as_deref().is_none_or(|name| task.has_category(name))
                && (!query.dated || task.start.or(task.due).is_some())
        };
        // Testing tasks in memory order, and only then walking the sort order, spares the cache.
        let test = |slot: &Option<Facets>| slot.as_ref().is_some_and(wanted);
        let shown: Vec<bool> = match found {
            None => self.tasks.iter().map(test).collect(),
            Some(found) => {
                let mut shown = vec![false; self.tasks.len()];
                for slot in found.iter().map(|key| *key as usize).filter(|slot| *slot < self.tasks.len()) {
                    shown[slot] = test(&self.tasks[slot]);
                }
                shown
            }
        };
        self.order(query.sort).iter().copied().filter(|key| shown[*key as usize]).collect()
    }

    /// Every task, in this order. Sorted on first use, and kept sorted from then on.
    pub fn order(&mut self, sort: Sort) -> &[Key] {
        self.orders.entry(sort).or_insert_with(|| {
            let mut order: Vec<Key> =
                (0..self.tasks.len() as Key).filter(|key| self.tasks[*key as usize].is_some()).collect();
            order.sort_unstable_by(|a, b| compare(&self.tasks, *a, *b, sort));
            order
        })
    }

    pub fn tally(&self, viewer: &Viewer) -> Tally {
        let mut filters = [0; Filter::ALL.len()];
        let mut projects = HashMap::<Id, u32>::default();
        let (mut categories, mut owners) = (HashMap::<&str, u32>::default(), HashMap::<&str, u32>::default());
        let mut statuses = BTreeSet::from(Status::STANDARD);
        for task in self.tasks.iter().flatten() {
            for (count, filter) in filters.iter_mut().zip(Filter::ALL) {
                *count += u32::from(task.passes(filter, viewer));
            }
            if task.shelf != Shelf::Active {
                continue;
            }
            let open = u32::from(task.is_open());
            *projects.entry(task.project).or_default() += open;
            for label in
                std::iter::once(task.category()).chain(task.labels.iter().skip(1).map(|label| &**label))
            {
                *categories.entry(label).or_default() += open;
            }
            if let Some(owner) = &task.owner {
                *owners.entry(owner).or_default() += open;
            }
            if matches!(task.status, Status::Other(_)) && !statuses.contains(&task.status) {
                statuses.insert(task.status.clone());
            }
        }
        let owned =
            |counts: HashMap<&str, u32>| counts.into_iter().map(|(name, n)| (name.to_owned(), n)).collect();
        Tally {
            filters: Filter::ALL.into_iter().zip(filters).collect(),
            projects: projects.into_iter().collect(),
            categories: owned(categories),
            owners: owned(owners),
            statuses,
        }
    }
}

fn shared<T: Hash + Eq + ?Sized>(known: &mut HashSet<Arc<T>>, value: Arc<T>) -> Arc<T> {
    known.get(&value).cloned().unwrap_or_else(|| {
        known.insert(value.clone());
        value
    })
}

fn facets(tasks: &[Option<Facets>], key: Key) -> &Facets {
    tasks[key as usize].as_ref().expect("keys come from this index")
}

/// A total order: of two tasks made in one millisecond, the one stored later is the newer.
fn compare(tasks: &[Option<Facets>], a: Key, b: Key, sort: Sort) -> Ordering {
    let by_key = if sort == Sort::Oldest { a.cmp(&b) } else { b.cmp(&a) };
    facets(tasks, a).compare(facets(tasks, b), sort).then(by_key)
}

fn place(tasks: &[Option<Facets>], order: &[Key], key: Key, sort: Sort) -> usize {
    order.partition_point(|other| compare(tasks, *other, key, sort).is_lt())
}
