//! Agents: who they are, and how they take and give back work.

use std::cmp::Reverse;

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::context::{Context, Outcome, bad_request, ok};
use crate::{
    db::{
        Heartbeat,
        Recorded::{Detail, Nothing},
        Stamp, Task, column,
    },
    wire::{self, Fields, Reply, given},
};

const LOCK: SignedDuration = SignedDuration::from_mins(15);

/// Id, name and default model. The models are made up.
const AGENTS: [(&str, &str, &str); 4] = [
    ("main", "Main", "local/general"),
    ("ops-agent", "Ops agent", "local/fast"),
    ("research-agent", "Research agent", "local/general"),
    ("coder", "Coder", "local/code"),
];

fn text(fields: &Fields, name: &str) -> Result<Option<String>, String> {
    column::text(given(fields, name).unwrap_or(&Value::Null))
}

fn unlock(task: &mut Task) {
    task.execution_lock = None;
    task.execution_locked_by = None;
}

pub fn claim(cx: &mut Context) -> Outcome {
    let fields = cx.fields()?;
    let (Some(id), Some(agent)) = (text(&fields, "task_id")?, text(&fields, "agent_name")?) else {
        return Err(bad_request("task_id and agent_name required"));
    };
    cx.writable()?;
    let task = cx.find("Task", &id)?;
    let expiry = task.execution_lock.and_then(|at| at.0.checked_add(LOCK).ok());
    if let Some(expiry) = expiry.filter(|expiry| cx.now < *expiry) {
        let holder = task.execution_locked_by.as_deref().unwrap_or("null");
        return Err(format!("Task is locked by {holder} until {}", Stamp(expiry)).into());
    }
    let now = cx.stamp();
    let task = cx.change(&task, |task| {
        task.execution_lock = Some(now);
        task.execution_locked_by = Some(agent.clone());
    });
    // The real route fails to read a hidden task back, then trips over its own clean-up.
    if task.is_hidden() {
        return Err("Release called on client which has already been released to the pool.".into());
    }
    let detail = Detail(json!({ "locked_by": agent, "locked_at": now }));
    cx.record(task.id, "claim", Nothing, detail).actor = agent;
    ok(&json!({ "claimed": true, "task": task.shown() }))
}

pub fn release(cx: &mut Context) -> Outcome {
    let id = text(&cx.fields()?, "task_id")?.ok_or_else(|| bad_request("task_id required"))?;
    cx.writable()?;
    let task = cx.find("Task", &id)?;
    cx.change(&task, unlock);
    let lock = json!({ "locked_by": task.execution_locked_by, "locked_at": task.execution_lock });
    cx.record(task.id, "release", Detail(lock), Nothing);
    ok(&json!({ "released": true }))
}

pub fn retry(cx: &mut Context) -> Outcome {
    cx.writable()?;
    let before = cx.find("Task", cx.path_id())?;
    let after = cx.change(&before, |task| {
        unlock(task);
        task.status = "ready".into();
        task.retry_count = task.retry_count.saturating_add(1);
    });
    let count = |task: &Task| Detail(json!({ "retry_count": task.retry_count }));
    cx.record(after.id, "retry", count(&before), count(&after));
    // Read back after the write, so a hidden task is retried and then reported missing.
    let task = cx.find_visible(cx.path_id())?;
    cx.announce("task:changed", "retry", "task", &task.shown());
    ok(&json!({ "retried": true, "retry_count": task.retry_count, "task": task.shown() }))
}

/// Deleted and archived tasks stay in an agent's queue.
pub fn queue(cx: &mut Context) -> Outcome {
    let agent = cx.query("agent_name");
    let agent = agent.ok_or_else(|| bad_request("agent_name query parameter required"))?;
    cx.readable()?;
    let page = cx.query_count("page").unwrap_or(1);
    let limit = cx.query_count("limit").unwrap_or(50);
    let mut tasks: Vec<_> = cx.db.tasks.all().collect();
    tasks.retain(|task| {
        task.owner.as_ref() == Some(&agent) && matches!(&*task.status, "ready" | "in_progress")
    });
    tasks.sort_by_key(|t| (t.urgency(), t.due_date.is_none(), t.due_date, t.serial));
    let on_page = tasks.chunks(limit).nth(page - 1).unwrap_or_default();
    let summaries = on_page.iter().map(|task| {
        json!({
            "id": task.id, "project_id": task.project_id,
            "title": task.title, "description": task.description,
            "status": task.status, "priority": task.priority,
            "dueDate": task.due_date, "startDate": task.start_date,
            "lockedBy": task.execution_locked_by, "lockedAt": task.execution_lock,
            "retryCount": task.retry_count, "lastRun": null,
        })
    });
    let total = tasks.len();
    ok(&json!({
        "agent": agent,
        "tasks": summaries.collect::<Value>(),
        "pagination": {
            "page": page, "limit": limit, "total": total, "totalPages": total.div_ceil(limit),
        },
    }))
}

pub fn heartbeat(cx: &mut Context) -> Outcome {
    let fields = cx.fields()?;
    let name = text(&fields, "agent_name")?.ok_or_else(|| bad_request("agent_name required"))?;
    cx.writable()?;
    let beat = Heartbeat {
        agent_name: name.clone(),
        last_seen_at: cx.stamp(),
        status: text(&fields, "status")?.unwrap_or_else(|| "online".into()),
        metadata: json!({}),
    };
    cx.db.heartbeats.insert(name, beat);
    ok(&json!({ "ok": true }))
}

pub fn statuses(cx: &mut Context) -> Outcome {
    cx.readable()?;
    let mut beats: Vec<_> = cx.db.heartbeats.values().collect();
    beats.sort_by_key(|beat| Reverse(beat.last_seen_at));
    ok(&json!({ "agents": beats }))
}

/// The real entries also carry departments and queue summaries.
pub fn directory(cx: &Context) -> Reply {
    let agents = AGENTS.map(|(id, name, model)| {
        let seen = cx.db.heartbeats.get(id).map(|beat| beat.last_seen_at);
        json!({
            "id": id, "agentId": id, "name": name, "displayName": name, "defaultModel": model,
            "presence": if seen.is_some() { "idle" } else { "offline" },
            "online": seen.is_some(), "lastSeenAt": seen,
        })
    });
    wire::json(200, &agents)
}

pub fn models() -> Reply {
    let models = ["general", "fast", "code"].map(|name| {
        json!({
            "id": format!("local/{name}"), "name": name, "provider": "local",
            "displayName": format!("{name} · local"),
        })
    });
    wire::json(200, &json!({ "models": models }))
}

pub fn approvals(cx: &mut Context) -> Outcome {
    cx.readable()?;
    ok(&json!({ "approvals": [] }))
}
