//! POST /tasks.

use serde_json::json;

use crate::api::*;

#[tokio::test]
async fn a_new_task_is_exactly_this_row() {
    for api in servers().await {
        let task = api.create(json!({})).await.created();
        let expected = json!({
            "id": task["id"], "project_id": api.project, "workspace_id": task["workspace_id"],
            "title": "Task", "description": "", "status": "backlog", "priority": "medium",
            "owner": null, "due_date": null, "start_date": null, "recurrence_rule": null,
            "estimated_effort": null, "actual_effort": null,
            "parent_task_id": null, "dependency_ids": [], "labels": [], "metadata": {},
            "created_at": format!("{:.3}", instant(&task["created_at"])),
            "updated_at": task["created_at"],
            "completed_at": null, "archived_at": null, "deleted_at": null,
            "execution_lock": null, "execution_locked_by": null, "retry_count": 0,
            "active_workflow_run_id": null, "blocker_type": null, "blocker_description": null,
        });
        assert_eq!(task, expected);
        let shown = merged(expected, json!({ "text": "Task", "category": "" }));
        assert_eq!(api.read(&id_of(&task)).await, shown);
    }
}

#[tokio::test]
async fn the_given_fields_are_stored() {
    for api in servers().await {
        let fields = json!({
            "id": new_id(), "title": "Plant tulips", "description": "By the gate",
            "status": "ready", "priority": "high", "owner": "main", "labels": ["garden", "autumn"],
            "metadata": { "a": [1] }, "recurrence_rule": "weekly", "estimated_effort": "1.50",
            "parent_task_id": api.task().await, "dependency_ids": [api.task().await],
        });
        let task = api.read(&api.task_with(fields.clone()).await).await;
        assert_has(&task, merged(fields, json!({ "category": "garden" })));
    }
}

#[tokio::test]
async fn a_task_needs_a_title_and_a_project_that_exists() {
    for api in servers().await {
        for (fields, message) in [
            (json!({ "title": "" }), "Missing required field: title"),
            (json!({ "title": "[]" }), "null value in column \"title\" of relation \"tasks\""),
            (json!({ "project_id": null }), "Missing required field: project_id"),
            (json!({ "project_id": new_id() }), "Project not found: "),
            (json!({ "project_id": "x" }), "invalid input syntax for type uuid: \"x\""),
            (json!({ "id": "x" }), "invalid input syntax for type uuid: \"x\""),
        ] {
            api.create(fields).await.fails(400, message);
        }
    }
}

#[tokio::test]
async fn repeating_a_create_fails_even_after_deletion() {
    let duplicate = "duplicate key value violates unique constraint \"tasks_pkey\"";
    for api in servers().await {
        let id = api.task_with(json!({ "id": new_id() })).await;
        api.create(json!({ "id": id })).await.fails(400, duplicate);
        api.remove(&id).await.ok();
        api.create(json!({ "id": id })).await.fails(400, duplicate);
    }
}

#[tokio::test]
async fn repeating_a_subtask_create_is_called_a_cycle() {
    for api in servers().await {
        let fields = json!({ "id": new_id(), "parent_task_id": api.task().await });
        api.create(fields.clone()).await.created();
        api.create(fields).await.fails(400, "Circular subtask relationship detected");
    }
}

#[tokio::test]
async fn an_upper_case_id_comes_back_in_lower_case() {
    for api in servers().await {
        let id = new_id();
        assert_eq!(api.task_with(json!({ "id": id.to_uppercase() })).await, id);
    }
}

#[tokio::test]
async fn some_fields_are_ignored_without_a_word() {
    for api in servers().await {
        let past = "2020-01-01T00:00:00.000Z";
        let fields = json!({
            "status": "completed", "actual_effort": 2, "blocker_type": "other",
            "completed_at": past, "archived_at": past, "created_at": past, "custom_fields": {},
        });
        let task = api.create(fields).await.created();
        for name in ["actual_effort", "blocker_type", "completed_at", "archived_at"] {
            assert_eq!(task[name], json!(null), "{name}");
        }
        assert_ne!(task["created_at"], past);
    }
}

#[tokio::test]
async fn values_that_look_empty_become_defaults() {
    for api in servers().await {
        for (name, sent, stored) in [
            ("estimated_effort", json!(0), json!(null)),
            ("estimated_effort", json!("0"), json!("0")),
            ("description", json!("[]"), json!("")),
            ("description", json!(null), json!("")),
            ("owner", json!("[]"), json!(null)),
            ("owner", json!(""), json!(null)),
            ("labels", json!(null), json!([])),
            ("metadata", json!(null), json!({})),
            ("due_date", json!(""), json!(null)),
            ("status", json!(""), json!("backlog")),
        ] {
            let task = api.create(json!({ name: sent })).await.created();
            assert_eq!(task[name], stored, "{name}: {sent}");
        }
    }
}

#[tokio::test]
async fn a_refused_status_or_priority_quotes_the_whole_row() {
    for api in servers().await {
        for (status, priority) in [("drafting", "low"), ("ready", "urgent")] {
            let (id, project) = (new_id(), &api.project);
            let row = format!("({id}, {project}, Task, , {status}, {priority}");
            let reply = api.create(json!({ "id": id, "status": status, "priority": priority })).await;
            reply.fails(400, &format!("Constraint violation: Failing row contains {row}"));
        }
    }
}
