//! Saved views. Unlike tasks, they are really deleted, and they send no events.

use serde_json::{Value, json};

use super::context::{Context, Failure, Outcome, bad_request, ok};
use crate::{
    Mode,
    db::{View, column},
    wire::{self, Fields, given},
};

const TABLE: &str = "saved_views";

fn position(cx: &Context) -> Result<Option<usize>, String> {
    let id = column::id(cx.path_id())?;
    Ok(all(cx).iter().position(|view| view.id == id))
}

/// A snapshot file holds no views.
fn all<'a>(cx: &'a Context) -> &'a [View] {
    match cx.mode {
        Mode::Snapshot => &[],
        _ => &cx.db.views,
    }
}

fn missing() -> Failure {
    Failure::Refused(404, "Saved view not found".into())
}

/// Returns whether there was anything to write.
fn edit(view: &mut View, fields: &Fields) -> Result<bool, String> {
    let [name, filters, sort] = ["name", "filters", "sort"].map(|name| fields.get(name));
    if let Some(name) = name {
        view.name = column::not_null(TABLE, "name", column::text(name))?;
    }
    if let Some(filters) = filters {
        view.filters = match filters {
            Value::Bool(_) | Value::Number(_) | Value::String(_) => json!({}),
            _ => column::not_null(TABLE, "filters", column::json(filters))?,
        };
    }
    if let Some(sort) = sort {
        view.sort = column::text(sort)?;
    }
    Ok(name.or(filters).or(sort).is_some())
}

pub fn list(cx: &mut Context) -> Outcome {
    let project = cx.query("project_id");
    let project = project.ok_or_else(|| bad_request("project_id query parameter required"))?;
    cx.readable()?;
    let project = column::id(&project)?;
    let views = all(cx).iter().filter(|view| view.project_id == project);
    ok(&views.rev().collect::<Vec<_>>())
}

pub fn get(cx: &mut Context) -> Outcome {
    cx.readable()?;
    ok(&cx.db.views[position(cx)?.ok_or_else(missing)?])
}

pub fn create(cx: &mut Context) -> Outcome {
    let mut fields = cx.fields()?;
    for name in ["project_id", "name", "filters", "created_by"] {
        if !fields.contains_key(name) {
            return Err(bad_request(&format!("Missing required field: {name}")));
        }
    }
    if given(&fields, "sort").is_none() {
        fields.remove("sort");
    }
    cx.writable()?;
    let mut view = View {
        id: cx.new_id(),
        project_id: column::not_null(TABLE, "project_id", column::uuid(&fields["project_id"]))?,
        created_by: column::not_null(TABLE, "created_by", column::text(&fields["created_by"]))?,
        created_at: cx.stamp(),
        updated_at: cx.stamp(),
        ..View::default()
    };
    edit(&mut view, &fields)?;
    if cx.db.project(view.project_id).is_none() {
        return Err(column::dangling(TABLE, "project_id").into());
    }
    cx.db.views.push(view.clone());
    Ok(wire::json(201, &view))
}

pub fn patch(cx: &mut Context) -> Outcome {
    let fields = cx.fields()?;
    cx.writable()?;
    let Some(position) = position(cx)? else {
        // Success, with a body that is not even JSON.
        return Ok(wire::raw(200, "application/json", ""));
    };
    let mut view = cx.db.views[position].clone();
    if edit(&mut view, &fields)? {
        view.updated_at = cx.stamp();
        cx.db.views[position] = view.clone();
    }
    ok(&view)
}

pub fn delete(cx: &mut Context) -> Outcome {
    cx.writable()?;
    let position = position(cx)?.ok_or_else(missing)?;
    cx.db.views.remove(position);
    ok(&json!({ "deleted": true, "id": cx.path_id() }))
}
