//! The server in memory: a request goes in, a reply comes out.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use http::{
    Request, Response, Uri,
    header::{AUTHORIZATION, DATE},
};
use jiff::{Timestamp, fmt::rfc2822::DateTimePrinter, tz::TimeZone};
use serde_json::Value;
use tokio::sync::{broadcast, watch};

use crate::{
    Clock, Flavour, Mode, Options, Unanswered,
    db::Tables,
    routes::{self, Context},
    wire::{self, Reply},
};

const LATER_BODY_LIMIT: usize = 1 << 20;

/// About what Node.js reads at once. A prime, so that no width of character lines up with it.
const PIECE_SIZE: usize = 65_521;

/// Keeps our ids apart from those of a simulated client that uses the same seed.
const ID_SALT: u64 = 0x7374_616e_642d_696e;

/// A handle to one server; clones share it.
#[derive(Clone)]
pub struct Server(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub flavour: Flavour,
    pub zone: TimeZone,
    pub clock: Clock,
    pub events: broadcast::Sender<Bytes>,
    activity: watch::Sender<()>,
    state: Mutex<State>,
}

pub(crate) struct State {
    pub db: Tables,
    /// What [`Mode::Snapshot`] serves.
    pub snapshot: Tables,
    pub mode: Mode,
    pub token: Option<String>,
    pub raw_rows: Vec<Value>,
    /// How often the dashboard has been upgraded.
    pub upgrades: u32,
    piece_size: usize,
    ids: fastrand::Rng,
    /// Bodies are parsed only when a test asks, since most logs are never read.
    log: Vec<LoggedRequest>,
}

/// A request as it arrived, whatever became of it.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedRequest {
    pub method: String,
    /// With its query, and without a listener's prefix.
    pub path: String,
    /// Null if empty or not JSON.
    pub body: Value,
    pub raw_body: Bytes,
    pub authorization: Option<String>,
}

/// Who is asking.
#[derive(Clone, Copy)]
pub(crate) enum Caller {
    /// The program under test, to which modes apply.
    Client { authenticated: bool },
    /// The test itself, which always reaches the live tables.
    Rival,
}

impl Default for Server {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Server {
    pub fn new(options: Options) -> Self {
        Self(Arc::new(Shared {
            flavour: options.flavour,
            zone: options.time_zone,
            clock: options.clock,
            events: broadcast::Sender::new(1024),
            activity: watch::Sender::new(()),
            state: Mutex::new(State {
                db: Tables::default(),
                snapshot: Tables::default(),
                mode: Mode::Healthy,
                token: options.token,
                raw_rows: Vec::new(),
                upgrades: 0,
                piece_size: PIECE_SIZE,
                ids: fastrand::Rng::with_seed(options.seed ^ ID_SALT),
                log: Vec::new(),
            }),
        }))
    }

    /// Answers a client. Where the real server would not answer at all, the reply carries an
    /// [`Unanswered`] in its extensions.
    pub fn handle(&self, request: Request<Bytes>) -> Response<Bytes> {
        self.log(&request);
        self.answer(&request)
    }

    /// Sets where request bodies are split before decoding. Real splits depend on the network;
    /// with 1, every character that a client fails to escape is destroyed.
    pub fn set_piece_size(&self, bytes: usize) {
        self.state().piece_size = bytes.max(1);
    }

    /// Every request from a client so far, oldest first.
    pub fn requests(&self) -> Vec<LoggedRequest> {
        let mut log = self.state().log.clone();
        for request in &mut log {
            request.body = serde_json::from_slice(&request.raw_body).unwrap_or_default();
        }
        log
    }

    pub fn clear_requests(&self) {
        self.state().log.clear();
    }

    /// Waits for a condition, looking again whenever a request arrives or runs.
    pub async fn until(&self, mut condition: impl FnMut(&Self) -> bool) {
        let mut activity = self.activity();
        while !condition(self) {
            activity.changed().await.expect("self holds the sender");
        }
    }

