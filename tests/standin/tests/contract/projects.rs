//! /projects.

use clawtray_standin::Flavour::{Current, Later, Old};
use serde_json::json;

use crate::api::*;

#[tokio::test]
async fn a_project_ignores_the_clients_id_so_a_repeat_duplicates_it() {
    for api in servers().await {
        let fields = json!({ "id": new_id(), "name": new_id() });
        let first = api.post("/projects", fields.clone()).await.created();
        assert_has(&first, json!({ "description": "", "status": "active", "tags": [], "metadata": {} }));
        // The default namespace holds the time, so a repeat in the same millisecond is refused.
        api.pass(&api.get("/health").await.ok()["timestamp"]).await;
        let second = api.post("/projects", fields.clone()).await.created();
        assert!(first["id"] != fields["id"] && first["id"] != second["id"]);
        assert_eq!(api.get(&format!("/projects/{}", id_of(&first))).await.ok(), first);
    }
}

#[tokio::test]
async fn a_namespace_makes_a_repeat_fail_and_finds_the_original() {
    for api in servers().await {
        let fields = json!({ "name": "Garden", "qmd_project_namespace": new_id() });
        let id = api.new_project(fields.clone()).await;
        let message = "duplicate key value violates unique constraint \"projects_qmd_project_namespace_key\"";
        api.post("/projects", fields.clone()).await.fails(400, message);
        assert_has(find(&api.get("/projects").await.ok(), &id).unwrap(), fields);
    }
}

#[tokio::test]
async fn a_project_can_be_edited() {
    for api in servers().await {
        let path = format!("/projects/{}", api.project);
        let fields = json!({
            "name": "New", "description": "Text", "status": "paused", "tags": ["a"],
            "metadata": { "a": 1 },
        });
        assert_has(&api.patch(&path, fields.clone()).await.ok(), fields.clone());
        assert_has(&api.get(&path).await.ok(), fields);
        api.patch(&path, json!({ "id": new_id() })).await.fails(400, "No valid fields to update");
        api.patch(&path, json!({ "name": null })).await.fails(400, "null value in column \"name\"");
    }
}

#[tokio::test]
async fn a_missing_project_is_404_and_a_missing_name_400() {
    for api in servers().await {
        let path = format!("/projects/{}", new_id());
        api.get(&path).await.fails(404, "Project not found: ");
        api.patch(&path, json!({ "name": "New" })).await.fails(404, "Project not found: ");
        api.delete(&path).await.fails(404, "Project not found: ");
        api.get("/projects/x").await.fails(404, "invalid input syntax for type uuid");
        api.post("/projects", json!({ "name": "" })).await.fails(400, "Missing required field: name");
    }
}

#[tokio::test]
async fn a_deleted_project_is_only_archived_and_still_accepts_tasks() {
    for api in servers().await {
        let reply = api.delete(&format!("/projects/{}", api.project)).await.ok();
        assert_eq!(reply, json!({ "deleted": true, "id": api.project }));
        let projects = api.get("/projects").await.ok();
        assert_eq!(find(&projects, &api.project).unwrap()["status"], "archived");
        api.task().await;
    }
}

#[tokio::test]
async fn the_list_counts_tasks_and_resolves_parents() {
    for api in servers().await {
        for status in ["blocked", "in_progress", "completed"] {
            api.task_with(json!({ "status": status, "due_date": "2020-01-01" })).await;
        }
        api.remove(&api.task().await).await.ok();
        api.act(&api.task().await, "archive", json!({})).await.ok();
        let child = api.new_project(json!({ "metadata": { "parent_project_id": api.project } })).await;

        let projects = api.get("/projects").await.ok();
        assert_has(
            find(&projects, &api.project).unwrap(),
            json!({
                "task_count": 4, "active_task_count": 2, "overdue_count": 2, "blocked_count": 1,
                "in_progress_count": 1, "completed_count": 1, "parent_project_id": null,
            }),
        );
        assert_has(
            find(&projects, &child).unwrap(),
            json!({
                "parent_project_id": api.project, "parent_project_name": "Contract",
                "task_count": 0, "last_task_updated_at": null,
            }),
        );
    }
}

#[tokio::test]
async fn projects_that_sound_like_test_data_are_not_listed() {
    for api in servers().await {
        for (fields, listed) in [
            (json!({ "name": "Seed funding" }), false),
            (json!({ "description": "Replace the light fixture." }), false),
            (json!({ "name": " TEST " }), false),
            (json!({ "name": "Test project 2" }), false),
            (json!({ "name": "Board test project" }), false),
            (json!({ "name": "My new project" }), false),
            (json!({ "metadata": { "is_test": true } }), false),
            (json!({ "name": "Seedlings" }), true),
            (json!({ "name": "Test projects" }), true),
            (json!({ "name": "Driving test" }), true),
        ] {
            let id = api.new_project(fields.clone()).await;
            assert_eq!(find(&api.get("/projects").await.ok(), &id).is_some(), listed, "{fields}");
            api.get(&format!("/projects/{id}")).await.ok();
        }
    }
}

#[tokio::test]
async fn the_tasks_of_a_hidden_project_are_listed() {
    for api in servers_of(&[Current, Later]).await {
        let hidden = api.new_project(json!({ "name": "Seed funding" })).await;
        let id = api.task_with(json!({ "project_id": hidden })).await;
        assert!(find(&api.get("/tasks/all").await.ok(), &id).is_some());
    }
}

#[tokio::test]
async fn earlier_servers_ignore_project_queries() {
    for api in servers_of(&[Old, Current]).await {
        let hidden = api.new_project(json!({ "name": "Seed funding" })).await;
        let query = "include_test=true&status=paused&search=nothing&limit=1&offset=100000";
        let projects = api.get(&format!("/projects?{query}")).await.ok();
        assert!(find(&projects, &api.project).is_some() && find(&projects, &hidden).is_none());
    }
}
