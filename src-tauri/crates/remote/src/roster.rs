//! The replies of [`crate::Extra`] routes, read leniently.

use clawtray_model::{
    Fields, Timestamp, Update,
    fields::*,
    task_object::{normalise, object},
};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{DateLine, read_date};

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    /// What a task's `owner` holds.
    pub id: String,
    pub name: String,
    pub presence: Option<String>,
    #[ts(as = "Option<String>")]
    pub last_seen: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Model {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct HistoryEntry {
    pub action: String,
    /// The server names an actor only for claims.
    pub actor: Option<String>,
    #[ts(as = "String")]
    pub at: Timestamp,
    /// The fields that an edit changed, before and after.
    pub before: Fields,
    pub after: Fields,
}

fn text(row: &Value, key: &str) -> Option<String> {
    row[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

impl Agent {
    /// The configured agents, and any others that have sent a heartbeat.
    pub fn list(configured: &[Value], heartbeats: &[Value]) -> Vec<Self> {
        let configured = configured.iter().filter_map(|row| {
            let id = text(row, "id")?;
            let name = text(row, "name").unwrap_or_else(|| id.clone());
            Some(Self { id, name, presence: text(row, "presence"), last_seen: None })
        });
        let mut agents: Vec<Self> = configured.collect();
        for (row, id) in heartbeats.iter().filter_map(|row| Some((row, text(row, "agent_name")?))) {
            let place = agents.iter().position(|agent| agent.id == id).unwrap_or_else(|| {
                agents.push(Self { name: id.clone(), id, presence: text(row, "status"), ..Self::default() });
                agents.len() - 1
            });
            agents[place].last_seen = text(row, "last_seen_at").and_then(|at| at.parse().ok());
        }
        agents
    }
}

impl Model {
    pub fn read(row: &Value) -> Option<Self> {
        let id = text(row, "id")?;
        Some(Self { name: text(row, "name").unwrap_or_else(|| id.clone()), id })
    }
}

impl HistoryEntry {
    pub fn read(row: &Value, dates: Option<DateLine>) -> Option<Self> {
        let task = |key: &str| normalise(object(Some(row[key].clone())), |text| read_date(text, dates));
        let fields = |key| task(key).map(|task| clawtray_model::Record::from(task).fields());
        let mut edit = fields("old_value")
            .zip(fields("new_value"))
            .map(|(old, new)| Update::between(&old, &new))
            .unwrap_or_default();
        // The action says this already.
        edit.before.remove(SHELF);
        edit.after.remove(SHELF);
        Some(Self {
            action: text(row, "action")?,
            actor: text(row, "actor").filter(|actor| actor != "system"),
            at: text(row, "timestamp")?.parse().ok()?,
            before: edit.before,
            after: edit.after,
        })
    }
}
