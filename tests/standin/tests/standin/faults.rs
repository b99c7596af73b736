//! Failures of the network.

use std::time::Duration;

use clawtray_standin::{Fault, Flavour, Listener, Options, Rule, Server};
use futures_util::future::join_all;
use reqwest::{Client, Response};
use serde_json::{Value, json};
use tokio::task::JoinHandle;
use uuid::Uuid;

/// A listening server with one task, titled "Old".
struct Scene {
    server: Server,
    listener: Listener,
    client: Client,
    project: Uuid,
    task: Uuid,
}

impl Scene {
    async fn new() -> Self {
        let server = Server::new(Options { flavour: Flavour::Later, ..Options::default() });
        let project = server.add_project("Garden");
        let task = server.add_task(project, json!({ "title": "Old" }));
        Self { listener: server.listen().await, client: crate::client(), server, project, task }
    }

    /// Sends at once, whether or not the result is awaited.
    fn start_rename(&self, title: &str) -> JoinHandle<reqwest::Result<Response>> {
        let url = format!("{}/api/tasks/{}", self.listener.url(), self.task);
        tokio::spawn(self.client.patch(url).json(&json!({ "title": title })).send())
    }

    async fn rename(&self, title: &str) -> Option<u16> {
        let reply = self.start_rename(title).await.unwrap();
        reply.ok().map(|reply| reply.status().as_u16())
    }

    fn title(&self) -> Value {
        self.server.task(self.task).unwrap()["title"].take()
    }

    fn rule(fault: Fault) -> Rule {
        Rule::new("PATCH", "/tasks/", fault)
    }
}

#[tokio::test]
async fn each_fault_decides_the_reply_and_whether_the_request_runs() {
    for (fault, status, title) in [
        (Fault::error(409, "Conflict"), Some(409), "Old"),
        (Fault::run_then_error(400, "Connection terminated unexpectedly"), Some(400), "New"),
        (Fault::Drop, None, "Old"),
        (Fault::RunThenDrop, None, "New"),
        (Fault::Redirect("/sign-in".into()), Some(307), "Old"),
    ] {
        let scene = Scene::new().await;
        scene.listener.inject(Scene::rule(fault.clone()));
        assert_eq!((scene.rename("New").await, scene.title()), (status, json!(title)), "{fault:?}");
        assert_eq!(scene.server.requests()[0].body, json!({ "title": "New" }));
        assert_eq!(scene.rename("Again").await, Some(200));
    }
}

#[tokio::test]
async fn a_rule_matches_method_path_and_body_the_given_number_of_times() {
    let scene = Scene::new().await;
    let fault = Fault::error(500, "Injected");
    scene.listener.inject(Rule::new("POST", "/tasks/", fault.clone()));
    scene.listener.inject(Rule::new("*", "/projects", fault.clone()));
    let rule = scene.listener.inject(Scene::rule(fault).body("Bad").times(2));
    for (title, status) in [("Good", 200), ("Bad", 500), ("Bad", 500), ("Bad", 200)] {
        assert_eq!(scene.rename(title).await, Some(status));
    }
    assert_eq!(rule.hits(), 2);
}

#[tokio::test]
async fn an_abandoned_request_lands_after_its_successor() {
    let scene = Scene::new().await;
    let held = scene.listener.inject(Scene::rule(Fault::HoldBefore));
    let abandoned = scene.start_rename("First");
    held.arrived().await;
    abandoned.abort();
    scene.listener.cut();
    scene.listener.restore();
    scene.rename("Second").await;
    assert_eq!(scene.title(), "Second");
    held.release();
    held.finished().await;
    assert_eq!(scene.title(), "First");
}

#[tokio::test]
async fn a_held_reply_is_stale_when_it_arrives() {
    let scene = Scene::new().await;
    let held = scene.listener.inject(Scene::rule(Fault::HoldAfter));
    let request = scene.start_rename("Mine");
    held.arrived().await;
    scene.server.edit_task(scene.task, json!({ "title": "Theirs" }));
    held.release();
    let reply: Value = request.await.unwrap().unwrap().json().await.unwrap();
    assert_eq!((&reply["title"], scene.title()), (&json!("Mine"), json!("Theirs")));
}

