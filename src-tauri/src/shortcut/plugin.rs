//! The shortcut on macOS and Windows.

use std::error::Error;

use tauri::AppHandle;
use tauri_plugin_global_shortcut::{GlobalShortcutExt, Shortcut, ShortcutState};

use crate::windows;

pub fn bind(app: &AppHandle, shortcut: Option<Shortcut>) -> Result<(), Box<dyn Error>> {
    let shortcuts = app.global_shortcut();
    let Some(shortcut) = shortcut else { return Ok(shortcuts.unregister_all()?) };
    if shortcuts.is_registered(shortcut) {
        return Ok(());
    }
    shortcuts.register(shortcut)?;
    shortcuts.unregister_all()?;
    Ok(shortcuts.on_shortcut(shortcut, |app, _, event| {
        if event.state == ShortcutState::Pressed {
            windows::open_quick_add(app);
        }
    })?)
}
