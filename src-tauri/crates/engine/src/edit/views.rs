//! Saved views. On the server each belongs to a project.

use clawtray_model::{Fields, Id, Kind, Record, SavedView, Shelf, fields::*};
use serde::Deserialize;
use ts_rs::TS;

use super::UndoEntry;
use crate::{Engine, Result, Settings, ViewState, work::Work};

/// Marks a view that is filed under the Inbox only because the server needs some project.
const ALL_PROJECTS: &str = "allProjects";

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum ViewEdit {
    /// Saves what the window shows.
    Add {
        name: String,
        state: ViewState,
    },
    /// Makes a view show what the window does, within the view's own project.
    Replace {
        id: Id,
        state: ViewState,
    },
    Rename {
        id: Id,
        name: String,
    },
    Delete {
        id: Id,
    },
}

/// The web dashboard's four keys, and two of our own that it ignores.
fn filters_of(state: &ViewState) -> Fields {
    let mut filters: Fields = serde_json::from_value(json(state)).unwrap_or_default();
    filters.retain(|key, _| {
        matches!(key.as_str(), "filter" | "search" | "categoryFilter" | "sort" | "view" | "grouping")
    });
    filters
}

impl Engine {
    pub fn edit_view(&self, edit: &ViewEdit) -> Result<SavedView> {
        self.edit(|work| {
            let view = match edit {
                ViewEdit::Add { name, state } => work.add_view(name, state)?,
                ViewEdit::Replace { id, state } => {
                    let view = work.existing(*id, Kind::View)?;
                    let mut filters: Fields = read(&view.fields(), FILTERS).unwrap_or_default();
                    filters.extend(filters_of(state));
                    let set = one(FILTERS, filters).into_iter().chain(one(SORT, state.sort)).collect();
                    work.update(&view, &Fields::new(), &set)?
                }
                ViewEdit::Rename { id, name } => {
                    work.update(&work.existing(*id, Kind::View)?, &Fields::new(), &one(NAME, name.trim()))?
                }
                ViewEdit::Delete { id } => {
                    let view = work.existing(*id, Kind::View)?;
                    work.remove(&view)?;
                    work.undo = vec![UndoEntry::Removed(view.clone())];
                    view
                }
            };
            Ok(view.into_view().expect("its kind was checked"))
        })
    }

    /// Makes the window show a saved view. A value that we do not know falls back to its default.
    pub fn open_view(&self, id: Id) -> Result<ViewState> {
        self.write(|work| {
            let view = work.existing(id, Kind::View)?.into_view().expect("its kind was checked");
            let (filters, plain) = (&view.filters, ViewState::default());
            Ok(work.tx.amend(|state: &mut ViewState| {
                state.filter = read(filters, "filter").unwrap_or(plain.filter);
                state.search = read(filters, "search").unwrap_or(plain.search);
                state.category_filter = read(filters, "categoryFilter").unwrap_or(plain.category_filter);
                state.sort = read(filters, SORT).or(read(&one(SORT, &view.sort), SORT)).unwrap_or(plain.sort);
                state.view = read(filters, "view").unwrap_or(plain.view);
                state.grouping = read(filters, "grouping").unwrap_or(plain.grouping);
                state.project_id = Some(view.project_id).filter(|_| !filters.contains_key(ALL_PROJECTS));
                state.active_saved_view_id = Some(view.id);
                state.clone()
            })?)
        })
    }
}

impl Work<'_> {
    fn add_view(&mut self, name: &str, state: &ViewState) -> Result<Record> {
        let mut filters = filters_of(state);
        let project_id = match state.project_id {
            Some(project) => self.tx.resolve(project)?,
            None => {
                filters.insert(ALL_PROJECTS.into(), true.into());
                self.inbox()?
            }
        };
        let my_name = Some(self.tx.document::<Settings>()?.my_name).filter(|name| !name.is_empty());
        let view = Record::View(SavedView {
            id: self.engine.new_id(),
            project_id,
            name: name.trim().to_owned(),
            sort: read(&filters, SORT),
            filters,
            created_by: my_name.unwrap_or_else(|| "Clawtray".into()),
            shelf: Shelf::Active,
        });
        self.check(&view.blank(), &view)?;
        self.create(view.clone())?;
        Ok(view)
    }
}
