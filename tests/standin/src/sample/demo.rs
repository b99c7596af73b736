//! A small workspace that shows every feature. Its content is in `demo.json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{day, hours_ago};
use crate::{Server, db::Stamp, wire::Fields};

#[derive(Deserialize)]
struct Project {
    name: String,
    description: String,
    /// The name of an earlier project.
    parent: Option<String>,
    tasks: Vec<Task>,
}

/// Fields that are not named here go to the server as they are.
#[derive(Deserialize)]
struct Task {
    title: String,
    /// In days from today, so that the demo never goes stale.
    start: Option<i64>,
    due: Option<i64>,
    /// The title of an earlier task, as are those in `after`.
    parent: Option<String>,
    #[serde(default)]
    after: Vec<String>,
    /// What its owner is doing with it at this moment.
    activity: Option<String>,
    #[serde(default)]
    archived: bool,
    #[serde(flatten)]
    fields: Fields,
}

/// Adds five projects, about forty tasks and a saved view.
pub fn demo(server: &Server) {
    let projects: Vec<Project> = serde_json::from_str(include_str!("demo.json")).expect("demo.json is valid");
    let mut ids = BTreeMap::new();
    let mut age_in_hours = 24 * 14;
    for project in projects {
        let metadata = project.parent.map(|name| json!({ "parent_project_id": ids[&name] }));
        let fields =
            json!({ "name": project.name, "description": project.description, "metadata": metadata });
        let project_id = server.create(hours_ago(server, 24 * 30), "/api/projects", fields);
        ids.insert(project.name, project_id);

        for task in project.tasks {
            let mut fields = Value::Object(task.fields);
            fields["title"] = json!(task.title);
            fields["start_date"] = json!(task.start.map(|days| day(server, days)));
            fields["due_date"] = json!(task.due.map(|days| day(server, days)));
            fields["parent_task_id"] = json!(task.parent.map(|title| ids[&title]));
            fields["dependency_ids"] = task.after.iter().map(|title| json!(ids[title])).collect();
            if let Some(activity) = task.activity {
                start_work(server, &mut fields, &activity);
            }
            // A task that is created completed never gets a time of completion.
            let completed = fields["status"] == "completed";
            if completed {
                fields["status"] = json!("review");
            }
            age_in_hours -= 7;
            let id = server.add_task_at(hours_ago(server, age_in_hours), project_id, fields);
            ids.insert(task.title, id);

            let path = format!("/api/tasks/{id}");
            let since = hours_ago(server, age_in_hours / 4);
            if completed {
                server.call_at(since, "PATCH", &path, json!({ "status": "completed" }));
            }
            if task.archived {
                server.call_at(since, "POST", &format!("{path}/archive"), Value::Null);
            }
        }
    }
    let view = json!({
        "project_id": ids["Home lab"], "name": "Overdue", "created_by": "main", "sort": "oldest",
        "filters": { "filter": "overdue", "search": "", "categoryFilter": "all", "sort": "oldest" },
    });
    server.create(server.now(), "/api/views", view);
}

/// Leaves the marks of an agent at work: a lock, a progress report and a heartbeat.
fn start_work(server: &Server, task: &mut Value, activity: &str) {
    let agent = task["owner"].clone();
    let now = Stamp(server.now());
    task["execution_lock"] = json!(now);
    task["execution_locked_by"] = agent.clone();
    task["metadata"]["openclaw"]["runtime"] = json!({
        "agent": agent, "state": "working", "current_activity": activity, "last_seen_at": now,
    });
    server.call("POST", "/api/agents/heartbeat", json!({ "agent_name": agent }));
}
