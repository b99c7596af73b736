//! Tokens, one for each origin. Sync reads them from memory; the keyring is used only on threads of its own.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use clawtray_remote::{Cause, Outage, Token};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::{sync::oneshot, time::timeout};
use ts_rs::TS;

use super::{Account, KeyringState};
use crate::{Engine, Result};

/// How long anything waits for the keyring. The call goes on, and takes effect whenever it ends.
pub(crate) const KEYRING_PATIENCE: Duration = Duration::from_secs(5);

/// Where the token for the present server is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TokenHome {
    None,
    Keyring,
    /// There is no keyring to keep it in, so it is gone when Clawtray quits.
    Memory,
    Environment,
}

#[derive(Default)]
pub(crate) struct Tokens {
    held: Mutex<HashMap<String, Held>>,
    /// The keyring's unlock dialog is brought up once. After that we wait to find it unlocked.
    has_prompted: AtomicBool,
}

struct Held {
    token: Option<Token>,
    /// The account's `token_serial` when it was read or given.
    serial: u32,
    in_keyring: bool,
}

impl Engine {
    /// Fails while the token is in a keyring that has not given it up.
    pub(crate) fn token_for(&self, account: &Account, origin: &str) -> Result<Option<Token>, Outage> {
        if self.options.token.is_some() {
            return Ok(self.options.token.clone());
        }
        let is_stored = account.keyring_origins.iter().any(|stored| stored == origin);
        match self.tokens.held.lock().get(origin) {
            Some(held) if !is_stored || held.serial == account.token_serial => Ok(held.token.clone()),
            _ if is_stored => {
                Err(Outage::new(Cause::Token, "The token is in the keyring, which is locked or not running."))
            }
            _ => Ok(None),
        }
    }

    pub(crate) fn token_home(&self, account: &Account) -> TokenHome {
        let Some(origin) = account.address.as_ref().map(|address| address.origin()) else {
            return TokenHome::None;
        };
        match self.tokens.held.lock().get(&origin) {
            _ if self.options.token.is_some() => TokenHome::Environment,
            Some(Held { token: Some(_), in_keyring: false, .. }) => TokenHome::Memory,
            _ if account.keyring_origins.contains(&origin) => TokenHome::Keyring,
            _ => TokenHome::None,
        }
    }

    /// Reads the present server's token from the keyring, if it is there and has not been read yet.
    /// A locked keyring is asked only if `may_prompt`.
    pub(crate) async fn load_token(&self, may_prompt: bool) -> Result<()> {
        let account: Account = self.read(|db| Ok(db.document()?))?;
        if let Some(address) = &account.address {
            self.load_token_of(&account, address.origin(), may_prompt).await;
        }
        Ok(())
    }

    pub(super) async fn load_token_of(&self, account: &Account, origin: String, may_prompt: bool) {
        if self.token_for(account, &origin).is_ok() {
            return;
        }
        let serial = account.token_serial;
        self.with_keyring(move |engine| {
            let may_read = match engine.options.keyring.state() {
                KeyringState::Ready => true,
                KeyringState::Locked => {
                    may_prompt && !engine.tokens.has_prompted.swap(true, Ordering::Relaxed)
                }
                KeyringState::Missing => false,
            };
            if may_read && let Ok(secret) = engine.options.keyring.get(&origin) {
                let token = secret.and_then(|secret| Token::parse(&secret).ok()?);
                engine.tokens.held.lock().insert(origin, Held { token, serial, in_keyring: true });
                engine.wake();
            }
        })
        .await;
    }

    /// Uses `token` from now on, and puts it in the keyring if there is one.
    pub(super) async fn keep_token(&self, origin: String, token: Token) -> Result<()> {
        let serial = self.read(|db| Ok(db.document::<Account>()?.token_serial))?;
        self.tokens
            .held
            .lock()
            .insert(origin.clone(), Held { token: Some(token.clone()), serial, in_keyring: false });
        self.with_keyring(move |engine| {
            if let Err(error) = engine.store_token(origin, token) {
                tracing::warn!("the token stays in memory: {}", error.for_log());
            }
        })
        .await;
        Ok(())
    }

    fn store_token(&self, origin: String, token: Token) -> Result<()> {
        self.options.keyring.set(&origin, token.expose()).map_err(crate::Error::Refused)?;
        self.write(|work| {
            Ok(work.tx.amend(|account: &mut Account| {
                account.token_serial += 1;
                if !account.keyring_origins.contains(&origin) {
                    account.keyring_origins.push(origin.clone());
                }
                let held = Held { token: Some(token), serial: account.token_serial, in_keyring: true };
                self.tokens.held.lock().insert(origin, held);
            })?)
        })
    }

    /// A thread, not a blocking task: a runtime cannot shut down while one of those waits on a dialog.
    async fn with_keyring(&self, call: impl FnOnce(&Engine) + Send + 'static) {
        let (engine, (done, finished)) = (self.clone(), oneshot::channel::<()>());
        std::thread::spawn(move || {
            call(&engine);
            drop(done);
        });
        _ = timeout(KEYRING_PATIENCE, finished).await;
    }
}
