//! One request's way from the socket to the server and back.

use std::{
    error::Error,
    io,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use bytes::Bytes;
use futures_util::TryStreamExt;
use http::{
    Request, Uri,
    header::{CONTENT_TYPE, LOCATION, TRANSFER_ENCODING},
};
use http_body_util::BodyExt;
use hyper::body::Body;

use super::{
    Fault, Injected,
    body::{self, Sent},
};
use crate::{
    Server, Unanswered,
    wire::{self, Reply},
};

/// What all of a listener's connections share.
pub struct Exchange {
    pub server: Server,
    pub prefix: String,
    pub conditions: Mutex<Conditions>,
}

#[derive(Default)]
pub struct Conditions {
    pub latency: Duration,
    pub rules: Vec<Injected>,
    pub in_flight: usize,
    pub peak: usize,
}

impl Exchange {
    pub fn conditions(&self) -> MutexGuard<'_, Conditions> {
        self.conditions.lock().expect("no panics under this lock")
    }

    /// An error closes the connection with no reply.
    pub async fn serve(
        self: Arc<Self>,
        request: Request<impl Body<Data = Bytes, Error: Error + Send + Sync + 'static>>,
    ) -> io::Result<Sent> {
        let (mut head, body) = request.into_parts();
        let pieces = body.into_data_stream().try_collect::<Vec<Bytes>>().await;
        let pieces = pieces.map_err(io::Error::other)?;
        let Some(uri) = self.without_prefix(&head.uri) else {
            return Ok(body::whole(wire::not_found()));
        };
        head.uri = uri;
        let mut request = Request::from_parts(head, Bytes::from(pieces.concat()));
        self.server.log(&request);
        // A chunked body's pieces were chosen by its sender. Any other's were chosen by the
        // kernel, so the server splits it again at fixed places.
        if request.headers().contains_key(TRANSFER_ENCODING) {
            *request.body_mut() = wire::decode_pieces(pieces.iter().map(|p| &p[..])).into();
        }
        // Its own task, because the real server finishes a request whose client has gone.
        let sent = tokio::spawn(self.travel(request)).await?;
        sent.ok_or_else(|| io::ErrorKind::ConnectionAborted.into())
    }

    fn without_prefix(&self, uri: &Uri) -> Option<Uri> {
        let rest = uri.path_and_query()?.as_str().strip_prefix(&self.prefix)?;
        rest.starts_with('/').then(|| rest.parse().ok())?
    }

    async fn travel(self: Arc<Self>, request: Request<Bytes>) -> Option<Sent> {
        let (each_way, fault) = {
            let mut conditions = self.conditions();
            conditions.in_flight += 1;
            conditions.peak = conditions.peak.max(conditions.in_flight);
            let mut rules = conditions.rules.iter();
            let fault = rules.find_map(|rule| Some((rule.take(&request)?, rule.clone())));
            (conditions.latency / 2, fault)
        };
        delay(each_way).await;
        let sent = match fault {
            None => self.run(&request).await.map(|reply| self.send(reply)),
            Some((fault, rule)) => {
                let sent = self.misbehave(&request, fault, &rule).await;
                rule.note_finish();
                sent
            }
        };
        delay(each_way).await;
        self.conditions().in_flight -= 1;
        sent
    }

    async fn misbehave(&self, request: &Request<Bytes>, fault: Fault, rule: &Injected) -> Option<Sent> {
        let reply = match fault {
            Fault::Reply(..) | Fault::Drop | Fault::HoldBefore | Fault::Redirect(_) => None,
            _ => self.run(request).await,
        };
        rule.note_arrival();
        match fault {
            Fault::Reply(status, text) | Fault::RunThenReply(status, text) => {
                let kind = match serde_json::from_str::<serde::de::IgnoredAny>(&text) {
                    Ok(_) => "application/json",
                    Err(_) => "text/html",
                };
                Some(body::whole(wire::raw(status, kind, text)))
            }
            Fault::Drop | Fault::RunThenDrop => None,
            Fault::HoldBefore => {
                rule.released().await;
                Some(self.send(self.run(request).await?))
            }
            Fault::HoldAfter => {
                rule.released().await;
                Some(self.send(reply?))
            }
            Fault::Redirect(url) => {
                let mut reply = wire::raw(307, "text/plain", "");
                reply.headers_mut().insert(LOCATION, url.parse().ok()?);
                Some(body::whole(reply))
            }
            Fault::CutBody => reply.map(body::cut_short),
            Fault::EndlessBody => reply.map(body::endless),
        }
    }

    /// `None` if the server itself drops the connection.
    async fn run(&self, request: &Request<Bytes>) -> Option<Reply> {
        let mut activity = self.server.activity();
        loop {
            let reply = self.server.answer(request);
            match reply.extensions().get().copied() {
                None => return Some(reply),
                Some(Unanswered::Dropped) => return None,
                Some(Unanswered::Hangs) => activity.changed().await.ok()?,
            }
        }
    }

    fn send(&self, reply: Reply) -> Sent {
        match reply.headers()[CONTENT_TYPE] == wire::EVENT_STREAM {
            true => body::events(reply, &self.server),
            false => body::whole(reply),
        }
    }
}

/// Even a sleep of zero waits for the timer's next tick, which a benchmark would measure.
async fn delay(time: Duration) {
    if !time.is_zero() {
        tokio::time::sleep(time).await;
    }
}
