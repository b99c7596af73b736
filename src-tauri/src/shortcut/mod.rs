//! The global shortcut for quick add.

#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "plugin.rs")]
mod system;

use std::error::Error;

use tauri::AppHandle;

use crate::shell::shell;

/// Makes `keys` the shortcut; empty for none. If they cannot be had, the old shortcut stays.
pub fn bind(app: &AppHandle, keys: &str) -> Result<(), Box<dyn Error>> {
    system::bind(app, (!keys.is_empty()).then(|| keys.parse()).transpose()?)
}

pub fn follow_settings(app: &AppHandle) {
    if let Ok(settings) = shell(app).engine.settings()
        && let Err(error) = bind(app, &settings.shortcut)
    {
        tracing::warn!("the quick-add shortcut is not available: {error}");
    }
}
