//! Listing and changing projects.

use clawtray_engine::{Engine, ProjectEdit, Result};

use crate::{
    args::ProjectAction,
    output::{Output, table},
};

pub fn run(engine: &Engine, out: Output, action: Option<ProjectAction>) -> Result<()> {
    let find = |project: String| engine.find_project(&project);
    let (edit, verb) = match action {
        None => return list(engine, out),
        Some(ProjectAction::Add { name, parent }) => {
            (ProjectEdit::Add { name, parent: parent.map(find).transpose()? }, "Added")
        }
        Some(ProjectAction::Rename { project, name }) => {
            (ProjectEdit::Rename { id: find(project)?, name }, "Renamed")
        }
        Some(ProjectAction::Archive { project }) => (ProjectEdit::Archive { id: find(project)? }, "Archived"),
        Some(ProjectAction::Restore { project }) => (ProjectEdit::Restore { id: find(project)? }, "Restored"),
    };
    out.print(&engine.edit_project(&edit)?, |project| format!("{verb} project {}", project.name))
}

fn list(engine: &Engine, out: Output) -> Result<()> {
    out.print(&engine.projects()?, |projects| {
        let rows = projects.iter().map(|project| {
            let archived = if project.archived { " (archived)" } else { "" };
            [project.id.to_string(), format!("{}{}{archived}", "· ".repeat(project.depth), project.name)]
        });
        table(["ID", "NAME"], 1, rows)
    })
}
