//! Everything that the engine takes from the world, so that a simulation can supply its own.

use std::{env, path::PathBuf, sync::Arc};

use clawtray_model::{Id, Timestamp};
use clawtray_remote::{HttpTransport, Token, Transport};
use jiff::tz::TimeZone;

use crate::{Error, Keyring, Result, account::SystemKeyring};

#[derive(Clone)]
pub struct Options {
    pub data_dir: PathBuf,
    /// Used instead of the keyring's token.
    pub token: Option<Token>,
    pub keyring: Arc<dyn Keyring>,
    pub transport: Arc<dyn Transport>,
    /// The wall clock. Delays and time limits use Tokio's.
    pub clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    /// Where "today" is. Unset follows the system, also when that changes.
    pub time_zone: Option<TimeZone>,
    /// Gives a random UUID. Jitter is drawn from it too.
    pub random: Arc<dyn Fn() -> Id + Send + Sync>,
}

impl Options {
    pub fn new(data_dir: impl Into<PathBuf>) -> Self {
        Self {
            data_dir: data_dir.into(),
            token: None,
            keyring: Arc::new(SystemKeyring),
            transport: Arc::new(HttpTransport::default()),
            clock: Arc::new(Timestamp::now),
            time_zone: None,
            random: Arc::new(Id::new_v4),
        }
    }

    /// Honours `CLAWTRAY_DATA_DIR` and `CLAWTRAY_TOKEN`.
    pub fn from_env() -> Result<Self> {
        let data_dir = match env::var_os("CLAWTRAY_DATA_DIR").filter(|dir| !dir.is_empty()) {
            Some(dir) => std::path::absolute(dir)?,
            None => dirs::data_local_dir()
                .ok_or_else(|| {
                    Error::Refused("This system has no data folder. Set CLAWTRAY_DATA_DIR.".into())
                })?
                .join("clawtray"),
        };
        let token = Token::parse(&env::var("CLAWTRAY_TOKEN").unwrap_or_default())?;
        Ok(Self { token, ..Self::new(data_dir) })
    }
}
