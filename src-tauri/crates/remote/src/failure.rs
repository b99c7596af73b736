//! The three kinds of failure, and how to tell them apart.
//!
//! The status code says little: without its database the server answers 400 or 404, with the
//! connection error as the text. So a change counts as refused only on a message known to mean that.

use http::StatusCode;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Broken;

/// More than enough to recognise a message by. Constraint errors quote the whole row.
const MAX_MESSAGE: usize = 300;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Failure {
    /// The server is unavailable. Everything waits, and no retry is used up.
    #[error(transparent)]
    Unavailable(#[from] Outage),
    /// This request failed on a server that is otherwise well. It may have taken effect.
    #[error("{0}")]
    Failed(String),
    /// As `Failed`, but with no answer from the server, which may yet carry the request out.
    #[error("{0}")]
    Unanswered(String),
    /// As `Failed`, where the answer is too large or is not the record that was asked for.
    #[error("{0}")]
    Unreadable(String),
    /// Sending it again would not help.
    #[error("{0}")]
    Refused(String),
    /// The server has no such record.
    #[error("{0}")]
    NotFound(String),
    /// HTTP 409.
    #[error("{0}")]
    Conflict(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Outage {
    pub cause: Cause,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Unreachable,
    /// A request went out and no whole answer came back, or a gateway gave up on it.
    Interrupted,
    Certificate,
    /// A login page, a redirect or some other program answered.
    NotOpenClaw,
    /// The token is missing or wrong.
    Token,
    /// The token cannot be sent safely to this address.
    Insecure,
    Busy,
    Database,
    /// The server is serving a stale snapshot.
    ReadOnly,
    /// The server's database lacks a migration.
    Setup,
    /// An OpenClaw server answered, but not the one that our data came from.
    OtherServer,
}

impl Outage {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into() }
    }

    pub(crate) fn not_openclaw(what: &str) -> Self {
        Self::new(Cause::NotOpenClaw, format!("That is not an OpenClaw server: {what}."))
    }

    /// Whether a reply is what a proxy's login page looks like.
    pub(crate) fn is_web_page(status: StatusCode, content_type: &str) -> bool {
        content_type.starts_with("text/html") && matches!(status.as_u16(), 200 | 403 | 511)
    }

    pub(crate) fn web_page() -> Self {
        Self::not_openclaw("it answered with a web page, perhaps a proxy's login page")
    }

    pub(crate) fn database() -> Self {
        Self::new(Cause::Database, "The server is running, but it can't reach its database.")
    }

    pub(crate) fn read_only() -> Self {
        Self::new(Cause::ReadOnly, "The server is serving a read-only snapshot instead of its database.")
    }

    pub(crate) fn interrupted(why: &str) -> Self {
        Self::new(Cause::Interrupted, format!("The connection to the server broke off: {why}."))
    }
}

impl From<Broken> for Outage {
    fn from(broken: Broken) -> Self {
        match broken {
            Broken::NoConnection(why) => {
                Self::new(Cause::Unreachable, format!("Can't reach the server: {why}."))
            }
            Broken::Dropped(why) => Self::interrupted(&why),
            Broken::Certificate(why) => {
                Self::new(Cause::Certificate, format!("The server's certificate is not trusted: {why}."))
            }
            Broken::Exposed => Self::new(
                Cause::Insecure,
                "The token was not sent, because this is a public address over plain HTTP. Use https://.",
            ),
        }
    }
}

impl Failure {
    /// Whether the request may have changed something.
    pub fn may_have_run(&self) -> bool {
        match self {
            Self::Unavailable(outage) => {
                matches!(outage.cause, Cause::Interrupted | Cause::Database | Cause::NotOpenClaw)
            }
            Self::Failed(_) | Self::Unanswered(_) | Self::Unreadable(_) => true,
            Self::Refused(_) | Self::NotFound(_) | Self::Conflict(_) => false,
        }
    }

    /// Whether the request may be waiting somewhere, to run later. The server never abandons one.
    pub fn may_still_run(&self) -> bool {
        matches!(self, Self::Unanswered(_) | Self::Unavailable(Outage { cause: Cause::Interrupted, .. }))
    }

    /// For a read that sync cannot do without, any failure is an outage.
    pub fn into_outage(self) -> Outage {
        match self {
            Self::Unavailable(outage) => outage,
            other => Outage::new(Cause::Database, format!("The server could not answer: {other}")),
        }
    }
}

const DATABASE_DOWN: [&str; 11] = [
    "ECONNREFUSED",
    "ECONNRESET",
    "ETIMEDOUT",
    "ENOTFOUND",
    "Connection terminated",
    "terminating connection",
    "the database system is",
    "too many clients",
    "timeout exceeded when trying to connect",
    "storage not initialized",
    // With no database at start-up, creating a task falls through to the Markdown route.
    "Missing content field",
];

/// Beginnings of messages, and what they mean if the server's own words would not tell a user.
const REFUSALS: [(&str, Option<&str>); 17] = [
    ("Constraint violation", Some("This server does not accept that status or priority.")),
    ("new row for relation", Some("This server does not accept that status or priority.")),
    ("column \"history\"", Some("It can't be started before the tasks that it depends on are completed.")),
    ("duplicate key value", None),
    ("null value in column", None),
    ("invalid input", None),
    ("invalid byte sequence", None),
    ("date/time field value", None),
    ("insert or update on table", None),
    ("Missing required field", None),
    ("No valid fields", None),
    ("Circular subtask", None),
    ("Adding this dependency", None),
    ("Cannot archive", None),
    ("Cannot delete", None),
    ("Parent ", None),
    ("Dependency not found", None),
];

/// Classifies a reply that is not a success. `error` is its `{error}` text, if it had one.
pub(crate) fn classify(status: StatusCode, error: Option<&str>, had_token: bool) -> Failure {
    let outage = |cause, message: &str| Outage::new(cause, message).into();
    let full = error.unwrap_or_default();
    let text: String = full.chars().take(MAX_MESSAGE).collect();
    // Refusals may quote the user's text, so they are recognised before anything is looked for inside.
    if let Some((_, plain)) = REFUSALS.iter().find(|(start, _)| text.starts_with(start)) {
        return Failure::Refused(plain.map_or(text, str::to_owned));
    }
    match status.as_u16() {
        401 if had_token => outage(Cause::Token, "The server did not accept the token."),
        401 => outage(Cause::Token, "The server asks for a token."),
        429 => outage(Cause::Busy, "The server asks for fewer requests."),
        409 => Failure::Conflict(error.map_or("The server reported a conflict.".into(), |_| text)),
        413 => Failure::Refused("The change is larger than the server accepts.".into()),
        _ if DATABASE_DOWN.iter().any(|sign| text.contains(sign)) => Outage::database().into(),
        _ if text.to_lowercase().contains("read-only") => Outage::read_only().into(),
        _ if text.contains("column \"workspace_id\"") => outage(
            Cause::Setup,
            "The server's database lacks the workspace_id columns. Its owner needs to run its migrations.",
        ),
        502 | 504 => Outage::interrupted(&format!("a gateway answered {status}")).into(),
        503 => outage(Cause::Unreachable, "The server says that it is unavailable (503)."),
        404 if text.to_lowercase().contains("not found") => Failure::NotFound(text),
        400 if text.starts_with("Project not found") => Failure::Refused(text),
        403 | 422 if error.is_some() => Failure::Refused(text),
        _ if error.is_some() => Failure::Failed(text),
        _ => Failure::Failed(format!("The server answered {status}.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(status: u16, error: &str) -> Failure {
        classify(StatusCode::from_u16(status).unwrap(), Some(error), false)
    }

    #[test]
    fn an_outage_dressed_as_a_bad_request_is_an_outage() {
        for status in [400, 404] {
            assert_eq!(of(status, "connect ECONNREFUSED 127.0.0.1:5432"), Outage::database().into());
        }
        assert_eq!(of(400, "Missing content field"), Outage::database().into());
    }

    #[test]
    fn a_task_that_mentions_an_outage_is_not_one() {
        let error = "Constraint violation: Failing row contains (Fix ECONNREFUSED on the read-only replica, drafting)";
        assert!(matches!(of(400, error), Failure::Refused(_)));
    }

    #[test]
    fn an_unknown_message_is_tried_again_whatever_its_status() {
        for status in [400, 404, 500] {
            assert!(matches!(of(status, "something new"), Failure::Failed(_)));
        }
    }
}
