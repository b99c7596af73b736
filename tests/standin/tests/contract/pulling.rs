//! GET /tasks/all, and what moves a task past a cursor.

use clawtray_standin::Flavour::{Current, Later, Old};
use serde_json::{Value, json};

use crate::api::*;

async fn since(api: &Api, cursor: &Value) -> Vec<String> {
    let cursor = cursor.as_str().unwrap();
    ids(&api.get(&format!("/tasks/all?updated_since={cursor}&{TOMBSTONES}")).await.ok())
}

#[tokio::test]
async fn tasks_are_listed_by_priority_and_then_age_whatever_the_limit_or_status() {
    for api in servers().await {
        let mut made = Vec::new();
        for priority in ["low", "critical", "low", "high"] {
            let task = api.create(json!({ "priority": priority })).await.created();
            api.pass(&task["created_at"]).await;
            made.push(id_of(&task));
        }
        let expected = [1, 3, 0, 2].map(|index| made[index].clone());
        assert_eq!(api.listed("limit=1&status=completed").await, expected);
    }
}

#[tokio::test]
async fn listed_rows_name_their_project() {
    for api in servers().await {
        let task = api.read(&api.task().await).await;
        let row = merged(task, json!({ "project_name": "Contract" }));
        if api.flavour != Old {
            assert_eq!(find(&api.get("/tasks/all").await.ok(), &id_of(&row)), Some(&row));
        }
        let row = merged(row, json!({ "project_path": "Contract", "project_rollup": false }));
        let path = format!("/tasks/all?project_id={}", api.project);
        assert_eq!(api.get(&path).await.ok(), json!([row]));
        assert_eq!(api.get(&format!("/tasks/all?project_id={}", new_id())).await.ok(), json!([]));
    }
}

#[tokio::test]
async fn the_old_server_lists_only_by_project() {
    for api in servers_of(&[Old]).await {
        api.get("/tasks/all").await.fails(400, "project_id query parameter required");
    }
}

#[tokio::test]
async fn a_project_cannot_be_combined_with_a_cursor() {
    for api in servers().await {
        let path = format!("/tasks/all?project_id={}&updated_since=2020-01-01T00:00:00Z", api.project);
        api.get(&path).await.fails(500, "Internal server error");
    }
}

#[tokio::test]
async fn a_plus_in_a_cursor_must_be_escaped() {
    for api in servers_of(&[Current, Later]).await {
        let path = "/tasks/all?updated_since=2999-01-01T00:00:00";
        api.get(&format!("{path}+01:00")).await.fails(500, "Internal server error");
        assert_eq!(api.get(&format!("{path}%2B01:00")).await.ok(), json!([]));
    }
}

#[tokio::test]
async fn a_cursor_excludes_a_create_at_its_instant_but_repeats_an_edit() {
    for api in servers_of(&[Current, Later]).await {
        let task = api.create(json!({})).await.created();
        let id = id_of(&task);
        assert!(!since(&api, &task["updated_at"]).await.contains(&id));

        // One edit in a thousand falls on a whole millisecond, and does not recur.
        let mut recurred = false;
        for _ in 0..3 {
            let edited = api.edit(&id, json!({ "title": "New" })).await.ok();
            recurred |= since(&api, &edited["updated_at"]).await.contains(&id);
        }
        assert!(recurred);
    }
}

#[tokio::test]
async fn an_incremental_pull_carries_tombstones() {
    for api in servers_of(&[Current, Later]).await {
        let task = api.create(json!({})).await.created();
        api.pass(&task["updated_at"]).await;
        api.remove(&id_of(&task)).await.ok();
        assert!(since(&api, &task["updated_at"]).await.contains(&id_of(&task)));
    }
}

#[tokio::test]
async fn every_write_advances_the_task_even_if_it_changes_nothing() {
    for api in servers().await {
        let (id, other) = (api.task().await, api.task().await);
        let at = |rest: &str| format!("/tasks/{id}{rest}");
        let agent = json!({ "task_id": id, "agent_name": "main" });
        for (method, path, body) in [
            ("PATCH", at(""), json!({ "title": "Task" })),
            ("POST", at("/dependencies"), json!({ "add": [other] })),
            ("POST", at("/dependencies"), json!({ "remove": [new_id()] })),
            ("POST", "/agent/claim".into(), agent.clone()),
            ("POST", "/agent/release".into(), agent),
            ("POST", format!("/tasks/{other}/subtasks"), json!({ "task_id": id })),
            ("POST", at("/archive"), json!({})),
            ("POST", at("/restore"), json!({})),
            ("DELETE", at(""), json!({})),
        ] {
            let before = api.read(&id).await["updated_at"].take();
            api.pass(&before).await;
            send(api.request(method, &path).json(&body)).await;
            assert!(instant(&api.read(&id).await["updated_at"]) > instant(&before), "{path}");
        }
    }
}

#[tokio::test]
async fn gaining_a_subtask_or_a_project_name_does_not_advance_a_task() {
    for api in servers().await {
        let id = api.task().await;
        let before = api.read(&id).await;
        api.pass(&before["updated_at"]).await;
        api.act(&id, "subtasks", json!({ "task_id": api.task().await })).await.ok();
        api.patch(&format!("/projects/{}", api.project), json!({ "name": "New" })).await.ok();
        assert_eq!(api.read(&id).await, before);
    }
}
