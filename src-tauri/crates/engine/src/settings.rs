//! What the user has chosen: settings, and where they were in the window.

use clawtray_model::{
    Fields, Id, Invalid, Strategy,
    fields::json,
    listing::{Filter, Grouping, Sort},
};
use clawtray_remote::DateLine;
use clawtray_store::Document;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Engine, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub conflict_strategy: Strategy,
    /// The owner name that marks a task as the user's own.
    pub my_name: String,
    /// Notify on going offline and on coming back.
    pub notify_connection: bool,
    /// Notify when someone else moves a task into "Needs you".
    pub notify_needs_you: bool,
    /// The global shortcut for quick add. Empty for none.
    pub shortcut: String,
    /// Only for a server at UTC−11, −10, +13 or +14, and only until a date has been written to it.
    pub date_line: Option<DateLine>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            conflict_strategy: Strategy::default(),
            my_name: String::new(),
            notify_connection: true,
            notify_needs_you: true,
            shortcut: "CommandOrControl+Alt+Space".into(),
            date_line: None,
        }
    }
}

impl Document for Settings {
    const NAME: &str = "settings";
}

/// The part of the web dashboard's State Schema that is chosen rather than derived, under its names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ViewState {
    pub theme: Theme,
    pub filter: Filter,
    pub search: String,
    /// A label, or `all`.
    pub category_filter: String,
    pub sort: Sort,
    pub view: View,
    pub agent_view_agent: Option<String>,
    #[serde(rename = "project_id")]
    pub project_id: Option<Id>,
    pub active_saved_view_id: Option<Id>,
    pub grouping: Grouping,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Dark,
    Light,
    System,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum View {
    List,
    Board,
    Timeline,
    Agent,
}

impl Default for ViewState {
    fn default() -> Self {
        Self {
            theme: Theme::Dark,
            filter: Filter::All,
            search: String::new(),
            category_filter: "all".into(),
            sort: Sort::Newest,
            view: View::List,
            agent_view_agent: None,
            project_id: None,
            active_saved_view_id: None,
            grouping: Grouping::None,
        }
    }
}

impl Document for ViewState {
    const NAME: &str = "view_state";
}

impl Engine {
    pub fn settings(&self) -> Result<Settings> {
        self.read(|db| Ok(db.document()?))
    }

    /// Changes the settings named in `changes`, and leaves the others.
    pub fn change_settings(&self, changes: &Fields) -> Result<Settings> {
        self.patch(changes)
    }

    pub fn view_state(&self) -> Result<ViewState> {
        self.read(|db| Ok(db.document()?))
    }

    pub fn change_view_state(&self, changes: &Fields) -> Result<ViewState> {
        self.patch(changes)
    }

    fn patch<D: Document>(&self, changes: &Fields) -> Result<D> {
        self.write(|work| {
            work.tx.amend(|document: &mut D| {
                for (name, value) in changes {
                    let mut fields = json(&*document);
                    *fields.get_mut(name).ok_or_else(|| Invalid::UnknownField(name.clone()))? = value.clone();
                    *document = D::deserialize(fields)
                        .map_err(|error| Invalid::value("setting", error.to_string()))?;
                }
                Ok(document.clone())
            })?
        })
    }
}
