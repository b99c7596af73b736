//! The global shortcut for quick add.

use tauri::AppHandle;
use tauri_plugin_global_shortcut::{Error, GlobalShortcutExt, Shortcut, ShortcutState};

use crate::{shell::shell, windows};

/// Makes `keys` the shortcut; empty for none. If they cannot be had, the old shortcut stays.
pub fn bind(app: &AppHandle, keys: &str) -> Result<(), Error> {
    let shortcuts = app.global_shortcut();
    if keys.is_empty() {
        return shortcuts.unregister_all();
    }
    let shortcut: Shortcut = keys.parse()?;
    if shortcuts.is_registered(shortcut) {
        return Ok(());
    }
    shortcuts.register(shortcut)?;
    shortcuts.unregister_all()?;
    shortcuts.on_shortcut(shortcut, |app, _, event| {
        if event.state == ShortcutState::Pressed {
            windows::open_quick_add(app);
        }
    })
}

pub fn follow_settings(app: &AppHandle) {
    if let Ok(settings) = shell(app).engine.settings()
        && let Err(error) = bind(app, &settings.shortcut)
    {
        tracing::warn!("the quick-add shortcut is not available: {error}");
    }
}
