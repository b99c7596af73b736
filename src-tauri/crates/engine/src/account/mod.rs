//! Which server we sync with, and the token for it.

mod connect;
mod keyring;
mod set_aside;
mod tokens;

use clawtray_remote::{Address, Remote};
use clawtray_store::Document;
pub use connect::{Connected, OnOtherServer};
pub(crate) use connect::{is_same_server, other_server};
pub use keyring::{Keyring, KeyringState, SystemKeyring};
use serde::{Deserialize, Serialize};
pub(crate) use set_aside::SetAside;
pub use tokens::TokenHome;
pub(crate) use tokens::{KEYRING_PATIENCE, Tokens};

use crate::{Engine, Error, Result, sync::date_line};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Account {
    pub address: Option<Address>,
    /// The origins that have a token in the keyring. For any other, the keyring is left in peace.
    pub keyring_origins: Vec<String>,
    /// Goes up whenever a token is stored, so that other processes read it again.
    pub token_serial: u32,
}

impl Document for Account {
    const NAME: &str = "account";
}

impl Engine {
    pub(crate) fn remote(&self) -> Result<Remote> {
        let (account, dates) = self.read(|db| Ok((db.document::<Account>()?, date_line(db)?)))?;
        let address = account.address.clone().ok_or(Error::NoServer)?;
        let token = self.token_for(&account, &address.origin())?;
        Ok(Remote::new(address, token, self.options.transport.clone(), dates))
    }
}
