use clawtray_standin::{Fault, Mode, Rule};
use serde_json::json;

use crate::rig::Rig;

#[tokio::test]
async fn offline_after_a_restart_what_was_seen_loads_and_the_rest_says_so() {
    let rig = Rig::new().await;
    let (page, agents) = (rig.window.navigate("/").await, rig.window.get("/api/org/agents").await);
    assert!(rig.window.bar().await["outage"].is_null());
    rig.go_offline().await;
    let rig = rig.restart().await;

    assert_eq!(rig.window.navigate("/").await, page);
    assert_eq!(rig.window.get("/api/org/agents").await, agents);
    let bar = rig.window.bar().await;
    assert!(bar["outage"].is_string() && bar["dataFrom"].is_i64() && bar["isMissing"] == false, "{bar}");

    for (status, text) in
        [rig.window.navigate("/reports").await, rig.window.get("/api/approvals/pending").await]
    {
        assert!(status == 503 && text.contains("has not been opened online yet"), "{text}");
    }
    assert_eq!(rig.window.bar().await["isMissing"], true);
}

#[tokio::test]
async fn whatever_answers_in_the_servers_place_never_replaces_a_cached_reply() {
    let rig = Rig::new().await;
    let projects = rig.window.get("/api/projects").await;
    for mode in [Mode::LoginPage, Mode::Status(502), Mode::Status(401)] {
        rig.server.set_mode(mode);
        assert_eq!(rig.window.get("/api/projects").await, projects, "{mode:?}");
    }
    rig.server.set_mode(Mode::Healthy);
    rig.link.inject(Rule::new("GET", "/api/projects", Fault::CutBody));
    assert_eq!(rig.window.get("/api/projects").await, projects);

    rig.server.set_mode(Mode::DatabaseDown);
    assert_eq!(rig.window.get("/api/projects").await.0, 500);
    rig.go_offline().await;
    assert_eq!(rig.window.get("/api/projects").await, projects);
}

#[tokio::test]
async fn other_writes_pass_once_online_and_are_never_queued_or_repeated() {
    let rig = Rig::new().await;
    let beat = async |name: &str| {
        rig.window.send("POST", "/api/agents/heartbeat", &json!({"agent_name": name})).await
    };
    assert_eq!(beat("passed").await.0, 200);

    rig.link.inject(Rule::new("POST", "heartbeat", Fault::RunThenDrop));
    let (status, unanswered) = beat("unanswered").await;
    assert!(status == 503 && unanswered["error"].as_str().unwrap().contains("may or may not"));

    rig.go_offline().await;
    let (status, refused) = beat("offline").await;
    assert!(status == 503 && refused["error"].as_str().unwrap().contains("will not be sent later"));
    rig.come_back().await;
    assert_eq!(rig.writes(), [json!({"agent_name": "passed"}), json!({"agent_name": "unanswered"})]);
}

#[tokio::test]
async fn events_stream_through_and_the_read_that_follows_one_is_fresh() {
    let rig = Rig::new().await;
    let listen = || rig.window.request("GET", "/api/events").header("accept", "text/event-stream").send();
    let mut events = listen().await.unwrap();
    events.chunk().await.unwrap();
    assert_eq!(rig.list().await.len(), 0);

    rig.server.add_task(rig.project, json!({"title": "From an agent"}));
    assert!(events.chunk().await.unwrap().unwrap().starts_with(b"event: task:changed"));
    assert_eq!(rig.list().await[0]["title"], "From an agent");

    rig.go_offline().await;
    assert!(listen().await.unwrap().text().await.unwrap().starts_with("retry:"));
}

#[tokio::test]
async fn a_reply_too_large_to_keep_still_passes_whole() {
    let rig = Rig::new().await;
    let large = json!("x".repeat(9 << 20)).to_string();
    rig.link.inject(Rule::new("GET", "/api/export", Fault::Reply(200, large.clone())));
    assert!(rig.window.get("/api/export").await == (200, large));
    rig.go_offline().await;
    assert_eq!(rig.window.get("/api/export").await.0, 503);
}
