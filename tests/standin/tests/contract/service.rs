//! The server as a whole, and how it treats a connection.

use std::time::Duration;

use clawtray_standin::Flavour::{Current, Later, Old};
use futures_util::{future::join_all, stream};
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::api::*;

#[tokio::test]
async fn health_names_the_storage() {
    for api in servers().await {
        let storage = if api.flavour == Old { "initialized" } else { "postgres" };
        let health = api.get("/health").await.ok();
        assert_has(&health, json!({ "status": "ok", "asana_storage": storage }));
        assert_eq!(health.get("storage_mode").is_some(), api.flavour != Old);
    }
}

#[tokio::test]
async fn stats_count_deleted_tasks_and_hidden_projects() {
    for api in servers().await {
        let before = api.get("/stats").await.ok();
        api.remove(&api.task().await).await.ok();
        api.new_project(json!({ "name": "Seed money" })).await;
        let after = api.get("/stats").await.ok();
        for table in ["tasks", "projects"] {
            assert!(after[table].as_u64() > before[table].as_u64(), "{table}");
        }
        assert!(after.get("read_only").is_none());
    }
}

#[tokio::test]
async fn the_plain_tasks_path_serves_markdown() {
    for api in servers().await {
        let file = api.get("/tasks").await.ok();
        assert!(file["content"].is_string());
        assert_eq!(file["format"], "markdown");
    }
}

#[tokio::test]
async fn unknown_routes_answer_in_plain_text() {
    for api in servers().await {
        assert_eq!(api.get("/task-options").await.with_status(404), "Not Found");
        let put = api.request("PUT", &format!("/tasks/{}", api.task().await));
        assert_eq!(send(put).await.with_status(404), "Not Found");
    }
}

#[tokio::test]
async fn earlier_servers_lack_events_export_and_authentication() {
    for api in servers_of(&[Old, Current]).await {
        for path in ["/events", "/export", "/auth/self"] {
            api.get(path).await.with_status(404);
        }
        let request = api.request("GET", "/stats").header("Origin", "http://other.invalid");
        send(request).await.ok();
    }
}

#[tokio::test]
async fn agents_models_and_approvals_are_listed() {
    for api in servers().await {
        let agents = api.get("/org/agents").await.ok();
        let main = find(&agents, "main").unwrap();
        assert!(["name", "presence", "defaultModel"].iter().all(|key| main[key].is_string()));
        assert!(api.get("/approvals/pending").await.ok()["approvals"].is_array());

        let catalog = send(api.client.get(format!("{}/models-catalog.json", api.url))).await;
        if api.flavour == Old {
            catalog.with_status(404);
        } else {
            let model = &catalog.ok()["models"][0];
            assert!(["id", "name", "provider"].iter().all(|key| model[key].is_string()));
        }
    }
}

#[tokio::test]
async fn a_malformed_body_is_refused() {
    for api in servers().await {
        send(api.request("POST", "/tasks").body("{")).await.fails(400, "Invalid JSON");
    }
}

#[tokio::test]
async fn replies_carry_a_date_but_no_etag_and_no_compression() {
    for api in servers().await {
        let request = api.request("GET", &format!("/tasks/{}", api.task().await));
        let reply = request.header("Accept-Encoding", "gzip").send().await.unwrap();
        let has = |name| reply.headers().contains_key(name);
        assert!(has("date") && !has("etag") && !has("content-encoding"));
        assert_eq!(reply.headers()["content-type"], "application/json");
    }
}

#[tokio::test]
async fn a_character_split_between_chunks_is_destroyed() {
    for api in servers().await {
        let path = format!("/tasks/{}", api.task().await);
        let (first, second) = r#"{"title":"é"}"#.as_bytes().split_at(11);
        let chunks = stream::iter([first, second].map(Ok::<_, std::io::Error>));
        let request = api.request("PATCH", &path).body(reqwest::Body::wrap_stream(chunks));
        assert_eq!(send(request).await.ok()["title"], "\u{fffd}\u{fffd}");
    }
}

#[tokio::test]
async fn a_large_body_survives_only_if_escaped() {
    for api in servers().await {
        let id = api.task().await;
        let text = "語🦀".repeat(50_000);
        let raw = api.edit(&id, json!({ "description": text })).await.ok();
        assert!(raw["description"].as_str().unwrap().contains('\u{fffd}'));

        let units: String = text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
        let request = api.request("PATCH", &format!("/tasks/{id}"));
        let escaped = send(request.body(format!(r#"{{"description":"{units}"}}"#))).await.ok();
        assert!(escaped["description"] == text);
        api.edit(&id, json!({ "description": "" })).await.ok();
    }
}

#[tokio::test]
async fn only_the_later_server_drops_a_body_above_one_mebibyte() {
    for api in servers().await {
        let id = api.task().await;
        let body = json!({ "title": "Large", "padding": "x".repeat(1 << 20) });
        let reply = api.request("PATCH", &format!("/tasks/{id}")).json(&body).send().await;
        assert_eq!(reply.is_err(), api.flavour == Later);
        assert_eq!(api.read(&id).await["title"] == "Task", api.flavour == Later);
    }
}

#[tokio::test]
async fn an_idle_connection_is_closed() {
    let servers = servers().await;
    let plain = servers.iter().filter_map(|api| api.url.strip_prefix("http://"));
    let closed = join_all(plain.map(async |address| {
        let mut stream = TcpStream::connect(address).await.unwrap();
        let request = format!("GET /api/health HTTP/1.1\r\nHost: {address}\r\n\r\n");
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut received = String::new();
        stream.read_to_string(&mut received).await.unwrap();
        assert!(received.starts_with("HTTP/1.1 200"));
    }));
    tokio::time::timeout(Duration::from_secs(60), closed).await.unwrap();
}
