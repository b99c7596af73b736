//! Daily backups, on a thread of their own.

use std::{io, thread, time::Duration};

use clawtray_engine::Engine;

/// By then the window is up, and the first sync is usually over.
const AFTER_START: Duration = Duration::from_secs(30);
const CHECK_EVERY: Duration = Duration::from_secs(600);

pub fn start(engine: Engine) -> io::Result<()> {
    let work = move || {
        thread::sleep(AFTER_START);
        loop {
            if let Err(error) = engine.back_up_if_due() {
                tracing::warn!("no backup was made: {}", error.for_log());
            }
            thread::sleep(CHECK_EVERY);
        }
    };
    thread::Builder::new().name("upkeep".into()).spawn(work).map(drop)
}
