//! Adding a task from one line of text.

use clawtray_model::{Fields, Project, TaskObject, fields::PROJECT, quick_add::QuickAdd};

use crate::{Engine, Result};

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

    fn read_line(&self, text: &str, literal: bool, projects: &[Project]) -> QuickAdd {
        if literal { QuickAdd::literal(text) } else { QuickAdd::parse(text, self.today(), projects) }
    }
}
