//! The server on a loopback port, and the ways a network can fail it.

mod body;
mod exchange;
mod fault;
mod listener;

pub use fault::{Fault, Injected, Rule};
pub use listener::Listener;
