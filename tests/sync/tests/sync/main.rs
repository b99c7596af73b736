//! The engine's behaviour, through its public API, against each generation of the server.
//!
//! Scenarios that loop over `servers()` run against a real one when `CLAWTRAY_CONTRACT_URL` is set.

mod agents;
mod app;
mod bad_replies;
mod clearing;
mod conflicts;
mod connecting;
mod disk;
mod failures;
mod fields;
mod importing;
mod lost_replies;
mod notifications;
mod operations;
mod outages;
mod projects;
mod pulling;
mod relations;
mod restores;
mod search;
mod second_thoughts;
mod simulation;
mod staying_current;
mod tokens;
mod undo;
mod world;
