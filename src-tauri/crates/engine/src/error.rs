use clawtray_model::{Invalid, fields::label};
use clawtray_remote::{BadAddress, BadToken, Cause, Failure, Outage};
use serde::Serialize;
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every message is written for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] clawtray_store::Error),
    #[error("A file could not be read or written: {0}.")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error(transparent)]
    Address(#[from] BadAddress),
    #[error(transparent)]
    Token(#[from] BadToken),
    #[error(transparent)]
    Unavailable(#[from] Outage),
    #[error("There is no {0}.")]
    NotFound(String),
    #[error("The server can't change the {} of a task that it already has. Replace the task with a copy instead.", label(.0))]
    Fixed(String),
    #[error("No server is set. Connect to one first.")]
    NoServer,
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    BadRows(String),
    #[error("{0}")]
    AmbiguousDates(String),
}

/// The errors that a caller can do something about, besides showing them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// Offer [`crate::Engine::replace_with_copy`].
    NeedsCopy,
    /// Ask for a token.
    NeedsToken,
    /// Ask whether the server has moved or is another one: see [`crate::OnOtherServer`].
    OtherServer,
    /// Offer to import with [`crate::ImportOptions::skip_bad_rows`].
    BadRows,
    /// Ask for [`crate::ImportOptions::date_order`].
    AmbiguousDates,
    /// Offer [`crate::Engine::unlock`].
    Locked,
}

impl Error {
    /// What may be logged of it. Most messages can quote a task or the server.
    pub fn for_log(&self) -> String {
        match self {
            Self::Store(error) => error.for_log(),
            Self::Io(error) => error.kind().to_string(),
            Self::Unavailable(outage) => format!("{:?}", outage.cause),
            _ => "refused".into(),
        }
    }

    pub fn is_locked(&self) -> bool {
        self.code() == Some(ErrorCode::Locked)
    }

    pub(crate) fn calls_for_rebuild(&self) -> bool {
        matches!(self, Self::Store(error) if error.calls_for_rebuild())
    }

    pub fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Fixed(_) => Some(ErrorCode::NeedsCopy),
            Self::Unavailable(Outage { cause: Cause::Token, .. }) => Some(ErrorCode::NeedsToken),
            Self::Unavailable(Outage { cause: Cause::OtherServer, .. }) => Some(ErrorCode::OtherServer),
            Self::BadRows(_) => Some(ErrorCode::BadRows),
            Self::AmbiguousDates(_) => Some(ErrorCode::AmbiguousDates),
            Self::Store(clawtray_store::Error::Locked(_)) => Some(ErrorCode::Locked),
            _ => None,
        }
    }
}

/// A failed read. Failed writes are settled one by one, and never become errors.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.into_outage().into()
    }
}
