//! The page sends back all that it was given. Only what the user changed may reach the server.

use clawtray_engine::model::Id;
use serde_json::{Value, json};

use crate::rig::Rig;

async fn rig_with_task() -> (Rig, Id) {
    let rig = Rig::new().await;
    let task = json!({
        "title": "Sow", "description": "In rows\n", "priority": "low", "owner": "someone",
        "labels": ["beds", "spring"], "due_date": "2027-03-01", "estimated_effort": 1.5,
        "metadata": {"openclaw": {"runtime": {"state": "idle"}}},
    });
    let id = rig.add(task).await;
    (rig, id)
}

fn with(mut body: Value, changes: Value) -> Value {
    body.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    body
}

/// What the old dashboard's checkbox sends.
fn ticked(task: &Value, status: &str) -> Value {
    let changes = json!({"status": status, "completed": status == "completed", "execution_lock": false});
    let mut body = with(task.clone(), changes);
    body.as_object_mut().unwrap().retain(|name, _| !matches!(name.as_str(), "title" | "updated_at"));
    body
}

/// What the current dashboard's form sends, when it does not offer the task's owner.
fn form(task: &Value, changes: Value) -> Value {
    let shown = json!({
        "title": task["title"], "description": task["description"].as_str().unwrap().trim(),
        "status": task["status"], "priority": task["priority"], "owner": null,
        "category": task["category"], "labels": [task["category"]], "start_date": null,
        "due_date": task["due_date"], "recurrence_rule": null, "metadata": task["metadata"],
    });
    with(shown, changes)
}

/// Gives what reached the server.
async fn save(rig: &Rig, id: Id, body: Value) -> Value {
    rig.server.clear_requests();
    let (status, reply) = rig.window.send("PATCH", &format!("/api/tasks/{id}"), &body).await;
    assert_eq!(status, 200, "{reply}");
    rig.device.drain().await;
    rig.writes().into()
}

fn conflicts(rig: &Rig) -> usize {
    rig.device.conflicts(9).unwrap().len()
}

#[tokio::test]
async fn a_whole_task_with_the_servers_timestamps_moves_no_date() {
    let (rig, id) = rig_with_task().await;
    let as_the_server_has_it = rig.server.task(id).unwrap();
    assert_eq!(save(&rig, id, as_the_server_has_it.clone()).await, json!([]));
    assert_eq!(
        save(&rig, id, ticked(&as_the_server_has_it, "completed")).await,
        json!([{"status": "completed"}])
    );
}

#[tokio::test]
async fn an_echo_undoes_no_agents_edit_across_a_restart_and_newer_copies() {
    let (rig, id) = rig_with_task().await;
    let held = rig.list().await.remove(0);
    rig.agent_edits(id, json!({"priority": "high", "due_date": "2027-04-01"})).await;
    rig.window.json(&format!("/api/views/board?project_id={}", rig.project)).await;
    rig.agent_edits(id, json!({"labels": ["urgent"], "metadata": {}})).await;
    let rig = rig.restart().await;

    // The old dashboard ignores each reply, and goes on from its own copy.
    for status in ["completed", "backlog", "completed"] {
        assert_eq!(save(&rig, id, ticked(&held, status)).await, json!([{"status": status}]));
    }
    assert_eq!(conflicts(&rig), 0);
}

#[tokio::test]
async fn a_form_loses_no_label_owner_or_white_space_that_it_cannot_show() {
    let (rig, id) = rig_with_task().await;
    let held = rig.list().await.remove(0);
    assert_eq!(save(&rig, id, form(&held, json!({}))).await, json!([]));
    let renamed = form(&held, json!({"category": "pots", "labels": ["pots"], "due_date": null}));
    assert_eq!(save(&rig, id, renamed).await, json!([{"labels": ["pots", "spring"], "due_date": null}]));
}

#[tokio::test]
async fn the_old_form_changes_only_what_the_user_did() {
    let (rig, id) = rig_with_task().await;
    let held = rig.list().await.remove(0);
    let mut body = form(&held, json!({"estimated_effort": 1.5, "actual_effort": null}));
    body["metadata"]["openclaw"]["created_via"] = json!("dashboard");
    assert_eq!(save(&rig, id, body).await, json!([{"owner": null}]));
}

#[tokio::test]
async fn an_owner_that_the_form_offers_can_be_removed() {
    let (rig, id) = rig_with_task().await;
    let offered = rig.window.json("/api/org/agents").await[0]["id"].take();
    rig.agent_edits(id, json!({"owner": offered})).await;
    let rig = rig.restart().await;
    let held = rig.list().await.remove(0);
    assert_eq!(save(&rig, id, form(&held, json!({}))).await, json!([{"owner": null}]));
}

#[tokio::test]
async fn changing_what_an_agent_also_changed_is_a_conflict() {
    let (rig, id) = rig_with_task().await;
    let held = rig.list().await.remove(0);
    rig.agent_edits(id, json!({"priority": "high"})).await;
    save(&rig, id, form(&held, json!({"priority": "critical"}))).await;
    assert_eq!(conflicts(&rig), 1);
}

#[tokio::test]
async fn a_value_that_may_be_stale_or_put_back_is_never_dropped_in_silence() {
    for (changes, sent) in
        [(json!({"title": "Reap"}), json!([{"title": "Reap"}])), (json!({}), json!([{"priority": "low"}]))]
    {
        let (rig, id) = rig_with_task().await;
        let held = rig.list().await.remove(0);
        rig.agent_edits(id, json!({"priority": "high"})).await;
        rig.list().await;
        assert_eq!(save(&rig, id, form(&held, changes)).await, sent);
        assert_eq!(conflicts(&rig), 1);
    }
}

#[tokio::test]
async fn a_form_that_shows_the_newer_copy_can_put_a_value_back() {
    let (rig, id) = rig_with_task().await;
    rig.list().await;
    rig.agent_edits(id, json!({"priority": "high", "description": "Done by an agent"})).await;
    let held = rig.list().await.remove(0);
    assert_eq!(save(&rig, id, form(&held, json!({"priority": "low"}))).await, json!([{"priority": "low"}]));
    assert_eq!(conflicts(&rig), 0);
}

#[tokio::test]
async fn ticking_a_repeating_task_gives_one_successor_and_a_reload() {
    let rig = Rig::new().await;
    let id = rig.add(json!({"title": "Water", "recurrence_rule": "weekly", "due_date": "2027-03-01"})).await;
    let held = rig.list().await.remove(0);
    for status in ["completed", "backlog", "completed"] {
        save(&rig, id, ticked(&held, status)).await;
    }
    let dates: Vec<_> = rig.list().await.iter().map(|task| task["due_date"].clone()).collect();
    assert_eq!((json!(dates), rig.server.task_count()), (json!(["2027-03-01", "2027-03-08"]), 2));
    assert_eq!(rig.window.bar().await["mustReload"], true);
}
