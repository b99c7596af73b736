//! One project at a time.

use serde_json::{Value, json};

use super::context::{Context, Failure, Outcome, ok, required};
use crate::{
    Mode,
    db::{Project, Stamp, WORKFLOW, WORKSPACE, column},
    wire::{self, Fields, given},
};

/// `id` is not among them: the server always picks its own.
const WRITABLE: [&str; 7] =
    ["name", "description", "status", "tags", "metadata", "qmd_project_namespace", "workspace_id"];

fn set(project: &mut Project, name: &str, value: &Value) -> Result<(), String> {
    use column::{json, not_null, text, text_array, uuid};
    let text = || not_null("projects", name, text(value));
    match name {
        "name" => project.name = text()?,
        "description" => project.description = text()?,
        "status" => project.status = text()?,
        "qmd_project_namespace" => project.qmd_project_namespace = text()?,
        "tags" => project.tags = not_null("projects", name, text_array(value))?,
        "metadata" => project.metadata = not_null("projects", name, json(value))?,
        "workspace_id" => project.workspace_id = uuid(value)?,
        _ => {}
    }
    Ok(())
}

/// The namespace is the only unique value that a client can choose.
fn check_namespace(cx: &Context, project: &Project) -> Result<(), String> {
    let taken =
        cx.db.projects.iter().any(|other| {
            other.id != project.id && other.qmd_project_namespace == project.qmd_project_namespace
        });
    match taken {
        true => Err(column::duplicate("projects_qmd_project_namespace_key")),
        false => Ok(()),
    }
}

fn position(cx: &Context) -> Result<usize, String> {
    let id = column::id(cx.path_id())?;
    let position = cx.db.projects.iter().position(|project| project.id == id);
    position.ok_or_else(|| format!("Project not found: {}", cx.path_id()))
}

pub fn get(cx: &mut Context) -> Outcome {
    cx.readable()?;
    ok(&cx.db.projects[position(cx)?])
}

pub fn create(cx: &mut Context) -> Outcome {
    let fields = cx.fields()?;
    required(&fields, "name")?;
    cx.writable()?;
    if cx.mode == Mode::MissingWorkspaceColumn {
        return Err("column \"workspace_id\" of relation \"projects\" does not exist".into());
    }
    let now = Stamp::by_application(cx.now);
    let mut project = Project {
        id: cx.new_id(),
        status: "active".into(),
        default_workflow_id: WORKFLOW,
        metadata: json!({}),
        created_at: now,
        updated_at: now,
        workspace_id: Some(WORKSPACE),
        ..Project::default()
    };
    for name in WRITABLE {
        if let Some(value) = given(&fields, name) {
            set(&mut project, name, value)?;
        }
    }
    if project.qmd_project_namespace.is_empty() {
        // The real suffix is the time. Adding the count lets repeats duplicate on a stopped clock.
        let suffix = cx.now.as_millisecond() + cx.db.projects.len() as i64;
        let slug = project.name.to_lowercase().replace(' ', "-");
        project.qmd_project_namespace = format!("asana-tasks-{slug}-{suffix}");
    }
    check_namespace(cx, &project)?;
    cx.announce("project:changed", "create", "project", &project);
    cx.db.projects.push(project.clone());
    Ok(wire::json(201, &project))
}

pub fn patch(cx: &mut Context) -> Outcome {
    let project = update(cx, &cx.fields()?)?;
    cx.announce("project:changed", "update", "project", &project);
    ok(&project)
}

/// Says "deleted", but the project stays listed and goes on accepting tasks.
pub fn archive(cx: &mut Context) -> Outcome {
    let fields = Fields::from_iter([("status".into(), "archived".into())]);
    let project = update(cx, &fields)?;
    cx.announce("project:changed", "delete", "projectId", &project.id);
    ok(&json!({ "deleted": true, "id": cx.path_id() }))
}

fn update(cx: &mut Context, fields: &Fields) -> Result<Project, Failure> {
    if !WRITABLE.iter().any(|name| fields.contains_key(*name)) {
        return Err("No valid fields to update".into());
    }
    cx.writable()?;
    let position = position(cx)?;
    let mut project = cx.db.projects[position].clone();
    for (name, value) in fields {
        set(&mut project, name, value)?;
    }
    check_namespace(cx, &project)?;
    project.updated_at = cx.stamp();
    cx.db.projects[position] = project.clone();
    Ok(project)
}
