//! Starting at login, into the tray. The OS holds the setting.

use tauri::{AppHandle, Wry, plugin::TauriPlugin};
use tauri_plugin_autostart::{Builder, Error, ManagerExt};

use crate::bridge::{self, ShellEvent};

pub fn plugin() -> TauriPlugin<Wry> {
    Builder::new().arg("--tray").build()
}

pub fn is_on(app: &AppHandle) -> bool {
    app.autolaunch().is_enabled().unwrap_or(false)
}

/// Tells the window and the tray, whichever of them asked.
pub fn set(app: &AppHandle, on: bool) -> Result<(), Error> {
    let outcome = if on { app.autolaunch().enable() } else { app.autolaunch().disable() };
    bridge::emit(app, &ShellEvent::StartAtLogin { on: is_on(app) });
    crate::tray::show_start_at_login(app, is_on(app));
    outcome
}
