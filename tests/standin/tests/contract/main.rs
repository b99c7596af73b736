//! What the OpenClaw server does, as seen over HTTP.
//!
//! By default every test runs against the stand-in, once per flavour. To hold a real server to
//! the same contract, set `CLAWTRAY_CONTRACT_URL`, `CLAWTRAY_CONTRACT_FLAVOUR` (`old`, `current`
//! or `later`) and, if it wants one, `CLAWTRAY_TOKEN`. Its database must be in UTC. Tests write
//! only to projects they create, but the server cannot remove those: use a scratch installation.

mod agents;
mod api;
mod creating;
mod editing;
mod fields;
mod later;
mod projects;
mod pulling;
mod relations;
mod service;
mod tombstones;
mod views;
