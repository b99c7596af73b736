//! Backups, and the recovered changes that wait for review.

use clap::Subcommand;
use clawtray_engine::{Engine, RecoveredItem, Result, Reviewed};
use indicatif::HumanBytes;

use crate::{
    output::{Output, local_time, table, value_text},
    server::block_on,
};

#[derive(Subcommand)]
pub enum BackupAction {
    /// List them, newest first
    List,
    /// Make one now
    Now,
    /// Go back to one, after backing up today's data. Unsent changes then wait in `recovered`
    Restore { name: String },
}

#[derive(Subcommand)]
pub enum RecoveredAction {
    /// Queue one, or all that can be, for the next sync
    Apply(Which),
    /// Drop one, or all, for good
    Discard(Which),
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Which {
    id: Option<String>,
    /// Every recovered change
    #[arg(long)]
    all: bool,
}

pub fn backup(engine: &Engine, out: Output, action: Option<BackupAction>) -> Result<()> {
    match action.unwrap_or(BackupAction::List) {
        BackupAction::List => out.print(&engine.backups()?, |backups| {
            let rows = backups
                .iter()
                .map(|it| [it.name.clone(), local_time(it.made), HumanBytes(it.bytes).to_string()]);
            if backups.is_empty() {
                "There are no backups yet.".into()
            } else {
                table(["NAME", "MADE", "SIZE"], 3, rows)
            }
        }),
        BackupAction::Now => {
            out.print(&engine.back_up()?, |made| format!("Backed up to {}.", made.path.display()))
        }
        BackupAction::Restore { name } => {
            let restored = block_on(engine.restore_backup(&name))?;
            let waiting = engine.status()?.recovered;
            out.print(&restored, |backup| {
                let made = local_time(backup.made);
                format!("Restored the backup of {made}. Unsent changes that wait in `clawtray-cli recovered`: {waiting}.")
            })
        }
    }
}

pub fn recovered(engine: &Engine, out: Output, action: Option<RecoveredAction>) -> Result<()> {
    let (verb, reviewed) = match action {
        Some(RecoveredAction::Apply(which)) => ("Applied", engine.apply_recovered(which.id.as_deref())?),
        Some(RecoveredAction::Discard(which)) => {
            ("Discarded", engine.discard_recovered(which.id.as_deref())?)
        }
        None => {
            return out.print(&engine.recovered(u32::MAX)?, |items| match &items[..] {
                [] => "No recovered changes wait for review.".into(),
                items => {
                    table(["ID", "CHANGE", "EFFECT"], 1, items.iter().map(row))
                        + "\n\nTo decide: recovered apply|discard ID, or --all"
                }
            });
        }
    };
    out.print(&reviewed, |Reviewed { done, left }| format!("{verb}: {done}. Still to review: {left}."))
}

fn row(RecoveredItem { item, effects, note, .. }: &RecoveredItem) -> [String; 3] {
    let effects =
        effects.iter().map(|it| format!("{}: {} → {}", it.label, value_text(&it.now), value_text(&it.then)));
    [item.id.clone(), item.summary.clone(), effects.chain(note.clone()).collect::<Vec<_>>().join("; ")]
}
