//! The command line of the app, whether this is its first launch or one passed on by a second.

use clap::Parser;
use clawtray_engine::Notice;
use tauri::AppHandle;

use crate::{
    shell::{quit, shell},
    tray, web_window, windows,
};

/// The offline-first desktop app for the OpenClaw task dashboard.
///
/// With no option it opens the window. If Clawtray is already running, that instance takes over.
#[derive(Debug, Clone, Parser)]
#[command(version)]
#[group(multiple = false)]
pub struct Launch {
    /// Start in the tray, with no window
    #[arg(long)]
    tray: bool,
    /// Open only the quick-add box
    #[arg(long)]
    quick_add: bool,
    /// Open only the server's web dashboard
    #[arg(long)]
    web: bool,
    /// Sync now, with no window
    #[arg(long)]
    sync: bool,
    /// Quit the running Clawtray
    #[arg(long)]
    quit: bool,
}

impl Launch {
    pub fn carry_out(&self, app: &AppHandle) {
        if self.quit {
            quit(app);
        } else if self.quick_add {
            windows::open_quick_add(app);
        } else if self.web {
            web_window::open(app);
        } else if self.sync {
            shell(app).engine.request_sync();
        } else if self.tray {
            let app = app.clone();
            std::thread::spawn(move || {
                if !tray::wait_for_host() {
                    shell(&app).notify(Notice {
                        title: "Clawtray is running".into(),
                        body: "This desktop shows no tray. To open the window, start Clawtray again.".into(),
                    });
                }
            });
        } else {
            windows::open_main(app, None);
        }
    }
}
