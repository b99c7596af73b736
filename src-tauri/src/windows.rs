//! The main window and the quick-add box.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use clawtray_engine::Theme;
use tauri::{
    AppHandle, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent, Wry,
    webview::PageLoadEvent, window::Color,
};

use crate::{
    bridge::{self, Place, ShellEvent},
    folder_id, placement,
    shell::shell,
    web_window,
};

pub const MAIN: &str = "main";
pub const QUICK_ADD: &str = "quick-add";

/// A window does not wait longer than this for a slow server's page.
const SHOW_WITHIN: Duration = Duration::from_millis(700);
/// A hidden window comes back at once, but holds over 100 MiB. After this long it is destroyed.
const KEEP_HIDDEN: Duration = Duration::from_secs(60);
/// There, a window that is shown again has dead title-bar buttons. This is just time to save.
const KEEP_HIDDEN_ON_WAYLAND: Duration = Duration::from_secs(2);

/// Goes up whenever a window is shown, which calls off the destruction of one that was hidden before.
static SHOWINGS: [AtomicU64; 2] = [AtomicU64::new(0), AtomicU64::new(0)];
/// Where the main window is to go, until it is there to ask.
static PLACE: Mutex<Option<Place>> = Mutex::new(None);

fn showings(label: &str) -> &'static AtomicU64 {
    &SHOWINGS[usize::from(label == MAIN)]
}

/// How many times the main window has been brought up.
pub fn main_showings() -> u64 {
    showings(MAIN).load(Ordering::Relaxed)
}

pub fn take_place() -> Option<Place> {
    PLACE.lock().ok()?.take()
}

pub fn open_main(app: &AppHandle, place: Option<Place>) {
    if let Ok(mut slot) = PLACE.lock() {
        *slot = place;
    }
    let engine = shell(app).engine.clone();
    engine.set_watched(true);
    // The lists load while the webview starts.
    thread::spawn(move || engine.prepare_lists());
    open(app, MAIN, "index.html", |app, window| {
        placement::restore(app, window.title("Clawtray").min_inner_size(800.0, 560.0))
    });
}

pub fn open_quick_add(app: &AppHandle) {
    open(app, QUICK_ADD, "quick-add.html", |_, window| {
        window
            .title("Quick add")
            .inner_size(640.0, 168.0)
            .decorations(false)
            .always_on_top(true)
            .skip_taskbar(true)
            .center()
    });
}

pub type Builder<'a> = WebviewWindowBuilder<'a, Wry, AppHandle>;

fn open(
    app: &AppHandle,
    label: &'static str,
    page: &'static str,
    shape: for<'a> fn(&AppHandle, Builder<'a>) -> Builder<'a>,
) {
    showings(label).fetch_add(1, Ordering::Relaxed);
    // Callers are event handlers, which deadlock if they wait for the main thread to build a window.
    let app = app.clone();
    thread::spawn(move || {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();
        let opened = match app.get_webview_window(label) {
            Some(window) => {
                bridge::emit_to(&app, label, &ShellEvent::Shown);
                raise(&window)
            }
            None => build(shape(&app, own_window(&app, label, page))).map(drop),
        };
        if let Err(error) = opened {
            tracing::error!("the window could not be opened: {error}");
        }
    });
}

/// Builds a window, and shows it once its page has loaded. If GTK draws a webview any sooner,
/// WebKitGTK's two processes wait for each other until one gives up, after 500 ms.
pub fn build(window: Builder) -> tauri::Result<WebviewWindow> {
    let (loaded, has_loaded) = mpsc::channel();
    let window = window.visible(false).on_page_load(move |_, load| {
        if load.event() == PageLoadEvent::Finished {
            _ = loaded.send(());
        }
    });
    let window = window.build()?;
    let shown = window.clone();
    thread::spawn(move || {
        _ = has_loaded.recv_timeout(SHOW_WITHIN);
        shown.show()
    });
    Ok(window)
}

pub fn raise(window: &WebviewWindow) -> tauri::Result<()> {
    window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus())
}

fn own_window<'a>(app: &'a AppHandle, label: &str, page: &str) -> Builder<'a> {
    let engine = &shell(app).engine;
    let is_light = engine.view_state().is_ok_and(|state| state.theme == Theme::Light);
    WebviewWindowBuilder::new(app, label, WebviewUrl::App(page.into()))
        .data_directory(engine.window_storage())
        // What macOS goes by, instead of the folder.
        .profile_identifier(folder_id(engine.data_dir()).into_bytes())
        .background_color(if is_light { Color(255, 255, 255, 255) } else { Color(22, 23, 27, 255) })
        .disable_drag_drop_handler()
        .on_navigation(is_own_page)
}

fn is_own_page(url: &Url) -> bool {
    matches!(
        (url.scheme(), url.host_str(), url.port()),
        ("tauri", ..) | ("http", Some("tauri.localhost"), None)
    )
}

pub fn handle_event(window: &Window, event: &WindowEvent) {
    if let WindowEvent::CloseRequested { api, .. } = event {
        api.prevent_close();
        if window.label() == web_window::WEB { web_window::close(window) } else { close(window) }
    }
}

/// Puts a window away. With no tray to come back from, the main window is only minimised.
pub fn close(window: &Window) {
    let window = window.clone();
    thread::spawn(move || {
        let (app, label) = (window.app_handle(), window.label());
        let (is_main, showing) = (label == MAIN, showings(label).load(Ordering::Relaxed));
        if is_main {
            placement::save(&window);
        }
        let stays = is_main && !clawtray_desktop::has_tray_host();
        if stays {
            window.minimize()?
        } else {
            window.hide()?
        }
        // Only now, since the page may answer by asking for the window back.
        bridge::emit_to(app, label, &ShellEvent::Closing);
        if stays {
            return Ok(());
        }
        if is_main {
            shell(app).engine.set_watched(false);
        }
        thread::sleep(if clawtray_desktop::is_wayland() { KEEP_HIDDEN_ON_WAYLAND } else { KEEP_HIDDEN });
        if showings(label).load(Ordering::Relaxed) == showing {
            window.destroy()?;
            if is_main {
                shell(app).engine.release_lists();
            }
        }
        tauri::Result::Ok(())
    });
}
