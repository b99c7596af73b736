//! Routes about the server itself.

use serde_json::json;

use super::context::{Context, Outcome, READ_ONLY, ok};
use crate::{
    Flavour, Mode,
    db::{Stamp, WORKFLOW},
    wire::{self, Reply, given},
};

const MARKDOWN_FILE: &str = "workspace/tasks.md";

/// Always 200, and only the later server notices a database that has gone away.
pub fn health(cx: &Context) -> Reply {
    let (status, storage, note) = match (cx.mode, cx.flavour) {
        (Mode::NoStorage, Flavour::Old) => ("ok", "disabled", None),
        (_, Flavour::Old) => ("ok", "initialized", None),
        (Mode::NoStorage, _) => ("error", "disabled", Some("No task storage backend is available")),
        (Mode::Snapshot, _) => ("degraded", "json_snapshot", Some(READ_ONLY)),
        (Mode::DatabaseDown, Flavour::Later) => ("error", "postgres", None),
        _ => ("ok", "postgres", None),
    };
    let mut health = json!({
        "status": status, "timestamp": Stamp(cx.now), "asana_storage": storage,
        "storage_type": "postgres", "port": 3876,
    });
    if cx.flavour != Flavour::Old {
        health["storage_mode"] = json!(storage);
        health["storage_note"] = json!(note);
    }
    wire::json(200, &health)
}

/// Counts rows, so deleted tasks and hidden projects are included.
pub fn stats(cx: &mut Context) -> Outcome {
    cx.readable()?;
    let mut stats = json!({
        "projects": cx.db.projects.len(), "tasks": cx.db.tasks.len(), "workflows": 1,
        "audit_entries": cx.db.history_len, "last_updated": Stamp(cx.now),
    });
    if cx.mode == Mode::Snapshot {
        stats["storage_mode"] = json!("json_snapshot");
        stats["read_only"] = json!(true);
    }
    ok(&stats)
}

pub fn export(cx: &mut Context) -> Outcome {
    cx.readable()?;
    ok(&json!({
        "version": 1,
        "exportedAt": Stamp(cx.now),
        "projects": cx.db.projects,
        "tasks": cx.db.tasks.all().collect::<Vec<_>>(),
        "workflows": [{ "id": WORKFLOW, "name": "Default Workflow", "is_default": true }],
        "auditLog": cx.db.history.values().flatten().collect::<Vec<_>>(),
        "settings": {},
    }))
}

/// The path that looks like the task list is a relic that serves one Markdown file.
pub fn markdown() -> Reply {
    let file = json!({ "content": "# tasks\n", "path": MARKDOWN_FILE, "format": "markdown" });
    wire::json(200, &file)
}

/// With no storage, a create lands on the relic too, which would overwrite its file.
pub fn write_markdown(cx: &Context) -> Reply {
    match cx.fields() {
        Ok(fields) if given(&fields, "content").is_some() => {
            wire::json(200, &json!({ "success": true, "path": MARKDOWN_FILE }))
        }
        Ok(_) => wire::error(400, "Missing content field"),
        Err(message) => wire::error(400, &message),
    }
}

pub fn auth_self(cx: &Context) -> Reply {
    let state = json!({
        "authenticated": cx.authenticated,
        "mode": if cx.token_required { "token" } else { "open" },
        "tokenRequired": cx.token_required,
        "actor": cx.authenticated.then_some("dashboard-operator"),
        "role": cx.authenticated.then_some("operator"),
    });
    wire::json(200, &state)
}

/// Only the opening of the stream; a listener keeps it going.
pub fn events() -> Reply {
    wire::raw(200, wire::EVENT_STREAM, ": connected\n\n")
}
