//! What the server offers beyond syncing: agents, models, history, and hints that something changed.

use std::time::Duration;

use bytes::Bytes;
use clawtray_model::Id;
use futures_util::StreamExt;
use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;
use ts_rs::TS;

use crate::{Failure, Remote, client::PATIENCE};

/// The server sends a heartbeat every 30 seconds.
const SILENT_STREAM: Duration = Duration::from_secs(75);

/// A route that a server may or may not have.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Extra {
    Agents,
    Heartbeats,
    Models,
    Approvals,
    History(Id),
}

impl Extra {
    pub fn route(self) -> String {
        match self {
            Self::Agents => "api/org/agents".into(),
            Self::Heartbeats => "api/agents/status".into(),
            Self::Models => "models-catalog.json".into(),
            Self::Approvals => "api/approvals/pending".into(),
            Self::History(task) => format!("api/tasks/{task}/history"),
        }
    }
}

/// These are not safe to repeat, so they are never queued: a second retry counts twice, and a second
/// claim is refused even to the holder.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum AgentAction {
    Claim { agent: String },
    Release,
    Retry,
}

impl Remote {
    /// The list that the route holds, whether it comes bare or inside an object.
    pub async fn extra(&self, extra: Extra) -> Result<Vec<Value>, Failure> {
        let mut reply = self.get(&extra.route()).await?;
        let key = match extra {
            Extra::Agents | Extra::Heartbeats => "agents",
            Extra::Models => "models",
            Extra::Approvals => "approvals",
            Extra::History(_) => "history",
        };
        match reply.get_mut(key).map(Value::take).unwrap_or(reply) {
            Value::Array(items) => Ok(items),
            _ => Err(Failure::Failed(format!("The server's reply has no {key}."))),
        }
    }

    pub async fn act(&self, task: Id, action: &AgentAction) -> Result<(), Failure> {
        let (route, body) = match action {
            AgentAction::Claim { agent } => {
                ("api/agent/claim".into(), json!({"task_id": task, "agent_name": agent}))
            }
            AgentAction::Release => ("api/agent/release".into(), json!({"task_id": task})),
            AgentAction::Retry => (format!("api/tasks/{task}/retry"), json!({})),
        };
        self.call(Method::POST, &route, Some(&body)).await.map(drop)
    }

    /// Follows the later server's event stream until it ends, calling `hint` on connecting and for each
    /// event. Events have no ids and miss many kinds of write, so their content is never used.
    pub async fn watch(&self, mut hint: impl FnMut()) -> Result<(), Failure> {
        let mut reply = self.open(Method::GET, "api/events", Bytes::new(), PATIENCE).await?;
        hint();
        while let Ok(Some(Ok(chunk))) = timeout(SILENT_STREAM, reply.body.next()).await {
            // A line that starts with a colon is a heartbeat.
            if chunk.split(|byte| *byte == b'\n').any(|line| !line.trim_ascii().is_empty() && line[0] != b':')
            {
                hint();
            }
        }
        Ok(())
    }
}
