//! Reply bodies that are sent over time.

use std::{io, time::Duration};

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use http::{Response, header::CONTENT_LENGTH};
use http_body_util::{BodyExt, Full, StreamBody, combinators::UnsyncBoxBody};
use hyper::body::Frame;
use tokio::time::{Instant, interval_at};

use crate::{Server, db::Stamp, wire::Reply};

const HEARTBEAT: Duration = Duration::from_secs(30);

pub type Sent = Response<UnsyncBoxBody<Bytes, io::Error>>;

fn streamed(
    pieces: impl Stream<Item = io::Result<Bytes>> + Send + 'static,
) -> UnsyncBoxBody<Bytes, io::Error> {
    StreamBody::new(pieces.map_ok(Frame::data)).boxed_unsync()
}

pub fn whole(reply: Reply) -> Sent {
    reply.map(|body| Full::new(body).map_err(io::Error::other).boxed_unsync())
}

pub fn cut_short(mut reply: Reply) -> Sent {
    let length = reply.body().len();
    reply.headers_mut().insert(CONTENT_LENGTH, length.into());
    let failure = stream::once(async {
        // Hyper writes what it has only when the body makes it wait.
        tokio::task::yield_now().await;
        Err(io::ErrorKind::ConnectionAborted.into())
    });
    reply.map(|body| streamed(stream::iter([Ok(body.slice(..length / 2))]).chain(failure)))
}

/// An array that never closes, so it is valid JSON for as long as anyone reads.
pub fn endless(reply: Reply) -> Sent {
    let padding = stream::repeat(Bytes::from(vec![b' '; 1 << 16]));
    reply.map(|_| streamed(stream::iter([Bytes::from("[")]).chain(padding).map(Ok)))
}

/// Continues the opening of an event stream. There is no replay, and a reader that falls
/// far behind is disconnected.
pub fn events(opening: Reply, server: &Server) -> Sent {
    let events = server.0.events.subscribe();
    let ticks = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
    let state = (events, ticks, server.clone());
    let rest = stream::unfold(state, |(mut events, mut ticks, server)| async move {
        let frame = tokio::select! {
            event = events.recv() => event.ok()?,
            _ = ticks.tick() => format!(": heartbeat {}\n\n", Stamp(server.now())).into(),
        };
        Some((frame, (events, ticks, server)))
    });
    opening.map(|first| streamed(stream::iter([first]).chain(rest).map(Ok)))
}
