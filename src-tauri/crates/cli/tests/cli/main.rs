//! The real `clawtray-cli`, run as scripts run it.

mod commands;
mod processes;
mod recovery;
mod support;
