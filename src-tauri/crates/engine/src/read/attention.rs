//! The top of "Needs you", for the tray. It follows the revision by itself, so that the tray does
//! not have to keep the window's whole index in memory.

use std::collections::HashMap;

use clawtray_model::{
    Id,
    listing::{Facets, Filter, Key, Viewer},
};
use clawtray_store::{Db, Revision};

use crate::{Engine, Result};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Attention {
    pub count: usize,
    /// Ids and titles, the most lately changed first.
    pub top: Vec<(Id, String)>,
}

pub(crate) struct Watchlist {
    revision: Revision,
    viewer: Viewer,
    /// When each task that needs the user was last changed.
    tasks: HashMap<Key, i64>,
}

impl Watchlist {
    fn put(&mut self, key: Key, facets: Option<Facets>) {
        match facets.filter(|facets| facets.passes(Filter::NeedsYou, &self.viewer)) {
            Some(facets) => self.tasks.insert(key, facets.updated_ms),
            None => self.tasks.remove(&key),
        };
    }

    fn current(old: Option<Self>, db: &Db, viewer: Viewer) -> Result<Self> {
        let revision = db.revision()?;
        if let Some(mut list) = old.filter(|old| old.viewer == viewer)
            && let Some(touched) = db.touched_since(list.revision)?
        {
            for key in touched.iter().filter_map(|touched| touched.key) {
                list.put(key, db.facets_at(key)?);
            }
            return Ok(Self { revision, ..list });
        }
        let mut list = Self { revision, viewer, tasks: HashMap::new() };
        db.each_facets(|key, facets| list.put(key, Some(facets)))?;
        Ok(list)
    }
}

impl Engine {
    pub fn attention(&self, limit: usize) -> Result<Attention> {
        self.read_aside(|db| {
            let mut slot = self.watchlist.lock();
            let list = Watchlist::current(slot.take(), db, self.viewer(db)?)?;
            let mut tasks: Vec<_> = list.tasks.iter().map(|(key, changed)| (-changed, *key)).collect();
            let count = tasks.len();
            *slot = Some(list);
            if count > limit {
                tasks.select_nth_unstable(limit);
                tasks.truncate(limit);
            }
            tasks.sort_unstable();
            let top = tasks.into_iter().filter_map(|(_, key)| db.task_at(key).transpose());
            Ok(Attention {
                count,
                top: top.map(|task| task.map(|task| (task.id, task.title))).collect::<Result<_, _>>()?,
            })
        })
    }
}
