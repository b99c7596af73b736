//! Requests that only the server can answer.

use std::{pin::pin, sync::Arc, time::Duration};

use bytes::Bytes;
use clawtray_engine::{
    Result,
    model::Timestamp,
    remote::{Cause, Outage, Remote, web::Passed},
    web::CachedReply,
};
use futures_util::{StreamExt, TryStreamExt, stream};
use http::{Method, StatusCode, header::CONTENT_DISPOSITION};
use tokio::time::timeout;

use crate::{
    reply::{self, Reply},
    session::{Asked, Session, Way},
};

const MAX_CACHED: usize = 8 << 20;
/// How long a read waits for a silent server when there is a cached reply to show instead.
const PATIENCE_WITH_CACHE: Duration = Duration::from_secs(10);
/// A browser gives up for good on a stream that fails, but comes back to one that ends.
const TRY_AGAIN_EVENT: &str = "retry: 2000\n\n";

pub enum Fetched {
    Whole(CachedReply),
    /// An event stream, a download, a redirect, or too large to keep.
    Flowing(Passed),
}

pub async fn fetch(remote: &Remote, asked: &Asked, is_file: bool) -> Result<Fetched, Outage> {
    let mut passed = remote.pass(Method::GET, &asked.route, &asked.headers, Bytes::new()).await?;
    if passed.is_event_stream()
        || passed.status.is_redirection()
        || passed.headers.contains_key(CONTENT_DISPOSITION)
    {
        return Ok(Fetched::Flowing(passed));
    }
    let mut body = Vec::new();
    while let Some(chunk) = passed.body.try_next().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_CACHED {
            passed.body = stream::iter([Ok(body.into())]).chain(passed.body).boxed();
            return Ok(Fetched::Flowing(passed));
        }
    }
    Ok(Fetched::Whole(CachedReply {
        url: asked.route.as_str().to_owned(),
        is_file: is_file && passed.status == StatusCode::OK,
        fetched_ms: Timestamp::now().as_millisecond(),
        status: passed.status.as_u16(),
        content_type: passed.content_type().to_owned(),
        body: body.into(),
    }))
}

impl Session {
    pub async fn relay_read(self: &Arc<Self>, asked: &Asked, way: Way) -> Result<Reply> {
        let remote = match way {
            Ok(remote) => remote,
            Err(outage) => return self.read_offline(asked, &outage).await,
        };
        let mut fetching = pin!(fetch(&remote, asked, false));
        let fetched = match timeout(PATIENCE_WITH_CACHE, &mut fetching).await {
            Ok(fetched) => fetched,
            Err(_) if self.cached(asked.route.as_str()).await?.is_none() => fetching.await,
            Err(_) => Err(Outage::new(Cause::Interrupted, "The server is taking too long to answer.")),
        };
        self.hand_over(asked, fetched).await
    }

    /// Answers with what the server gave, and keeps it; or with what it gave before.
    pub async fn hand_over(
        self: &Arc<Self>,
        asked: &Asked,
        fetched: Result<Fetched, Outage>,
    ) -> Result<Reply> {
        match fetched {
            Ok(Fetched::Whole(fresh)) => {
                self.visit.lock().note_fresh(&fresh.url);
                let reply = reply::cached(&fresh);
                self.unsaved.add(fresh);
                Ok(reply)
            }
            Ok(Fetched::Flowing(mut passed)) => {
                if passed.is_event_stream() {
                    // The page reads its tasks again when it hears of a change.
                    let session = self.clone();
                    passed.body = passed.body.inspect(move |_| session.freshness.doubt()).boxed();
                }
                Ok(reply::streamed(passed))
            }
            Err(outage) => {
                self.engine.wake();
                self.read_offline(asked, &outage).await
            }
        }
    }

    pub async fn read_offline(self: &Arc<Self>, asked: &Asked, outage: &Outage) -> Result<Reply> {
        if asked.accepts("text/event-stream") {
            return Ok(reply::whole(StatusCode::OK, "text/event-stream", TRY_AGAIN_EVENT));
        }
        if let Some(cached) = self.cached(asked.route.as_str()).await? {
            self.visit.lock().note_cached(&cached);
            return Ok(reply::cached(&cached));
        }
        self.visit.lock().note_missing(asked.is_navigation() || asked.route.is_file(false));
        let status = StatusCode::SERVICE_UNAVAILABLE;
        Ok(if asked.is_navigation() {
            let why = outage.message.replace('&', "&amp;").replace('<', "&lt;");
            reply::whole(status, "text/html", include_str!("never_seen.html").replace("{why}", &why))
        } else {
            reply::error(status, &format!("Offline, and this view has not been opened online yet. {outage}"))
        })
    }

    /// Approving or running something twice would do it twice, so this is tried once and never queued.
    pub async fn relay_write(&self, method: Method, asked: &Asked, body: Bytes, way: Way) -> Reply {
        let (outage, may_have_run) = match way {
            Err(outage) => (outage, false),
            Ok(remote) => {
                let passed = remote.pass(method, &asked.route, &asked.headers, body).await;
                self.freshness.doubt();
                self.engine.wake();
                match passed {
                    Ok(passed) => return reply::streamed(passed),
                    Err(outage) => {
                        (outage.clone(), matches!(outage.cause, Cause::Interrupted | Cause::NotOpenClaw))
                    }
                }
            }
        };
        let outcome = if may_have_run {
            "This may or may not have reached the server. Check before you try it again."
        } else {
            "Offline: this was not done, and will not be sent later. Only changes to tasks wait for the server."
        };
        reply::error(StatusCode::SERVICE_UNAVAILABLE, &format!("{outcome} {outage}"))
    }
}
