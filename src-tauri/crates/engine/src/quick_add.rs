//! Adding a task from one line of text.

use std::collections::BTreeMap;

use clawtray_model::{Fields, Project, TaskObject, fields::PROJECT, quick_add::QuickAdd};
use clawtray_store::Document;
use serde::{Deserialize, Serialize};

use crate::{Engine, Result};

/// What has been typed but not yet added, by the name of the box that it is in.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Unfinished(BTreeMap<String, String>);

impl Document for Unfinished {
    const NAME: &str = "unfinished";
}

impl Engine {
    /// What [`Self::quick_add`] would make of `text`.
    pub fn preview_quick_add(&self, text: &str, literal: bool) -> Result<QuickAdd> {
        self.read(|db| Ok(self.read_line(text, literal, &db.projects()?)))
    }

    /// `defaults` are fields as [`Self::add_task`] takes them. What `text` says overrules them.
    pub fn quick_add(&self, text: &str, literal: bool, defaults: &Fields) -> Result<TaskObject> {
        self.edit(|work| {
            let projects = work.tx.projects()?;
            let typed = self.read_line(text, literal, &projects).fields(&projects);
            let mut fields = defaults.clone();
            if typed.contains_key(PROJECT) {
                fields.remove("project");
            }
            fields.extend(typed);
            work.add_task(&fields).map(Into::into)
        })
    }

    pub fn unfinished_line(&self, place: &str) -> Result<String> {
        self.read(|db| Ok(db.document::<Unfinished>()?.0.remove(place).unwrap_or_default()))
    }

    pub fn keep_unfinished_line(&self, place: &str, text: String) -> Result<()> {
        self.write(|work| Ok(work.tx.amend(|Unfinished(lines)| _ = lines.insert(place.into(), text))?))
    }

    fn read_line(&self, text: &str, literal: bool, projects: &[Project]) -> QuickAdd {
        if literal { QuickAdd::literal(text) } else { QuickAdd::parse(text, self.today(), projects) }
    }
}
