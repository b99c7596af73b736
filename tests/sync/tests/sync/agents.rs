//! Claim, release and retry, and what is known of agents.

use std::time::Duration;

use clawtray_engine::remote::AgentAction;
use clawtray_standin::Fault;
use serde_json::json;
use tokio::time::timeout;

use crate::world::{servers, standins};

fn claim() -> AgentAction {
    AgentAction::Claim { agent: "scout".into() }
}

#[tokio::test]
async fn a_task_is_claimed_once_released_and_retried() {
    for world in servers().await {
        let device = world.device().await;
        let id = device.add(world.here(json!({"title": "Not sent yet"})));
        device.act(id, claim()).await.unwrap();
        assert_eq!(device.shown(id)["execution_locked_by"], "scout");
        assert!(device.act(id, claim()).await.unwrap_err().to_string().contains("locked"));
        device.act(id, AgentAction::Release).await.unwrap();
        assert_eq!(device.shown(id)["execution_lock"], false);
        device.act(id, AgentAction::Retry).await.unwrap();
        assert_eq!(device.shown(id)["status"], "ready");
    }
}

#[tokio::test(start_paused = true)]
async fn an_action_is_never_queued_repeated_or_sent_to_a_deleted_task() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        world.link().cut();
        assert!(device.act(id, claim()).await.unwrap_err().to_string().contains("only online"));
        world.link().restore();
        world.fail("POST", "retry", Fault::RunThenDrop);
        device.act(id, AgentAction::Retry).await.unwrap_err();
        world.delete(id);
        device.act(id, claim()).await.unwrap_err();
        device.drain().await;
        assert_eq!(world.writes(), [(format!("POST /api/tasks/{id}/retry"), json!({}))]);
    }
}

#[tokio::test]
async fn history_shows_what_an_edit_changed() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        world.edit(id, json!({"title": "After"}));
        // The server writes its history after it has answered.
        let recorded = async {
            loop {
                let history = device.history(id).await.unwrap().value;
                if let Some(edit) = history.into_iter().find(|entry| entry.after.contains_key("title")) {
                    return edit;
                }
            }
        };
        let edit = timeout(Duration::from_secs(60), recorded).await.unwrap();
        assert_eq!(
            ([&edit.before["title"], &edit.after["title"]], &edit.actor),
            ([&json!("Before"), &json!("After")], &None)
        );
        assert_eq!(device.history(uuid::Uuid::new_v4()).await.unwrap().value, []);
    }
}

#[tokio::test(start_paused = true)]
async fn the_roster_and_history_stay_readable_offline() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        world.ok("POST", "agents/heartbeat", json!({"agent_name": "scout"}));
        let online = (device.fresh_roster().await.unwrap(), device.history(id).await.unwrap());
        assert!(
            online.0.value.agents.iter().any(|agent| agent.id == "scout") && online.1.fetched_at.is_some()
        );
        world.link().cut();
        assert_eq!((device.fresh_roster().await.unwrap(), device.history(id).await.unwrap()), online);
    }
}
