//! The least that a Tauri app with a tray icon can be: the floor for Clawtray's start-up time and memory.

#[cfg(target_os = "linux")]
#[path = "../../../src-tauri/src/renderer.rs"]
mod renderer;

use tauri::{WebviewUrl, WebviewWindowBuilder, image::Image, menu::MenuBuilder, tray::TrayIconBuilder};

fn main() -> tauri::Result<()> {
    // SAFETY: no thread has been started yet.
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code)]
    unsafe {
        renderer::choose();
    }
    tauri::Builder::default()
        .setup(|app| {
            if !std::env::args().any(|arg| arg == "--tray") {
                WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
                    .inner_size(1180.0, 760.0)
                    .center()
                    .build()?;
            }
            TrayIconBuilder::new()
                .icon(Image::from_bytes(include_bytes!("../../../icons/tray/synced.png"))?)
                .menu(&MenuBuilder::new(app).text("quit", "Quit").build()?)
                .on_menu_event(|app, _| app.exit(0))
                .build(app)?;
            Ok(())
        })
        .run(tauri::generate_context!("tests/bench/empty-app/tauri.conf.json"))
}
