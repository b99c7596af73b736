//! The windows' one door to Rust: a single command, `call`, whose requests and replies are typed on
//! both sides. The TypeScript types are generated from those here.

#[cfg(test)]
mod bindings;
mod dispatch;
mod protocol;
mod safety;
mod transfer;

use clawtray_engine::Event;
pub use dispatch::open_link;
pub use protocol::{Call, Failure, Place, Reply, ShellEvent};
use tauri::{AppHandle, Emitter, Window};

use crate::windows;

#[tauri::command]
pub async fn call(window: Window, call: Call) -> Result<Reply, Failure> {
    Ok(dispatch::dispatch(window, call).await?)
}

pub fn emit_engine(app: &AppHandle, event: &Event) {
    _ = app.emit_to(windows::MAIN, "engine", event);
}

pub fn emit(app: &AppHandle, event: &ShellEvent) {
    emit_to(app, windows::MAIN, event);
}

pub fn emit_to(app: &AppHandle, window: &str, event: &ShellEvent) {
    _ = app.emit_to(window, "shell", event);
}
