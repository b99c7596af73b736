//! PATCH /tasks/:id, the move route, and the history they leave.

use serde_json::json;

use crate::api::*;

#[tokio::test]
async fn a_patch_changes_only_what_it_names_and_returns_the_bare_row() {
    for api in servers().await {
        let before = api.create(json!({ "owner": "main" })).await.created();
        let change = json!({ "title": "New", "priority": "low", "actual_effort": "2.5" });
        let after = api.edit(&id_of(&before), change.clone()).await.ok();
        let change = merged(change, json!({ "updated_at": after["updated_at"] }));
        assert_eq!(after, merged(before, change));
    }
}

#[tokio::test]
async fn a_stale_writer_wins_unnoticed() {
    for api in servers().await {
        let request = api.request("PATCH", &format!("/tasks/{}", api.task().await));
        let stale = json!({ "title": "Stale", "updated_at": "2000-01-01T00:00:00Z" });
        let reply = send(request.header("If-Match", "\"old\"").json(&stale)).await;
        assert_eq!(reply.ok()["title"], "Stale");
    }
}

#[tokio::test]
async fn fixed_fields_are_refused_alone_and_ignored_in_company() {
    for api in servers().await {
        let before = api.create(json!({})).await.created();
        for (name, value) in [
            ("project_id", json!(api.new_project(json!({})).await)),
            ("dependency_ids", json!([api.task().await])),
            ("recurrence_rule", json!("daily")),
            ("completed_at", json!("2020-01-01T00:00:00Z")),
            ("archived_at", json!("2020-01-01T00:00:00Z")),
            ("blocker_type", json!("other")),
        ] {
            let alone = api.edit(&id_of(&before), json!({ name: value })).await;
            alone.fails(400, &format!("No valid fields to update. Received fields: {name}"));
            let after = api.edit(&id_of(&before), json!({ name: value, "title": "New" })).await;
            assert_eq!(after.ok()[name], before[name]);
        }
        let empty = api.edit(&id_of(&before), json!({})).await;
        empty.fails(400, "No valid fields to update. Received fields: none");
    }
}

#[tokio::test]
async fn fields_with_no_column_fail_the_whole_patch() {
    for api in servers().await {
        let id = api.task().await;
        let history = api.edit(&id, json!({ "title": "New", "history": [] })).await;
        history.fails(400, "column \"history\" does not exist");
        let custom = api.edit(&id, json!({ "title": "New", "custom_fields": {} })).await;
        custom.fails(400, "column \"custom_fields\" of relation \"tasks\" does not exist");
        assert_eq!(api.read(&id).await["title"], "Task");
    }
}

#[tokio::test]
async fn a_patch_stores_what_a_create_would_drop() {
    for api in servers().await {
        let id = api.task().await;
        for fields in [
            json!({ "title": "", "owner": "" }),
            json!({ "title": "[]", "description": "[]", "owner": "[]" }),
        ] {
            assert_has(&api.edit(&id, fields.clone()).await.ok(), fields);
        }
        let task = api.edit(&id, json!({ "estimated_effort": 0 })).await.ok();
        assert_eq!(task["estimated_effort"], "0");
    }
}

#[tokio::test]
async fn null_clears_only_optional_fields() {
    for api in servers().await {
        let id = api.task_with(json!({ "owner": "main", "due_date": "2027-01-15" })).await;
        let cleared = json!({ "owner": null, "due_date": null });
        assert_has(&api.edit(&id, cleared.clone()).await.ok(), cleared);
        for name in ["title", "description", "status", "priority", "labels", "metadata"] {
            let message = format!("null value in column \"{name}\" of relation \"tasks\"");
            api.edit(&id, json!({ name: null })).await.fails(400, &message);
        }
    }
}

#[tokio::test]
async fn labels_and_metadata_are_replaced_whole() {
    for api in servers().await {
        let id = api.task_with(json!({ "labels": ["a"], "metadata": { "a": 1 } })).await;
        let fields = json!({ "labels": ["b"], "metadata": { "b": 2 } });
        assert_has(&api.edit(&id, fields.clone()).await.ok(), fields);
    }
}

#[tokio::test]
async fn seven_statuses_and_four_priorities_are_accepted() {
    for api in servers().await {
        let id = api.task().await;
        for status in ["backlog", "ready", "in_progress", "blocked", "review", "completed", "archived"] {
            let task = api.act(&id, "move", json!({ "status": status })).await.ok();
            assert_has(&task, json!({ "status": status, "archived_at": null }));
        }
        for priority in ["low", "medium", "high", "critical"] {
            api.edit(&id, json!({ "priority": priority })).await.ok();
        }
        for (fields, check) in [
            (json!({ "status": "drafting" }), "valid_status"),
            (json!({ "status": "done" }), "tasks_status_check"),
            (json!({ "priority": "urgent" }), "valid_priority"),
        ] {
            let message = format!("new row for relation \"tasks\" violates check constraint \"{check}\"");
            api.edit(&id, fields).await.fails(400, &message);
        }
        api.act(&id, "move", json!({})).await.fails(400, "Missing status field");
    }
}

#[tokio::test]
async fn the_first_completion_time_survives_reopening() {
    for api in servers().await {
        let id = api.task().await;
        let first = api.edit(&id, json!({ "status": "completed" })).await.ok();
        api.pass(&first["completed_at"]).await;
        for status in ["ready", "completed"] {
            let task = api.edit(&id, json!({ "status": status })).await.ok();
            assert_eq!(task["completed_at"], first["completed_at"]);
        }
    }
}

#[tokio::test]
async fn an_unknown_id_is_404_and_a_malformed_one_400() {
    for api in servers().await {
        let unknown = new_id();
        for (id, status, message) in [
            (unknown.as_str(), 404, format!("Task not found: {unknown}")),
            ("x", 400, "invalid input syntax for type uuid: \"x\"".into()),
        ] {
            api.get(&format!("/tasks/{id}")).await.fails(status, &message);
            api.edit(id, json!({ "title": "New" })).await.fails(status, &message);
            api.remove(id).await.fails(status, &message);
            for action in ["archive", "restore", "move", "retry", "dependencies"] {
                api.act(id, action, json!({ "status": "ready" })).await.fails(status, &message);
            }
        }
    }
}

#[tokio::test]
async fn history_holds_both_sides_of_a_change_newest_first() {
    for api in servers().await {
        let created = api.create(json!({})).await.created();
        let id = id_of(&created);
        api.history(&id, 1).await;
        let edited = api.edit(&id, json!({ "title": "New" })).await.ok();
        let history = api.history(&id, 2).await;
        assert_has(
            &history[0],
            json!({
                "task_id": id, "actor": "system", "action": "update",
                "old_value": created, "new_value": edited,
            }),
        );
        assert_has(&history[1], json!({ "action": "create", "old_value": null }));
        assert!(instant(&history[0]["timestamp"]) >= instant(&history[1]["timestamp"]));
        assert!(api.history(&new_id(), 0).await.is_empty());
    }
}

#[tokio::test]
async fn history_stops_at_a_hundred_entries() {
    for api in servers().await {
        let id = api.task().await;
        for edit in 0..110 {
            api.edit(&id, json!({ "title": edit })).await.ok();
        }
        let history = api.history(&id, 100).await;
        assert_eq!(history.len(), 100);
        assert!(history.iter().all(|entry| entry["action"] == "update"));
    }
}
