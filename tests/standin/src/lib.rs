//! A stand-in for the OpenClaw task server, wrong in the same ways as the real one.
//!
//! [`Server`] answers requests in memory, so a seeded simulation needs no sockets.
//! [`Server::listen`] puts it on a loopback port, where the network can be made to fail too.
//! The contract suite runs against both this and a real server, which keeps the two alike.
//!
//! Left out, because the client must not use them: `includeGraph`, `depth`, the board and
//! timeline views, and the roll-up counts of projects. Requests run one at a time, so
//! simultaneous dependency additions do not overwrite each other as they can in PostgreSQL.

mod dashboard;
mod db;
mod helpers;
mod net;
mod options;
mod routes;
pub mod sample;
mod server;
mod wire;

pub use helpers::Backup;
pub use net::{Fault, Injected, Listener, Rule};
pub use options::{Clock, Flavour, Mode, Options};
pub use server::{LoggedRequest, Server};
pub use wire::Unanswered;
