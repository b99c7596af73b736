//! An engine that runs by itself, as it does in the tray.

use std::{sync::Arc, time::Duration};

use clawtray_engine::{Engine, Event, Notice, SyncStatus};
use parking_lot::Mutex;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};

pub struct App {
    engine: Engine,
    events: Arc<Mutex<Vec<Event>>>,
    _tasks: JoinSet<()>,
}

/// Lets time go by on the paused clock.
pub async fn pass(seconds: u64) {
    sleep(Duration::from_secs(seconds)).await;
}

/// Waits for a condition. On the paused clock, the limit is exact.
pub async fn within(seconds: u64, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(seconds), "it did not happen in {seconds} s");
        sleep(Duration::from_millis(50)).await;
    }
}

impl App {
    /// Returns once the first round has ended.
    pub async fn start(engine: &Engine) -> Self {
        let (mut tasks, mut receiver) = (JoinSet::new(), engine.subscribe());
        let events = Arc::new(Mutex::new(Vec::new()));
        let (runner, log) = (engine.clone(), events.clone());
        tasks.spawn(async move { runner.run().await });
        tasks.spawn(async move {
            while let Ok(event) = receiver.recv().await {
                log.lock().push(event);
            }
        });
        within(60, || !events.lock().is_empty()).await;
        Self { engine: engine.clone(), events, _tasks: tasks }
    }

    pub async fn within(&self, seconds: u64, condition: impl Fn(SyncStatus) -> bool) {
        within(seconds, || condition(self.engine.status().unwrap())).await;
    }

    pub fn notices(&self) -> Vec<Notice> {
        let notice =
            |event: &Event| if let Event::Notice(notice) = event { Some(notice.clone()) } else { None };
        self.events.lock().iter().filter_map(notice).collect()
    }

    pub fn titles(&self) -> Vec<String> {
        self.notices().into_iter().map(|notice| notice.title).collect()
    }
}
