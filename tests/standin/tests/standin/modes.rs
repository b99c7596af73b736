//! Servers that answer but cannot be used.

use clawtray_standin::{Backup, Flavour, Mode, Options, Server};
use serde_json::json;
use uuid::Uuid;

use crate::{ask, get};

fn garden(flavour: Flavour) -> (Server, Uuid, Uuid) {
    let server = Server::new(Options { flavour, ..Options::default() });
    let project = server.add_project("Garden");
    let task = server.add_task(project, json!({ "title": "Old" }));
    (server, project, task)
}

#[test]
fn each_route_reports_a_broken_database_its_own_way() {
    let modes = [Mode::DatabaseDown, Mode::NoStorage, Mode::MissingWorkspaceColumn];
    let (_, project, task) = garden(Flavour::Current);
    let body = json!({
        "project_id": project, "task_id": task, "title": "New", "name": "New", "agent_name": "main",
    });
    for (method, path, statuses) in [
        ("GET", "/api/health".into(), [200, 200, 200]),
        ("GET", "/api/stats".into(), [500, 503, 200]),
        ("GET", "/api/tasks/all".into(), [500, 503, 200]),
        ("GET", "/api/projects".into(), [500, 503, 200]),
        ("GET", "/api/approvals/pending".into(), [500, 503, 200]),
        ("GET", "/api/unknown".into(), [404, 503, 404]),
        ("GET", "/models-catalog.json".into(), [200, 503, 200]),
        ("POST", "/api/tasks".into(), [400, 400, 400]),
        ("POST", "/api/projects".into(), [400, 503, 400]),
        ("POST", "/api/agent/claim".into(), [404, 503, 200]),
        ("GET", format!("/api/tasks/{task}"), [400, 503, 200]),
        ("PATCH", format!("/api/tasks/{task}"), [400, 503, 200]),
        ("DELETE", format!("/api/tasks/{task}"), [400, 503, 200]),
        ("POST", format!("/api/tasks/{task}/subtasks"), [404, 503, 200]),
        ("GET", format!("/api/projects/{project}"), [404, 503, 200]),
    ] {
        for (mode, status) in modes.into_iter().zip(statuses) {
            // The same seed gives the same ids.
            let (server, ..) = garden(Flavour::Current);
            server.set_mode(mode);
            assert_eq!(ask(&server, method, &path, body.clone()).0, status, "{mode:?} {method} {path}");
        }
    }
}

#[test]
fn health_admits_to_more_in_each_generation() {
    for (mode, statuses) in
        [(Mode::DatabaseDown, ["ok", "ok", "error"]), (Mode::NoStorage, ["ok", "error", "error"])]
    {
        for (flavour, status) in Flavour::ALL.into_iter().zip(statuses) {
            let (server, ..) = garden(flavour);
            server.set_mode(mode);
            assert_eq!(get(&server, "/api/health").1["status"], status);
        }
    }
}

#[test]
fn a_snapshot_is_stale_and_read_only() {
    let (server, _, task) = garden(Flavour::Later);
    let path = format!("/api/tasks/{task}");
    server.set_mode(Mode::Snapshot);
    server.edit_task(task, json!({ "title": "New" }));
    assert_eq!(get(&server, &path).1["title"], "Old");
    assert_eq!(get(&server, "/api/health").1["status"], "degraded");
    assert_eq!(get(&server, "/api/stats").1["read_only"], true);
    let (status, reply) = ask(&server, "PATCH", &path, json!({ "title": "Mine" }));
    assert!(status == 400 && reply["error"].as_str().unwrap().contains("read-only"));

    server.serve_snapshot(Backup::default());
    assert_eq!(get(&server, "/api/tasks/all"), (200, json!([])));
    server.set_mode(Mode::Healthy);
    assert_eq!(get(&server, &path).1["title"], "New");
}

#[test]
fn what_stands_in_front_stops_clients_but_not_the_rival() {
    for (mode, token, status) in
        [(Mode::LoginPage, None, 200), (Mode::Status(502), None, 502), (Mode::Healthy, Some("secret"), 401)]
    {
        let (server, _, task) = garden(Flavour::Later);
        server.set_mode(mode);
        server.set_token(token);
        assert_eq!(ask(&server, "DELETE", &format!("/api/tasks/{task}"), json!({})).0, status);
        assert!(server.edit_task(task, json!({ "title": "New" }))["deleted_at"].is_null());
        assert_eq!(server.requests().len(), 1);
    }
}
