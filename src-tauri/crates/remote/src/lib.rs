//! The OpenClaw server's wire format, and all of its quirks. No other crate knows either.
//!
//! Three generations of the server are spoken to: *old* (2.0.0-rc.2), *current* (March 2026) and
//! *later* (with a bearer token and an event stream).

mod address;
mod client;
mod dates;
mod decode;
mod encode;
mod extras;
mod failure;
mod http_transport;
mod read;
mod roster;
mod rows;
mod steps;
mod task_list;
mod token;
mod transport;
pub mod web;
mod write;

pub use address::{Address, BadAddress};
pub use client::Remote;
pub use dates::{DateLine, read_date};
pub use decode::Listed;
pub use extras::{AgentAction, Extra};
pub use failure::{Cause, Failure, Outage};
pub use http_transport::HttpTransport;
pub use read::Pulse;
pub use roster::{Agent, HistoryEntry, Model};
pub use steps::{creatable, is_written_whole, next_write};
pub use task_list::{Batch, TaskList};
pub use token::{BadToken, Token};
pub use transport::{Body, Broken, Transport};
