//! The engine's behaviour, through its public API, against each generation of the server.

mod importing;
mod operations;
mod world;
