//! The engine's behaviour, through its public API, against each generation of the server.

mod operations;
mod world;
