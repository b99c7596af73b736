//! The log: a file a day, for a week. It holds states and counts, never a task's text or a secret.

use std::path::Path;

use clawtray_engine::SyncStatus;
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

const KEPT_DAYS: usize = 7;

pub fn start(data_dir: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let folder = data_dir.join("logs");
    // The appender would make it, but only after complaining that it is missing.
    std::fs::create_dir_all(&folder)?;
    let files = Builder::new().rotation(Rotation::DAILY).filename_suffix("log").max_log_files(KEPT_DAYS);
    // Libraries are left out, because we cannot vouch for what they write.
    let ours = Targets::new().with_target("clawtray", tracing::Level::INFO);
    let layer = fmt::layer().with_writer(files.build(folder)?).with_filter(ours);
    tracing_subscriber::registry().with(layer).init();
    tracing::info!("Clawtray {} started", env!("CARGO_PKG_VERSION"));
    Ok(())
}

/// Notes a change in how sync stands. An outage's message may quote the server, so only its cause is written.
pub fn note(last: &mut Option<SyncStatus>, status: &SyncStatus) {
    let gist = |status: &SyncStatus| {
        (status.outage.as_ref().map(|outage| outage.cause), status.failed, status.conflicts)
    };
    if last.replace(status.clone()).is_none_or(|last| gist(&last) != gist(status)) {
        let (outage, failed, conflicts) = gist(status);
        tracing::info!(?outage, pending = status.pending, failed, conflicts, "sync");
    }
}
