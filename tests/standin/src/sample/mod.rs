//! Data to fill a server with. All of it is made up, and every owner is an agent.

mod demo;
mod generate;

use jiff::{SignedDuration, Timestamp, ToSpan};

pub use demo::demo;
pub use generate::generate;

use crate::Server;

/// The date `days` from today, in the server's zone.
fn day(server: &Server, days: i64) -> String {
    let today = server.0.zone.to_datetime(server.now()).date();
    (today + days.days()).to_string()
}

fn hours_ago(server: &Server, hours: i64) -> Timestamp {
    server.now() - SignedDuration::from_hours(hours)
}
