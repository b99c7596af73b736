//! Which server to imitate, and in what condition.

use std::{str::FromStr, sync::Arc};

use jiff::{Timestamp, tz::TimeZone};

/// The server's only source of time.
pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

/// The generations of the server that people run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Flavour {
    /// 2.0.0-rc.2: lists tasks only by project, so it has no incremental pull.
    Old,
    /// March 2026.
    #[default]
    Current,
    /// September 2026: adds events, export, project queries and a limit on bodies.
    /// Modelled from reading its source, never from running it.
    Later,
}

impl Flavour {
    pub const ALL: [Self; 3] = [Self::Old, Self::Current, Self::Later];
}

/// The same options and requests always give the same replies.
#[derive(Clone)]
pub struct Options {
    pub flavour: Flavour,
    /// The zone of the server's process, which shifts the dates it returns. Its database is in UTC.
    pub time_zone: TimeZone,
    /// The bearer token to demand. Only the later server can do so itself; with the other
    /// flavours this stands for a proxy in front.
    pub token: Option<String>,
    /// Decides the ids. Two servers with one seed give their first projects the same id.
    pub seed: u64,
    pub clock: Clock,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            flavour: Flavour::default(),
            time_zone: TimeZone::UTC,
            token: None,
            seed: 0,
            clock: Arc::new(Timestamp::now),
        }
    }
}

/// Ways for a server to answer and still be of no use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Healthy,
    /// The database went away after startup. Most routes blame the request, with 400 or 404.
    DatabaseDown,
    /// The server started without a database.
    NoStorage,
    /// Reads come from a copy made on entering this mode, and writes are refused.
    Snapshot,
    /// The schema as published, on which no task or project can be created.
    MissingWorkspaceColumn,
    /// A captive portal or sign-in proxy answers everything with 200 and HTML.
    LoginPage,
    /// A proxy answers everything with this status.
    Status(u16),
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Ok(match (name, name.parse()) {
            ("healthy", _) => Self::Healthy,
            ("database-down", _) => Self::DatabaseDown,
            ("no-storage", _) => Self::NoStorage,
            ("snapshot", _) => Self::Snapshot,
            ("missing-workspace-column", _) => Self::MissingWorkspaceColumn,
            ("login-page", _) => Self::LoginPage,
            (_, Ok(status @ 200..600)) => Self::Status(status),
            _ => {
                return Err("the modes are healthy, database-down, no-storage, snapshot, \
                    missing-workspace-column, login-page, or a status such as 502"
                    .into());
            }
        })
    }
}
