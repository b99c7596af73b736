//! Every task's facets, kept in each sort order that has been asked for.

use std::{cell::OnceCell, cmp::Ordering, hash::Hash, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::{Facets, Query, Sort, Tally, Viewer, tally::Counter};
use crate::Id;

/// A task's row number in the store: small, dense, and what a search returns.
pub type Key = u32;

#[derive(Debug, Default)]
pub struct Index {
    tasks: Vec<Option<Facets>>,
    keys: HashMap<Id, Key>,
    /// Each task's parent, if that is here. Lists walk the tasks out of memory order, and this fits in the cache.
    parents: OnceCell<Vec<Option<Key>>>,
    counter: Option<Counter>,
    orders: HashMap<Sort, Vec<Key>>,
    /// Most tasks have the owner and the labels of others. A copy for each would be a third of the index.
    owners: HashSet<Arc<str>>,
    labels: HashSet<Arc<[Box<str>]>>,
}

impl Index {
    /// Adds, replaces or (with `None`) removes one task.
    pub fn put(&mut self, key: Key, facets: Option<Facets>) {
        let slot = key as usize;
        if self.tasks.len() <= slot {
            self.tasks.resize(slot + 1, None);
        }
        if self.tasks[slot] == facets {
            return;
        }
        let links = |facets: &Option<Facets>| facets.as_ref().map(|facets| (facets.id, facets.parent));
        if links(&self.tasks[slot]) != links(&facets) {
            self.parents.take();
        }
        if let Some(counter) = &mut self.counter {
            self.tasks[slot].iter().for_each(|old| counter.count(old, -1));
            facets.iter().for_each(|new| counter.count(new, 1));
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

    /// By key. It may be shorter than [`Self::capacity`], but has every task.
    pub(super) fn parents(&self) -> &[Option<Key>] {
        let parent = |task: &Option<Facets>| self.key_of(task.as_ref()?.parent?);
        self.parents.get_or_init(|| self.tasks.iter().map(parent).collect())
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

    /// Counted on first use, and kept up to date from then on.
    pub fn tally(&mut self, viewer: &Viewer) -> Tally {
        self.counter.take_if(|counter| counter.viewer != *viewer);
        let count = || {
            let mut counter = Counter::new(viewer.clone());
            self.tasks.iter().flatten().for_each(|task| counter.count(task, 1));
            counter
        };
        self.counter.get_or_insert_with(count).tally()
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

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{Shelf, Task, listing::Layout};

    fn change() -> impl Strategy<Value = (Key, Option<Facets>)> {
        let text = || prop::option::of("[ab]");
        let status = prop::sample::select(vec!["ready", "completed", "drafting"]);
        let parts = (prop::option::of(0..6_u128), text(), text(), status, any::<bool>());
        (0..6_u32, prop::option::weighted(0.8, parts)).prop_map(|(key, parts)| {
            let task = parts.map(|(parent, owner, label, status, is_archived)| Task {
                id: Id::from_u128(key.into()),
                parent_task_id: parent.map(Id::from_u128),
                owner,
                labels: Vec::from_iter(label),
                status: status.to_owned().into(),
                shelf: if is_archived { Shelf::Archived } else { Shelf::Active },
                ..Task::default()
            });
            (key, task.as_ref().map(Facets::of))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_index_that_is_kept_up_to_date_shows_what_a_new_one_does(changes in prop::collection::vec(change(), 1..30)) {
            let viewer = Viewer { name: "a".into(), today: date(2027, 1, 1) };
            let query = Query { nested: true, ..Query::default() };
            let shown = |index: &mut Index| {
                let selected = index.select(&query, &viewer, None, None);
                (Layout::new(index, selected, &query, viewer.today, &[]).lines, index.tally(&viewer))
            };
            let mut kept = Index::default();
            for (done, (key, facets)) in changes.iter().enumerate() {
                kept.put(*key, facets.clone());
                let mut new = Index::default();
                new.put_all(changes[..=done].to_vec());
                prop_assert_eq!(shown(&mut kept), shown(&mut new));
            }
        }
    }
}