    pub(crate) fn activity(&self) -> watch::Receiver<()> {
        self.0.activity.subscribe()
    }

    /// Survives a test that panicked in a helper, so that its first failure is the one shown.
    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn log(&self, request: &Request<Bytes>) {
        let path = request.uri().path_and_query();
        self.state().log.push(LoggedRequest {
            method: request.method().to_string(),
            path: path.map(ToString::to_string).unwrap_or_default(),
            body: Value::Null,
            // Copied, or the log would keep a connection's whole read buffer alive.
            raw_body: Bytes::copy_from_slice(request.body()),
            authorization: authorization(request).map(Into::into),
        });
        self.0.activity.send_replace(());
    }

    /// Everything that stands between a client and the routes.
    pub(crate) fn answer(&self, request: &Request<Bytes>) -> Reply {
        let (mode, token, piece_size) = {
            let state = self.state();
            (state.mode, state.token.clone(), state.piece_size)
        };
        match mode {
            Mode::LoginPage => return page(200, "Sign in to continue"),
            Mode::Status(status) => return page(status, &format!("Error {status}")),
            _ => {}
        }
        let offered = authorization(request).and_then(|value| value.strip_prefix("Bearer "));
        let authenticated = token.is_none() || token.as_deref() == offered;
        let path = request.uri().path();
        let public = !path.starts_with("/api/") || matches!(path, "/api/health" | "/api/auth/self");
        if !authenticated && !public {
            return wire::error(401, "Unauthorized");
        }
        if mode != Mode::NoStorage
            && let Some(file) = self.dashboard_file(path)
        {
            return file;
        }
        if self.0.flavour == Flavour::Later && request.body().len() > LATER_BODY_LIMIT {
            return Unanswered::Dropped.reply();
        }
        let body = wire::decode_pieces(request.body().chunks(piece_size));
        let caller = Caller::Client { authenticated };
        let method = request.method().as_str();
        self.run(caller, self.now(), method, request.uri(), &body)
    }

    pub(crate) fn run(&self, caller: Caller, now: Timestamp, method: &str, uri: &Uri, body: &str) -> Reply {
        let state = &mut *self.state();
        let (mode, authenticated) = match caller {
            Caller::Client { authenticated } => (state.mode, authenticated),
            Caller::Rival => (Mode::Healthy, true),
        };
        let mut cx = Context {
            uri,
            body,
            authenticated,
            token_required: state.token.is_some(),
            flavour: self.0.flavour,
            mode,
            zone: &self.0.zone,
            now,
            db: match mode {
                Mode::Snapshot => &mut state.snapshot,
                _ => &mut state.db,
            },
            raw_rows: &state.raw_rows,
            ids: &mut state.ids,
            events: (self.0.events.receiver_count() > 0).then(Vec::new),
        };
        let mut reply = routes::answer(method, &mut cx);
        // Clients may learn the server's time from this, so it follows the injected clock.
        if let Caller::Client { .. } = caller
            && let Ok(date) = DateTimePrinter::new().timestamp_to_rfc9110_string(&now)
        {
            let date = date.try_into().expect("dates are ASCII");
            reply.headers_mut().insert(DATE, date);
        }
        for (name, data) in cx.events.into_iter().flatten() {
            let frame = format!("event: {name}\ndata: {data}\n\n");
            // Fails only if the last subscriber has just left.
            let _ = self.0.events.send(frame.into());
        }
        // A hung request tries again on activity, so it must not count as any. Nor may a
        // test's own reads, which it might make inside `until`.
        let own_read = matches!(caller, Caller::Rival) && method == "GET";
        if !own_read && reply.extensions().get::<Unanswered>().is_none() {
            self.0.activity.send_replace(());
        }
        reply
    }
}

fn authorization(request: &Request<Bytes>) -> Option<&str> {
    request.headers().get(AUTHORIZATION)?.to_str().ok()
}

fn page(status: u16, title: &str) -> Reply {
    let html = format!("<!doctype html><title>{title}</title><h1>{title}</h1>");
    wire::raw(status, "text/html", html)
}
