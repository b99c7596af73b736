//! The window's lists, a page at a time.

use clawtray_model::{
    Date, Id, SavedView, Shelf,
    listing::{Index, Key, Layout, Line, Query, Tally, Viewer},
};
use clawtray_store::{Db, Revision};
use serde::Serialize;
use ts_rs::TS;

use super::{
    ProjectNode, TaskRow,
    project_tree::{project_tree, subtree},
};
use crate::{Engine, Result};

/// Enough for every column of a board, so that scrolling one lays nothing out again.
const KEPT_LAYOUTS: usize = 12;
const MAX_PAGE: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Page {
    pub revision: i64,
    /// How many lines the whole list has.
    pub total: usize,
    /// How many tasks match, those in collapsed groups included.
    pub tasks: usize,
    pub lines: Vec<PageLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PageLine {
    /// `key` is the group's status, priority, project id, owner (empty for nobody), category or due bucket.
    Group {
        key: String,
        tasks: u32,
        collapsed: bool,
    },
    Task {
        task: Box<TaskRow>,
        depth: u32,
        subtasks: u32,
        collapsed: bool,
    },
}

/// What the sidebar shows.
#[derive(Debug, PartialEq, Serialize, TS)]
pub struct Overview {
    #[ts(as = "String")]
    pub today: Date,
    pub counts: Tally,
    pub projects: Vec<ProjectNode>,
    pub views: Vec<SavedView>,
}

/// The index, as of one revision, and what has been worked out from it.
pub(crate) struct Lists {
    index: Index,
    revision: Revision,
    viewer: Viewer,
    projects: Vec<ProjectNode>,
    search: Option<(String, Option<Vec<Key>>)>,
    /// The most lately used first.
    layouts: Vec<(Query, Layout)>,
}

impl Lists {
    fn load(db: &Db, viewer: Viewer) -> Result<Self> {
        let mut index = Index::default();
        db.each_facets(|key, facets| index.put(key, Some(facets)))?;
        Self::over(index, db, viewer)
    }

    fn over(index: Index, db: &Db, viewer: Viewer) -> Result<Self> {
        let (revision, projects) = (db.revision()?, project_tree(db)?);
        Ok(Self { index, revision, viewer, projects, search: None, layouts: Vec::new() })
    }

    fn caught_up(mut self, db: &Db, viewer: Viewer) -> Result<Self> {
        if self.revision == db.revision()? && self.viewer == viewer {
            return Ok(self);
        }
        let Some(touched) = db.touched_since(self.revision)? else { return Self::load(db, viewer) };
        let keys = touched.iter().filter_map(|touched| touched.key);
        self.index.put_all(keys.map(|key| Ok((key, db.facets_at(key)?))).collect::<Result<_>>()?);
        Self::over(self.index, db, viewer)
    }

    /// Brings the layout of `query` to the front of `layouts`.
    fn lay_out(&mut self, db: &Db, query: &Query) -> Result<()> {
        if let Some(kept) = self.layouts.iter().position(|(kept, _)| kept == query) {
            self.layouts[..=kept].rotate_right(1);
            return Ok(());
        }
        let found = match &mut self.search {
            Some((text, found)) if *text == query.search => found,
            other => &mut other.insert((query.search.clone(), db.search(&query.search)?)).1,
        };
        let projects =
            query.project.map(|root| db.resolve(root)).transpose()?.map(|root| subtree(&self.projects, root));
        let selected = self.index.select(query, &self.viewer, projects.as_deref(), found.as_deref());
        let headings: Vec<Id> = self.projects.iter().map(|project| project.id).collect();
        // Lists that are on show together have no task in common, so more lines than tasks are stale ones.
        let mut lines = selected.len();
        self.layouts.truncate(KEPT_LAYOUTS - 1);
        self.layouts.retain(|(_, layout)| {
            lines += layout.tasks;
            lines <= self.index.capacity()
        });
        self.layouts.insert(
            0,
            (query.clone(), Layout::new(&self.index, selected, query, self.viewer.today, &headings)),
        );
        Ok(())
    }
}

impl Engine {
    /// Up to `limit` lines of a list, from `offset`.
    pub fn page(&self, query: &Query, offset: usize, limit: usize) -> Result<Page> {
        self.with_layout(query, |db, lists, layout| {
            let line = |line: &Line| {
                Ok(match *line {
                    Line::Group { ref key, tasks, collapsed } => {
                        Some(PageLine::Group { key: key.to_string(), tasks, collapsed })
                    }
                    Line::Task { key, depth, subtasks, collapsed } => match db.task_at(key)? {
                        Some(task) => Some(PageLine::Task {
                            task: TaskRow::new(db, task)?.into(),
                            depth,
                            subtasks,
                            collapsed,
                        }),
                        None => None,
                    },
                })
            };
            let lines = layout.lines.iter().skip(offset).take(limit.min(MAX_PAGE));
            let lines = lines.filter_map(|shown| line(shown).transpose()).collect::<Result<_>>()?;
            Ok(Page { revision: lists.revision, total: layout.lines.len(), tasks: layout.tasks, lines })
        })
    }

    /// The tasks on `count` lines from `offset`: for selecting more than is on screen.
    pub fn ids_in(&self, query: &Query, offset: usize, count: usize) -> Result<Vec<Id>> {
        self.with_layout(query, |_, lists, layout| {
            let keys = layout.lines.iter().skip(offset).take(count).filter_map(Line::key);
            Ok(keys.map(|key| lists.index.get(key).id).collect())
        })
    }

    /// The line that a task is on, if the list shows it.
    pub fn locate(&self, query: &Query, task: Id) -> Result<Option<usize>> {
        self.with_layout(query, |_, lists, layout| {
            Ok(lists
                .index
                .key_of(task)
                .and_then(|key| layout.lines.iter().position(|line| line.key() == Some(key))))
        })
    }

    pub fn overview(&self) -> Result<Overview> {
        self.with_lists(|db, lists| {
            let mut views = db.views()?;
            views.retain(|view| view.shelf == Shelf::Active);
            let counts = lists.index.tally(&lists.viewer);
            Ok(Overview { today: lists.viewer.today, counts, projects: lists.projects.clone(), views })
        })
    }

    /// Loads the lists ahead of their first use, on a connection that nothing else is waiting for.
    pub fn prepare_lists(&self) -> Result<()> {
        let sort = self.view_state()?.sort;
        self.read_aside(|db| self.on_lists(db, |lists| Ok(lists.index.order(sort).len())).map(drop))
    }

    /// Frees the memory behind the lists, for when no window is open. They load again on next use.
    pub fn release_lists(&self) {
        self.lists.lock().take();
    }

    fn with_layout<T>(
        &self,
        query: &Query,
        read: impl FnOnce(&Db, &Lists, &Layout) -> Result<T>,
    ) -> Result<T> {
        self.with_lists(|db, lists| {
            lists.lay_out(db, query)?;
            read(db, lists, &lists.layouts[0].1)
        })
    }

    fn with_lists<T>(&self, read: impl FnOnce(&Db, &mut Lists) -> Result<T>) -> Result<T> {
        self.read(|db| self.on_lists(db, |lists| read(db, lists)))
    }

    fn on_lists<T>(&self, db: &Db, read: impl FnOnce(&mut Lists) -> Result<T>) -> Result<T> {
        let (mut slot, viewer) = (self.lists.lock(), self.viewer(db)?);
        let lists = match slot.take() {
            Some(lists) => lists.caught_up(db, viewer)?,
            None => Lists::load(db, viewer)?,
        };
        read(slot.insert(lists))
    }
}
