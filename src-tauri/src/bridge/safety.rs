//! The calls about backups and encryption, which may take seconds or wait on the keyring's dialog.

use clawtray_engine::{Engine, Protection, Result};
use tauri::{AppHandle, Manager};

use crate::{shell::shell, windows::MAIN};

/// Runs `call` where it holds up no other.
pub async fn aside<T: Send + 'static>(
    engine: &Engine,
    call: impl FnOnce(Engine) -> Result<T> + Send + 'static,
) -> Result<T> {
    let engine = engine.clone();
    tauri::async_runtime::spawn_blocking(move || call(engine)).await.map_err(std::io::Error::other)?
}

pub fn encrypt(engine: &Engine, passphrase: Option<String>, renew: bool) -> Result<Option<String>> {
    let protection = passphrase
        .map_or(Protection::Keyring { may_prompt: true }, |typed| Protection::Passphrase(typed.into()));
    let key = if renew {
        Some(engine.renew_protection(&protection)?)
    } else {
        engine.turn_encryption_on(&protection)?
    };
    Ok(key.map(|key| key.expose().to_owned()))
}

pub fn unlock(engine: &Engine, secret: Option<String>) -> Result<()> {
    secret.map_or_else(|| engine.unlock_keyring(), |secret| engine.unlock(&secret))
}

pub fn erase_browser_storage(app: &AppHandle) -> Result<()> {
    // macOS keeps it outside the data folder.
    if cfg!(target_os = "macos")
        && let Some(window) = app.get_webview_window(MAIN)
    {
        window.clear_all_browsing_data().map_err(std::io::Error::other)?;
    }
    shell(app).engine.erase_browser_storage()
}
