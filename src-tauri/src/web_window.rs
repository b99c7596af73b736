//! The window that shows the server's own dashboard. Its gateway lives exactly as long as it does.

use std::{sync::Arc, time::Duration};

use clawtray_engine::{Error, Notice, Result, web::STORAGE};
use clawtray_gateway::Gateway;
use tauri::{
    AppHandle, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent,
    async_runtime::spawn, webview::NewWindowResponse,
};
use tokio::{
    sync::{Mutex, Notify},
    time::{sleep, timeout},
};

use crate::{bridge::open_link, shell::shell, windows};

/// No capability lists this label, so the page can call no command.
pub const WEB: &str = "web";
const CHECK_EVERY: Duration = Duration::from_millis(500);

/// The old dashboard holds each edit for a second before it sends it. A closed window gets this long, unseen.
const LAST_EDITS: Duration = Duration::from_millis(1_500);

/// Held from the opening of a gateway until its port is free again.
static IN_USE: Mutex<()> = Mutex::const_new(());

/// For the tray and the command line, which have nowhere to show an error.
pub fn open(app: &AppHandle) {
    let app = app.clone();
    spawn(async move {
        if let Err(error) = show(&app).await {
            let title = "The web dashboard could not be opened".into();
            shell(&app).notify(Notice { title, body: error.to_string() });
            if matches!(error, Error::NoServer) {
                windows::open_main(&app, None);
            }
        }
    });
}

pub async fn show(app: &AppHandle) -> Result<()> {
    let Ok(in_use) = IN_USE.try_lock() else {
        return app.get_webview_window(WEB).map_or(Ok(()), |window| windows::raise(&window).map_err(refused));
    };
    let engine = shell(app).engine.clone();
    let gateway = Gateway::open(engine.clone()).await?;
    let is_encrypted = engine.is_encrypted();
    let window = build(app, &gateway, is_encrypted).map_err(refused)?;
    let destroyed = Arc::new(Notify::new());
    let on_destroyed = destroyed.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::Destroyed = event {
            on_destroyed.notify_one();
        }
    });
    spawn(async move {
        // The command line can change either of these too.
        while timeout(CHECK_EVERY, destroyed.notified()).await.is_err() {
            if gateway.is_outdated() || engine.is_encrypted() != is_encrypted {
                _ = window.destroy();
            }
        }
        // Only now, or another program could take the port and be sent the window's cookie.
        gateway.close().await;
        if engine.is_encrypted() {
            // The page may have stored more between the switch and its closing.
            _ = std::fs::remove_dir_all(engine.data_dir().join(STORAGE));
        }
        drop(in_use);
    });
    Ok(())
}

/// Opening it again in the meantime calls this off.
pub fn close(window: &Window) {
    let window = window.clone();
    spawn(async move {
        window.hide()?;
        sleep(LAST_EDITS).await;
        if window.is_visible()? { Ok(()) } else { window.destroy() }
    });
}

fn refused(error: tauri::Error) -> Error {
    Error::Refused(format!("The window could not be opened: {error}"))
}

fn build(app: &AppHandle, gateway: &Gateway, is_encrypted: bool) -> tauri::Result<WebviewWindow> {
    let entrance: Url = gateway.entrance().parse().map_err(tauri::Error::InvalidUrl)?;
    let origin = entrance.origin();
    let stays = move |url: &Url| {
        let stays = url.origin() == origin || url.scheme() == "about";
        if !stays && let Err(error) = open_link(url.as_str()) {
            tracing::warn!("a link in the web dashboard was not followed: {error}");
        }
        stays
    };
    let opener = app.clone();
    let window = WebviewWindowBuilder::new(app, WEB, WebviewUrl::External(entrance))
        .title("Web dashboard")
        .inner_size(1280.0, 820.0)
        .min_inner_size(800.0, 560.0)
        .data_directory(shell(app).engine.data_dir().join(STORAGE))
        // macOS keeps the storage outside the data folder, where encryption would not erase it.
        .incognito(is_encrypted || cfg!(target_os = "macos"))
        .initialization_script_for_all_frames(gateway.window_script())
        .disable_drag_drop_handler()
        .on_navigation(stays.clone())
        .on_new_window(move |url, _| {
            // No other window could get past the gateway, so the dashboard's own links open in this one.
            if stays(&url)
                && url.scheme() == "http"
                && let Some(window) = opener.get_webview_window(WEB)
            {
                _ = window.navigate(url);
            }
            NewWindowResponse::Deny
        });
    windows::build(window)
}