#[tokio::test]
async fn a_cut_body_fails_after_a_good_status() {
    let scene = Scene::new().await;
    scene.listener.inject(Scene::rule(Fault::CutBody));
    let reply = scene.start_rename("New").await.unwrap().unwrap();
    assert_eq!(reply.status(), 200);
    assert!(reply.bytes().await.is_err());
}

#[tokio::test]
async fn an_endless_body_outlasts_its_reader() {
    let scene = Scene::new().await;
    scene.listener.inject(Scene::rule(Fault::EndlessBody));
    let mut reply = scene.start_rename("New").await.unwrap().unwrap();
    let mut read = 0;
    while read < 8 << 20 {
        read += reply.chunk().await.unwrap().unwrap().len();
    }
}

#[tokio::test]
async fn a_cut_drops_open_connections_and_refuses_new_ones_until_restored() {
    let scene = Scene::new().await;
    let url = format!("{}/api/events", scene.listener.url());
    let events = scene.client.get(&url).send().await.unwrap();
    for _ in 0..2 {
        scene.listener.cut();
    }
    assert!(events.bytes().await.is_err());
    assert!(scene.client.get(&url).send().await.unwrap_err().is_connect());
    for _ in 0..2 {
        scene.listener.restore();
    }
    assert_eq!(scene.rename("New").await, Some(200));
}

#[tokio::test]
async fn the_peak_counts_requests_that_overlap() {
    let scene = Scene::new().await;
    scene.rename("Alone").await;
    assert_eq!(scene.listener.peak_concurrency(), 1);
    let held = scene.listener.inject(Scene::rule(Fault::HoldBefore).always());
    let requests = ["a", "b", "c"].map(|title| scene.start_rename(title));
    held.arrived_times(3).await;
    scene.listener.clear_faults();
    join_all(requests).await;
    assert_eq!(scene.listener.peak_concurrency(), 3);
}

#[tokio::test]
async fn a_request_under_latency_is_overtaken() {
    let scene = Scene::new().await;
    scene.listener.set_latency(Duration::from_secs(3600));
    let _slow = scene.start_rename("Slow");
    scene.server.until(|server| !server.requests().is_empty()).await;
    scene.listener.set_latency(Duration::ZERO);
    scene.rename("Fast").await;
    assert_eq!((scene.title(), scene.listener.peak_concurrency()), (json!("Fast"), 2));
}

#[tokio::test]
async fn a_prefixed_server_answers_only_below_its_prefix() {
    let server = Server::default();
    let listener = server.listen_under("/claw/").await;
    let root = format!("http://127.0.0.1:{}", listener.port());
    assert_eq!(listener.url(), format!("{root}/claw"));
    for (path, status) in [("/claw/api/health", 200), ("/api/health", 404), ("/claws", 404)] {
        let reply = crate::client().get(format!("{root}{path}")).send().await.unwrap();
        assert_eq!(reply.status(), status, "{path}");
    }
    assert_eq!(server.requests()[0].path, "/api/health");
}

#[tokio::test]
async fn a_create_beneath_a_parent_cycle_hangs_until_the_cycle_is_broken() {
    let Scene { server, listener, client, project, task } = Scene::new().await;
    server.edit_task(task, json!({ "parent_task_id": task }));
    let child =
        json!({ "id": Uuid::new_v4(), "project_id": project, "title": "Child", "parent_task_id": task });
    assert_eq!(server.call("POST", "/api/tasks", child.clone()).0, 504);

    let url = format!("{}/api/tasks", listener.url());
    let request = tokio::spawn(client.post(url).json(&child).send());
    server.until(|server| !server.requests().is_empty()).await;
    server.edit_task(task, json!({ "parent_task_id": null }));
    assert_eq!(request.await.unwrap().unwrap().status(), 201);
}
