//! Making chosen requests go wrong, at a moment the test controls.

use bytes::Bytes;
use http::Request;
use serde_json::json;
use tokio::sync::watch;

/// What happens to a request. Bodies are sent as JSON if they parse, and otherwise as HTML.
#[derive(Clone, Debug)]
pub enum Fault {
    /// Replies with this status and body. The request does not run.
    Reply(u16, String),
    /// Runs the request, then replies with this instead.
    RunThenReply(u16, String),
    /// Closes the connection. The request does not run.
    Drop,
    /// Runs the request, then closes the connection.
    RunThenDrop,
    /// Runs the request only once released, even if its client has given up by then.
    HoldBefore,
    /// Runs the request and replies only once released, by when the reply may be stale.
    HoldAfter,
    /// Replies 307 to this URL. The request does not run.
    Redirect(String),
    /// Runs the request, promises the whole reply, and closes after half of it.
    CutBody,
    /// Runs the request, then sends a body that never ends, as fast as it is read.
    EndlessBody,
}

impl Fault {
    /// [`Reply`](Self::Reply) with an error in the server's shape.
    pub fn error(status: u16, message: &str) -> Self {
        Self::Reply(status, json!({ "error": message }).to_string())
    }

    /// [`RunThenReply`](Self::RunThenReply) with an error in the server's shape.
    pub fn run_then_error(status: u16, message: &str) -> Self {
        Self::RunThenReply(status, json!({ "error": message }).to_string())
    }
}

/// Which requests meet a fault. Where several rules match, the oldest wins.
#[derive(Clone, Debug)]
pub struct Rule {
    method: String,
    path: String,
    body: String,
    times: usize,
    fault: Fault,
}

impl Rule {
    /// Matches once: the next request with this method (`*` for any) whose path and query
    /// contain `path`.
    pub fn new(method: &str, path: &str, fault: Fault) -> Self {
        Self { method: method.into(), path: path.into(), body: String::new(), times: 1, fault }
    }

    /// Matches only bodies that contain this text as sent, escapes and all.
    pub fn body(self, text: &str) -> Self {
        let body = text.into();
        Self { body, ..self }
    }

    pub fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }

    /// Matches until [`Injected::remove`].
    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }

    fn matches(&self, request: &Request<Bytes>) -> bool {
        (self.method == "*" || self.method == request.method().as_str())
            && request.uri().to_string().contains(&self.path)
            && String::from_utf8_lossy(request.body()).contains(&self.body)
    }
}

struct Progress {
    rule: Rule,
    arrived: usize,
    finished: usize,
    released: bool,
}

/// A rule in force. Dropping this neither removes the rule nor releases what it holds.
#[derive(Clone)]
pub struct Injected(watch::Sender<Progress>);

impl Injected {
    /// Waits until a request has met the fault. With [`Fault::HoldAfter`] it has also run.
    pub async fn arrived(&self) {
        self.arrived_times(1).await;
    }

    pub async fn arrived_times(&self, times: usize) {
        self.wait(|progress| progress.arrived >= times).await;
    }

    /// How many requests have met the fault.
    pub fn hits(&self) -> usize {
        self.0.borrow().arrived
    }

    /// Lets held requests go on, and holds no more.
    pub fn release(&self) {
        self.0.send_modify(|progress| progress.released = true);
    }

    /// Waits until a request has met the fault and the server is done with all that did.
    pub async fn finished(&self) {
        self.wait(|progress| progress.finished >= progress.arrived.max(1)).await;
    }

    /// Matches no more requests.
    pub fn remove(&self) {
        self.0.send_modify(|progress| progress.rule.times = 0);
    }

    pub(super) fn new(rule: Rule) -> Self {
        Self(watch::Sender::new(Progress { rule, arrived: 0, finished: 0, released: false }))
    }

    /// Uses up one match, if the request is one.
    pub(super) fn take(&self, request: &Request<Bytes>) -> Option<Fault> {
        let mut fault = None;
        self.0.send_if_modified(|Progress { rule, .. }| {
            if rule.times > 0 && rule.matches(request) {
                rule.times -= 1;
                fault = Some(rule.fault.clone());
            }
            false
        });
        fault
    }

    pub(super) fn note_arrival(&self) {
        self.0.send_modify(|progress| progress.arrived += 1);
    }

    pub(super) fn note_finish(&self) {
        self.0.send_modify(|progress| progress.finished += 1);
    }

    pub(super) async fn released(&self) {
        self.wait(|progress| progress.released).await;
    }

    async fn wait(&self, condition: impl FnMut(&Progress) -> bool) {
        let mut progress = self.0.subscribe();
        let reached = progress.wait_for(condition).await;
        reached.expect("self holds the sender");
    }
}
