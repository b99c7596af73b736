//! What only the later server does. These expectations come from reading its source.

use clawtray_standin::Flavour::Later;
use serde_json::{Value, json};

use crate::api::*;

#[tokio::test]
async fn a_token_guards_all_but_two_routes() {
    for api in servers_of(&[Later]).await.iter().filter(|api| api.token.is_some()) {
        let bare = |path| api.client.get(format!("{}/api{path}", api.url));
        for path in ["/stats", "/tasks/all", "/events"] {
            send(bare(path)).await.with_status(401);
            send(bare(path).bearer_auth("wrong")).await.with_status(401);
        }
        send(bare("/health")).await.ok();
        let stranger = send(bare("/auth/self")).await.ok();
        assert_has(&stranger, json!({ "authenticated": false, "tokenRequired": true }));
        assert_eq!(api.get("/auth/self").await.ok()["authenticated"], true);
    }
}

#[tokio::test]
async fn project_queries_are_honoured() {
    for api in servers_of(&[Later]).await {
        let word = new_id();
        let hidden = api.new_project(json!({ "name": format!("Seed {word}") })).await;
        let paused = api.new_project(json!({ "name": word, "status": "paused" })).await;
        let found = async |query| ids(&api.get(&format!("/projects?search={word}&{query}")).await.ok());
        assert_eq!(found("").await, [paused]);
        assert_eq!(found("include_test=true&status=active").await, [hidden]);
        assert_eq!(found("include_test=true&limit=1").await.len(), 1);
        assert_eq!(found("include_test=true&offset=2").await.len(), 0);
    }
}

#[tokio::test]
async fn the_export_holds_every_table() {
    for api in servers_of(&[Later]).await {
        let id = api.task().await;
        let export = api.get("/export").await.ok();
        assert!(find(&export["tasks"], &id).is_some());
        assert!(find(&export["projects"], &api.project).is_some());
        for key in ["version", "exportedAt", "workflows", "auditLog", "settings"] {
            assert!(export.get(key).is_some(), "{key}");
        }
    }
}

#[tokio::test]
async fn events_announce_edits_but_not_links_or_claims() {
    for api in servers_of(&[Later]).await {
        let other = api.task().await;
        let mut stream = api.request("GET", "/events").send().await.unwrap();
        assert_eq!(stream.headers()["content-type"], "text/event-stream");

        let id = api.task().await;
        api.edit(&id, json!({ "title": "New" })).await.ok();
        api.act(&id, "dependencies", json!({ "add": [other] })).await;
        api.act(&other, "subtasks", json!({ "task_id": id })).await.ok();
        api.post("/agent/claim", json!({ "task_id": id, "agent_name": "main" })).await.ok();
        for action in ["move", "retry", "archive", "restore"] {
            api.act(&id, action, json!({ "status": "ready" })).await.ok();
        }
        api.remove(&id).await.ok();
        let last = new_id();
        api.patch(&format!("/projects/{}", api.project), json!({ "name": last })).await.ok();

        let mut text = String::new();
        while !(text.contains(&last) && text.ends_with("\n\n")) {
            text += &String::from_utf8_lossy(&stream.chunk().await.unwrap().unwrap());
        }
        let mut seen = Vec::new();
        for frame in text.split("\n\n").filter_map(|frame| frame.strip_prefix("event: ")) {
            let (name, data) = frame.split_once("\ndata: ").unwrap();
            let data: Value = serde_json::from_str(data).unwrap();
            let action = data["action"].as_str().unwrap_or_default();
            if data["task"]["id"] == id || data["project"]["name"] == last {
                seen.push(format!("{name} {action} with row"));
            } else if data["taskId"] == id {
                seen.push(format!("{name} {action} with id"));
            }
        }
        assert_eq!(
            seen,
            [
                "task:changed create with row",
                "task:changed update with row",
                "task:changed move with row",
                "task:changed retry with row",
                "task:changed archive with id",
                "task:changed restore with id",
                "task:changed delete with id",
                "project:changed update with row",
            ]
        );
    }
}
