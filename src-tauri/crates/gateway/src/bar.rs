//! What the window's own script is told: the slim bar's facts, and when to reload.

use std::{collections::HashMap, sync::Arc, time::Duration};

use clawtray_engine::{
    Result,
    model::Timestamp,
    remote::web::{PLACEHOLDER_TOKEN, TOKEN_GLOBAL},
    web::CachedReply,
};
use http::StatusCode;
use serde_json::json;
use tokio::time::Instant;

use crate::{
    reply::{self, Reply},
    session::{Session, Way},
};

pub const STATE: &str = "/.clawtray/state";
/// How long the bar goes on saying that something could not be shown.
const MISSING_SHOWN_FOR: Duration = Duration::from_secs(10);

/// What has happened since the page loaded.
#[derive(Default)]
pub struct Visit {
    /// When each reply that the page has from the cache was fetched.
    cached: HashMap<String, i64>,
    missed: Option<Instant>,
    /// A browser never asks again for a module that failed, so only a reload can mend this.
    lacks_file: bool,
    was_offline: bool,
    pub must_reload: bool,
}

impl Visit {
    pub fn begin(way: &Way) -> Self {
        Self { was_offline: way.is_err(), ..Self::default() }
    }

    pub fn note_cached(&mut self, reply: &CachedReply) {
        self.cached.insert(reply.url.clone(), reply.fetched_ms);
    }

    pub fn note_fresh(&mut self, url: &str) {
        self.cached.remove(url);
    }

    pub fn note_missing(&mut self, is_file: bool) {
        self.lacks_file |= is_file;
        self.missed = Some(Instant::now());
    }
}

pub fn script() -> String {
    let settings = json!({"statePath": STATE, "tokenGlobal": TOKEN_GLOBAL, "token": PLACEHOLDER_TOKEN});
    format!("{{ const settings = {settings};\n{} }}", include_str!("window.js"))
}

impl Session {
    pub fn bar_state(self: &Arc<Self>, way: &Way) -> Result<Reply> {
        let (status, are_files_outdated) = (self.engine.status()?, self.files.are_outdated());
        let mut visit = self.visit.lock();
        if std::mem::replace(&mut visit.was_offline, way.is_err()) && way.is_ok() {
            visit.must_reload |= visit.lacks_file;
            // An upgrade is the commonest reason for a server to have been away.
            self.check_files();
        }
        let synced = status.last_sync_time.map(Timestamp::as_millisecond);
        let state = json!({
            "outage": way.as_ref().err().map(ToString::to_string),
            "summary": status.summary,
            "dataFrom": visit.cached.values().copied().chain(synced).min(),
            "isMissing": visit.missed.is_some_and(|missed| missed.elapsed() < MISSING_SHOWN_FOR),
            "mustReload": visit.must_reload || are_files_outdated,
        });
        Ok(reply::json(StatusCode::OK, state.to_string()))
    }
}
