//! The Sync centre: the queue and the conflicts.

use std::collections::BTreeMap;

use clawtray_engine::{ConflictItem, Engine, Error, QueueItem, QueueStatus, Resolution, Result, model::Side};

use crate::{
    args::{ConflictAction, ConflictId, QueueAction},
    output::{Output, local_time, table, value_text},
};

pub fn queue(engine: &Engine, out: Output, action: Option<QueueAction>) -> Result<()> {
    let heading = match action {
        None => String::new(),
        Some(QueueAction::Retry { id }) => {
            format!("To be tried again at the next sync: {}.\n", engine.retry(id.as_deref())?)
        }
        Some(QueueAction::Discard { id }) => format!("Discarded: {}.\n", engine.discard(&id)?.summary),
    };
    out.print(&engine.queue(u32::MAX)?, |items| match &items[..] {
        [] => heading + "No changes are waiting.",
        items => heading + &table(["ID", "STATE", "CHANGE", "WHY"], 2, items.iter().map(queue_row)),
    })
}

fn queue_row(item: &QueueItem) -> [String; 4] {
    let state = match (item.status, item.retry_at) {
        (QueueStatus::Error, _) => "failed".into(),
        (QueueStatus::Conflict, _) => "in conflict".into(),
        (QueueStatus::Syncing, _) => "sending".into(),
        (_, Some(at)) => format!("next try {}", local_time(at)),
        _ => "waiting".into(),
    };
    [item.id.clone(), state, item.summary.clone(), item.error.clone().unwrap_or_default()]
}

pub fn conflicts(engine: &Engine, out: Output, action: Option<ConflictAction>) -> Result<()> {
    let count = match action {
        None => {
            return out.print(&engine.conflicts(u32::MAX)?, |conflicts| match &conflicts[..] {
                [] => "No conflicts.".into(),
                all => {
                    let all: Vec<_> = all.iter().map(conflict_text).collect();
                    all.join("\n\n") + "\n\nTo decide one, or change how it came out: conflicts resolve NUMBER yours|theirs"
                }
            });
        }
        Some(ConflictAction::Resolve { id: ConflictId::One(id), keep, except }) => {
            let (side, other) = keep.sides();
            let fields: BTreeMap<_, _> = except.into_iter().map(|field| (field, other)).collect();
            return out.print(
                &engine.resolve_conflict(id, &Resolution { all: Some(side), fields })?,
                conflict_text,
            );
        }
        Some(ConflictAction::Resolve { except, .. }) if !except.is_empty() => {
            return Err(Error::Refused("--except goes with one conflict, not with all.".into()));
        }
        Some(ConflictAction::Resolve { keep, .. }) => engine.resolve_all(Some(keep.sides().0))?,
        Some(ConflictAction::Dismiss) => engine.resolve_all(None)?,
    };
    out.print(&count, |count| format!("Conflicts dealt with: {count}."))
}

fn conflict_text(conflict: &ConflictItem) -> String {
    let rows = conflict.fields.iter().map(|clash| {
        let kept = match clash.kept {
            None => "",
            Some(Side::Yours) => "yours",
            Some(Side::Theirs) => "theirs",
        };
        [
            clash.field.clone(),
            kept.into(),
            value_text(&clash.yours),
            value_text(&clash.theirs),
            value_text(&clash.before),
        ]
    });
    let ConflictItem { id, name, explanation, open, .. } = conflict;
    let state = if *open { "open" } else { "settled" };
    format!(
        "{id}. “{name}” ({state})\n{explanation}\n{}",
        table(["FIELD", "KEPT", "YOURS", "THEIRS", "BEFORE"], 2, rows)
    )
}
