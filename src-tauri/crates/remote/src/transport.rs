//! The seam between the protocol and the network, where a simulation can stand in for sockets.

use bytes::Bytes;
use futures_util::{future::BoxFuture, stream::BoxStream};

pub type Body = BoxStream<'static, Result<Bytes, Broken>>;

/// Why a request got no whole reply.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Broken {
    #[error("{0}")]
    NoConnection(String),
    #[error("{0}")]
    Certificate(String),
    /// The request has a token, and would have gone over plain HTTP to a public address.
    #[error("plain HTTP to a public address")]
    Exposed,
    /// The request may have arrived.
    #[error("{0}")]
    Dropped(String),
}

pub trait Transport: Send + Sync {
    /// Sends one request, once. It follows no redirect and has no time limit of its own.
    fn send(&self, request: http::Request<Bytes>) -> BoxFuture<'_, Result<http::Response<Body>, Broken>>;
}
