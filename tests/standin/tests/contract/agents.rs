//! Claims, retries and heartbeats.

use jiff::SignedDuration;
use serde_json::json;

use crate::api::*;

async fn claim(api: &Api, id: &str, agent: &str) -> Reply {
    api.post("/agent/claim", json!({ "task_id": id, "agent_name": agent })).await
}

#[tokio::test]
async fn a_claim_locks_out_even_its_holder_for_fifteen_minutes() {
    for api in servers().await {
        let id = api.task().await;
        let reply = claim(&api, &id, "main").await.ok();
        assert_eq!(reply, json!({ "claimed": true, "task": api.read(&id).await }));
        let until = instant(&reply["task"]["execution_lock"]) + SignedDuration::from_mins(15);
        for agent in ["main", "coder"] {
            let message = format!("Task is locked by main until {until:.3}");
            claim(&api, &id, agent).await.fails(409, &message);
        }
        let history = api.history(&id, 2).await;
        assert!(history.iter().any(|entry| entry["action"] == "claim" && entry["actor"] == "main"));

        api.edit(&id, json!({ "execution_lock": "2020-01-01T00:00:00Z" })).await.ok();
        assert_eq!(claim(&api, &id, "coder").await.ok()["task"]["execution_locked_by"], "coder");
    }
}

#[tokio::test]
async fn a_lock_stops_nobody_from_editing_or_releasing() {
    for api in servers().await {
        let id = api.task().await;
        claim(&api, &id, "main").await.ok();
        let edited = api.edit(&id, json!({ "title": "New" })).await.ok();
        assert_eq!(edited["execution_locked_by"], "main");
        for _ in 0..2 {
            let reply = api.post("/agent/release", json!({ "task_id": id })).await;
            assert_eq!(reply.ok(), json!({ "released": true }));
        }
        let unlocked = json!({ "execution_lock": null, "execution_locked_by": null });
        assert_has(&api.read(&id).await, unlocked);
    }
}

#[tokio::test]
async fn claim_and_release_need_a_task() {
    for api in servers().await {
        claim(&api, "", "main").await.fails(400, "task_id and agent_name required");
        claim(&api, &new_id(), "main").await.fails(404, "Task not found: ");
        api.post("/agent/release", json!({})).await.fails(400, "task_id required");
        let unknown = api.post("/agent/release", json!({ "task_id": new_id() })).await;
        unknown.fails(404, "Task not found: ");
    }
}

#[tokio::test]
async fn every_retry_counts_and_reopens_even_a_completed_task() {
    for api in servers().await {
        let id = api.task_with(json!({ "status": "completed" })).await;
        claim(&api, &id, "main").await.ok();
        for count in 1..=2 {
            let reply = api.act(&id, "retry", json!({})).await.ok();
            assert_has(&reply, json!({ "retried": true, "retry_count": count }));
            assert_has(&reply["task"], json!({ "status": "ready", "execution_lock": null }));
        }
    }
}

#[tokio::test]
async fn claim_and_retry_of_a_deleted_task_give_404_yet_take_effect() {
    for api in servers().await {
        let id = api.task().await;
        api.remove(&id).await.ok();
        api.act(&id, "retry", json!({})).await.fails(404, "Task not found: ");
        claim(&api, &id, "main").await.fails(404, "Release called on client");
        assert_has(&api.read(&id).await, json!({ "retry_count": 1, "execution_locked_by": "main" }));
    }
}

#[tokio::test]
async fn an_agents_queue_still_lists_deleted_tasks() {
    for api in servers().await {
        let agent = new_id();
        api.task_with(json!({ "owner": agent, "status": "backlog" })).await;
        let id = api.task_with(json!({ "owner": agent, "status": "ready" })).await;
        api.remove(&id).await.ok();
        let queue = api.get(&format!("/views/agent?agent_name={agent}")).await.ok();
        assert_eq!(ids(&queue["tasks"]), [id]);
        let pages = json!({ "page": 1, "limit": 50, "total": 1, "totalPages": 1 });
        assert_eq!(queue["pagination"], pages);
    }
}

#[tokio::test]
async fn a_heartbeat_shows_in_the_statuses() {
    for api in servers().await {
        let beat = json!({ "agent_name": "contract" });
        assert_eq!(api.post("/agents/heartbeat", beat).await.ok(), json!({ "ok": true }));
        let reply = api.get("/agents/status").await.ok();
        let agents = reply["agents"].as_array().unwrap();
        let agent = agents.iter().find(|agent| agent["agent_name"] == "contract").unwrap();
        assert_has(agent, json!({ "status": "online", "metadata": {} }));
        instant(&agent["last_seen_at"]);
        api.post("/agents/heartbeat", json!({})).await.fails(400, "agent_name required");
    }
}
