//! The desktop shell: tray, windows and notifications around the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod autostart;
mod bridge;
mod launch;
mod logs;
mod notifications;
mod placement;
#[cfg(target_os = "linux")]
mod renderer;
mod shell;
mod shortcut;
mod tray;
mod upkeep;
mod web_window;
mod windows;

use std::{env, error::Error, path::Path, process::ExitCode};

use clap::Parser;
use clawtray_engine::{Engine, Notice, Options, model::Id};
use tauri::{AppHandle, RunEvent};

use crate::{launch::Launch, shell::Shell};

fn main() -> ExitCode {
    // SAFETY: no thread has been started yet.
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code)]
    unsafe {
        renderer::choose();
    }
    match run(Launch::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&*error);
            ExitCode::FAILURE
        }
    }
}

/// Started from a desktop entry, nobody sees standard error.
fn complain(error: &dyn Error) {
    eprintln!("clawtray: {error}");
    notifications::show(&Notice { title: "Clawtray could not start".into(), body: error.to_string() });
}

/// Stands for a data folder where the system wants a name for it.
fn folder_id(data_dir: &Path) -> Id {
    Id::new_v5(&Id::NAMESPACE_URL, data_dir.as_os_str().as_encoded_bytes())
}

fn run(launch: Launch) -> Result<(), Box<dyn Error>> {
    let options = Options::from_env()?;
    // One instance for each data folder, so that a demo can run beside the real thing.
    let (folder, mut context) = (folder_id(&options.data_dir).simple(), tauri::generate_context!());
    if !cfg!(target_os = "linux") && env::var_os("CLAWTRAY_DATA_DIR").is_some() {
        context.config_mut().identifier += &format!(".Folder{folder}");
    }
    let single_instance = tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("app.clawtray.Folder{folder}"))
        .callback(|app: &AppHandle, args, _| {
            if let Ok(launch) = Launch::try_parse_from(args) {
                launch.carry_out(app);
            }
        });
    let engine = Engine::open(options)?;
    if let Err(error) = logs::start(engine.data_dir()) {
        eprintln!("clawtray: nothing will be logged: {error}");
    }

    let builder = tauri::Builder::default();
    #[cfg(not(target_os = "linux"))]
    let builder = builder.plugin(tauri_plugin_global_shortcut::Builder::new().build());
    let app = builder
        .plugin(single_instance.build())
        .plugin(autostart::plugin())
        .plugin(tauri_plugin_dialog::init())
        .manage(Shell::new(engine)?)
        .invoke_handler(tauri::generate_handler![bridge::call])
        .on_window_event(windows::handle_event)
        .setup(move |app| {
            launch.carry_out(app.handle());
            // Tauri would panic on an error from here.
            if let Err(error) = Shell::start(app.handle()) {
                complain(&error);
                app.handle().exit(1);
            }
            Ok(())
        })
        .build(context)?;
    app.run(|_app, event| {
        #[cfg(target_os = "macos")]
        if let RunEvent::Reopen { .. } = event {
            windows::open_main(_app, None);
        }
        // With no code, it is only the last window going. The app lives on in the tray.
        if let RunEvent::ExitRequested { code: None, api, .. } = event {
            api.prevent_exit();
        }
    });
    Ok(())
}
