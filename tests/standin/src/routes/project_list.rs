//! The list of projects, which leaves out those it takes for test data.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::context::{Context, Outcome, ok};
use crate::{
    Flavour, Mode,
    db::{Project, Stamp},
};

const LARGEST_PAGE: usize = 200;

pub fn list(cx: &mut Context) -> Outcome {
    cx.readable()?;
    // The earlier servers lose the whole query on its way to storage.
    let later = cx.flavour == Flavour::Later;
    let query = |name| cx.query(name).filter(|_| later);
    let count = |name| cx.query_count(name).filter(|_| later);
    let include_test = matches!(query("include_test").as_deref(), Some("true" | "1"));
    let status = query("status");
    let search = query("search").unwrap_or_default().to_lowercase();

    let mut projects: Vec<&Project> = cx.db.projects.iter().collect();
    projects.retain(|project| {
        let texts = [&project.name, &project.description];
        (include_test || cx.mode == Mode::Snapshot || !looks_like_test_data(project))
            && status.as_ref().is_none_or(|name| *name == project.status)
            && texts.iter().any(|t| t.to_lowercase().contains(&search))
    });
    // Busiest first, so the order shifts under anyone who pages through it.
    projects.sort_by_cached_key(|p| Reverse((last_task_change(cx, p), p.updated_at)));
    let page = projects
        .iter()
        .skip(count("offset").unwrap_or(0))
        .take(count("limit").map_or(usize::MAX, |limit| limit.min(LARGEST_PAGE)));
    ok(&page.map(|p| listed(cx, p, &projects)).collect::<Value>())
}

fn looks_like_test_data(project: &Project) -> bool {
    let flagged = ["is_fixture", "fixture", "is_test"].map(|key| project.metadata[key] == true);
    flagged.contains(&true) || suspicious(&project.name) || suspicious(&project.description)
}

fn suspicious(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut words = text.split(|c| !in_word(c));
    text == "test"
        || words.any(|word| word == "seed" || word == "fixture")
        || ["test project", "board test project", "my new project"]
            .iter()
            .filter_map(|opening| text.strip_prefix(opening))
            .any(|rest| !rest.starts_with(in_word))
}

fn last_task_change(cx: &Context, project: &Project) -> Option<Stamp> {
    let mut tasks = cx.db.tasks.in_project(project.id);
    let newest = tasks.rfind(|task| task.deleted_at.is_none())?;
    Some(newest.updated_at)
}

fn listed(cx: &Context, project: &Project, all: &[&Project]) -> Value {
    let tasks = &cx.db.tasks;
    let with_status = |name| tasks.count(project.id, |t| !t.archived && t.status == name);
    // A parent that is hidden from the list is no parent here, though the metadata still names it.
    let parent = all.iter().find(|other| {
        other.id != project.id && project.metadata["parent_project_id"] == other.id.to_string()
    });

    let mut row = json!(project);
    if !project.metadata.is_object() {
        row["metadata"] = json!({});
    }
    row["parent_project_id"] = json!(parent.map(|parent| parent.id));
    row["parent_project_name"] = json!(parent.map(|parent| &parent.name));
    row["last_task_updated_at"] = json!(last_task_change(cx, project));
    row["task_count"] = json!(tasks.count(project.id, |_| true));
    row["blocked_count"] = json!(with_status("blocked"));
    row["in_progress_count"] = json!(with_status("in_progress"));
    row["completed_count"] = json!(with_status("completed"));
    row["active_task_count"] =
        json!(tasks.count(project.id, |task| {
            !task.archived && !matches!(&*task.status, "completed" | "archived")
        }));
    row["overdue_count"] = json!(tasks.count(project.id, |task| {
        let past = task.due_date.is_some_and(|due| due.0 < cx.now);
        past && !task.archived && task.status != "completed"
    }));
    row
}
