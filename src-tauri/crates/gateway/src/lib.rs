//! A small HTTP server on 127.0.0.1, between the server's own web dashboard and the server.
//!
//! A request passes the `guard`, and is then one of four things:
//! - about `tasks`, which the engine answers;
//! - one of the dashboard's `files`, served from the cache as one set;
//! - any other read, passed through by `relay` and kept in the `cache` for offline use;
//! - any other write, passed through once or refused.

mod bar;
mod cache;
mod files;
mod guard;
mod listener;
mod relay;
mod reply;
mod session;
mod tasks;

use std::sync::Arc;

use clawtray_engine::{Engine, Result};
use tokio::task::JoinSet;

use crate::{guard::Guard, session::Session};

/// Listens until it is closed or dropped.
pub struct Gateway {
    session: Arc<Session>,
    entrance: String,
    running: JoinSet<()>,
}

impl Gateway {
    /// Starts to serve the dashboard of the engine's server.
    pub async fn open(engine: Engine) -> Result<Self> {
        let (site, server) = engine.web_site()?;
        let listener = listener::bind(&site.ports).await?;
        let port = listener.local_addr()?.port();
        if !site.ports.contains(&port) {
            engine.remember_web_port(&site, port)?;
        }
        let (guard, entrance) = Guard::new(port);
        let session = Arc::new(Session::new(engine, site, server, guard)?);
        session.engine.wake();
        session.check_files_ahead();
        let mut running = JoinSet::new();
        running.spawn(listener::serve(listener, session.clone()));
        running.spawn(session.clone().keep_saving());
        Ok(Self { session, entrance, running })
    }

    /// Such as `http://127.0.0.1:23456`.
    pub fn origin(&self) -> &str {
        self.session.guard.origin()
    }

    /// The URL for the window to open. It works once, and nothing else lets a browser in.
    pub fn entrance(&self) -> &str {
        &self.entrance
    }

    /// To be run in each of the window's documents, before their own scripts.
    pub fn window_script(&self) -> String {
        bar::script()
    }

    /// Whether the server has been switched, or the data replaced, since this opened. If so, it serves nothing.
    pub fn is_outdated(&self) -> bool {
        matches!(self.session.link(), Ok(clawtray_engine::web::Link::Replaced))
    }

    /// Frees the port, and saves the last replies.
    pub async fn close(mut self) {
        self.running.shutdown().await;
        self.session.save().await;
    }
}
