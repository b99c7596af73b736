//! Requests about tasks. They go to the engine, online and off.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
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
use tokio::{sync::Mutex, time::timeout};

use crate::{
    relay::{Fetched, fetch},
    reply::{self, Reply},
    session::{Asked, Session, Way},
};

/// Tasks pulled longer ago than this are pulled again before the page gets them.
const FRESH_FOR_MS: i64 = 5_000;
/// After this the page gets what there is, and the server's answer serves the next read.
const WAIT_FOR_SERVER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Freshness {
    is_in_doubt: AtomicBool,
    pulling: Mutex<()>,
}

impl Freshness {
    /// Something has happened that may have changed tasks on the server.
    pub fn doubt(&self) {
        self.is_in_doubt.store(true, Ordering::Relaxed);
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
                    _ = timeout(WAIT_FOR_SERVER, tokio::spawn(self.clone().pull())).await;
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
                if way.is_ok() && self.freshness.is_in_doubt.load(Ordering::Relaxed) {
                    _ = timeout(WAIT_FOR_SERVER, tokio::spawn(self.clone().pull())).await;
                }
                self.blocking(move |session| {
                    let written = session.engine.web_write(id, &mut write)?;
                    session.visit.lock().has_phantom |= written.has_phantom;
                    let (status, body) = write.reply(&written.task);
                    Ok(reply::json(StatusCode::from_u16(status).unwrap_or_default(), body.to_string()))
                })
                .await
            }
        }
    }

    /// Reads that come together share one round. It is spawned, so that giving up on it does not cut it off.
    async fn pull(self: Arc<Self>) -> Result<()> {
        let _turn = self.freshness.pulling.lock().await;
        let pulled = self.engine.status()?.last_sync_time.unwrap_or_default();
        let is_old = (Timestamp::now().as_millisecond() - pulled.as_millisecond()).abs() > FRESH_FOR_MS;
        if self.freshness.is_in_doubt.swap(false, Ordering::Relaxed) || is_old {
            self.engine.sync(Urge::Routine).await?;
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
