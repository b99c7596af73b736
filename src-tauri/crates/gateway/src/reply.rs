//! The replies that the page gets.

use bytes::Bytes;
use clawtray_engine::{
    Error,
    remote::{Broken, web::Passed},
    web::CachedReply,
};
use futures_util::TryStreamExt;
use http::{HeaderValue, Response, StatusCode, header::CONTENT_TYPE};
use http_body_util::{BodyExt, Full, StreamBody, combinators::UnsyncBoxBody};
use hyper::body::Frame;
use serde_json::json;

pub type Reply = Response<UnsyncBoxBody<Bytes, Broken>>;

pub fn whole(status: StatusCode, content_type: &str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()).map_err(|never| match never {}).boxed_unsync());
    *reply.status_mut() = status;
    if let Some(content_type) = HeaderValue::from_str(content_type).ok().filter(|value| !value.is_empty()) {
        reply.headers_mut().insert(CONTENT_TYPE, content_type);
    }
    reply
}

pub fn json(status: StatusCode, body: impl Into<Bytes>) -> Reply {
    whole(status, "application/json", body)
}

/// One dashboard shows `error`, and the other `message`.
pub fn error(status: StatusCode, why: &str) -> Reply {
    json(status, json!({"error": why, "message": why}).to_string())
}

pub fn failure(failure: &Error) -> Reply {
    let status = match failure {
        Error::NotFound(_) => StatusCode::NOT_FOUND,
        Error::Store(_) => StatusCode::INTERNAL_SERVER_ERROR,
        Error::Unavailable(_) | Error::NoServer => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_REQUEST,
    };
    error(status, &failure.to_string())
}

pub fn cached(cached: &CachedReply) -> Reply {
    whole(StatusCode::from_u16(cached.status).unwrap_or_default(), &cached.content_type, cached.body.clone())
}

pub fn streamed(passed: Passed) -> Reply {
    let mut reply = Response::new(StreamBody::new(passed.body.map_ok(Frame::data)).boxed_unsync());
    (*reply.status_mut(), *reply.headers_mut()) = (passed.status, passed.headers);
    reply
}
