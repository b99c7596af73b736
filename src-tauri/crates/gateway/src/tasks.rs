//! Requests about tasks. They go to the engine, online and off.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use bytes::Bytes;
use clawtray_engine::{
    Result, Urge,
    model::Timestamp,
    remote::web::{TaskCall, TaskRead},
};
use http::StatusCode;
use tokio::{
    sync::Mutex,
    time::{sleep, timeout},
};

use crate::{
    relay::{Fetched, fetch},
    reply::{self, Reply},
    session::{Asked, Session, Way},
};

/// Tasks pulled longer ago than this are pulled again before the page gets them.
const FRESH_FOR: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(10);
/// After this the page gets what there is, and the server's answer serves the next read.
const WAIT_FOR_SERVER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Freshness {
    /// How many doubts have been raised, and how many of them before the last pull began.
    doubts: AtomicU64,
    settled: AtomicU64,
    pulling: Mutex<()>,
}

impl Freshness {
    /// Something has happened that may have changed tasks on the server.
    pub fn doubt(&self) {
        self.doubts.fetch_add(1, Ordering::Relaxed);
    }

    fn is_in_doubt(&self) -> bool {
        self.doubts.load(Ordering::Relaxed) > self.settled.load(Ordering::Relaxed)
    }
}

impl Session {
    pub async fn answer_task_call(
        self: &Arc<Self>,
        call: TaskCall,
        asked: &Asked,
        way: Way,
    ) -> Result<Reply> {
        match call {
            TaskCall::Read(read) => {
                if way.is_ok() {
                    self.freshen().await;
                }
                let known = match read {
                    TaskRead::Board { .. } => self.servers_board(asked, way).await?,
                    _ => None,
                };
                let body =
                    self.blocking(move |session| session.engine.web_read(&read, known.as_deref())).await?;
                Ok(reply::json(StatusCode::OK, body))
            }
            TaskCall::Write(id, mut write) => {
                // The task may be for a project that the page has just made.
                if way.is_ok() && self.freshness.is_in_doubt() {
                    self.freshen().await;
                }
                self.blocking(move |session| {
                    let written = session.engine.web_write(id, &mut write)?;
                    session.visit.lock().must_reload |= written.has_phantom;
                    let (status, body) = write.reply(&written.task);
                    Ok(reply::json(StatusCode::from_u16(status).unwrap_or_default(), body.to_string()))
                })
                .await
            }
        }
    }

    /// Waits until the tasks are fresh, whether by our round or by one that the engine had begun.
    async fn freshen(self: &Arc<Self>) {
        let doubts = self.freshness.doubts.load(Ordering::Relaxed);
        if self.are_tasks_fresh(doubts) {
            return;
        }
        // Spawned, so that giving up on it does not cut the round off.
        let pull = tokio::spawn(self.clone().pull(doubts));
        let waiting = async {
            while !pull.is_finished() && !self.are_tasks_fresh(doubts) {
                sleep(LOOK_EVERY).await;
            }
        };
        _ = timeout(WAIT_FOR_SERVER, waiting).await;
    }

    fn are_tasks_fresh(&self, doubts: u64) -> bool {
        let pulled = self.engine.status().ok().and_then(|status| status.last_sync_time).unwrap_or_default();
        self.freshness.settled.load(Ordering::Relaxed) >= doubts
            && Timestamp::now().duration_since(pulled).unsigned_abs() < FRESH_FOR
    }

    /// Reads that come together share one round.
    async fn pull(self: Arc<Self>, doubts: u64) -> Result<()> {
        let _turn = self.freshness.pulling.lock().await;
        if !self.are_tasks_fresh(doubts) {
            let doubts = self.freshness.doubts.load(Ordering::Relaxed);
            self.engine.sync(Urge::Routine).await?;
            self.freshness.settled.store(doubts, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Only its columns are used, which seldom change. So a cached one will do, and is renewed for the next time.
    async fn servers_board(self: &Arc<Self>, asked: &Asked, way: Way) -> Result<Option<Bytes>> {
        let mut known = self.cached(asked.route.as_str()).await?;
        if let Ok(remote) = way {
            let (session, asked) = (self.clone(), asked.clone());
            let renewal = tokio::spawn(async move {
                let Ok(Fetched::Whole(board)) = fetch(&remote, &asked, false).await else { return None };
                session.unsaved.add(board.clone());
                Some(board)
            });
            if known.is_none() {
                known = timeout(WAIT_FOR_SERVER, renewal).await.ok().and_then(|renewed| renewed.ok()?);
            }
        }
        Ok(known.map(|board| board.body))
    }
}
