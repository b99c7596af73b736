//! The app's state, and the relay from the engine's events to the tray, the windows and notifications.

use std::{future::Future, sync::mpsc, thread, time::Duration};

use clawtray_engine::{Engine, Event, Notice};
use tauri::{AppHandle, Manager};
use tokio::{runtime, sync::broadcast::error::RecvError};

use crate::{
    bridge::{self, ShellEvent},
    logs, notifications, placement, shortcut,
    tray::Tray,
    windows,
};

/// How long an open window gets to save what is being typed, before the app quits anyway.
const LAST_WORDS: Duration = Duration::from_secs(3);

pub struct Shell {
    pub engine: Engine,
    /// The thread that talks to the server. Its writes to the disk delay neither the UI nor its commands.
    network: runtime::Handle,
    notices: mpsc::Sender<Notice>,
}

pub fn shell(app: &AppHandle) -> &Shell {
    app.state::<Shell>().inner()
}

impl Shell {
    pub fn new(engine: Engine) -> std::io::Result<Self> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let network = runtime.handle().clone();
        thread::Builder::new()
            .name("sync".into())
            .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        Ok(Self { engine, network, notices: notifications::start()? })
    }

    /// Shows the tray icon and starts syncing.
    pub fn start(app: &AppHandle) -> tauri::Result<()> {
        let (app, engine) = (app.clone(), shell(app).engine.clone());
        // On Linux an icon needs a session bus, which a bare X session lacks. The windows work without.
        let tray =
            Tray::show(&app).inspect_err(|error| tracing::warn!("there is no tray icon: {error}")).ok();
        let mut events = engine.subscribe();
        shell(&app).network.spawn(async move {
            let waker = engine.clone();
            let _watch = netwatcher::watch_interfaces_with_callback(move |_| waker.wake())
                .inspect_err(|error| tracing::warn!("network changes will go unnoticed: {error}"));
            engine.run().await;
        });
        crate::upkeep::start(shell(&app).engine.clone())?;
        thread::Builder::new().name("events".into()).spawn(move || {
            shortcut::follow_settings(&app);
            let mut logged = None;
            loop {
                match events.blocking_recv() {
                    Ok(event) => {
                        if let Event::Status(status) = &event {
                            logs::note(&mut logged, status);
                        }
                        relay(&app, tray.as_ref(), event);
                    }
                    // Only events about single changes come in floods, and a status always follows them.
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => break,
                }
            }
        })?;
        Ok(())
    }

    pub fn notify(&self, notice: Notice) {
        _ = self.notices.send(notice);
    }

    /// Runs one of the engine's `async` methods.
    pub async fn online<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
        &self,
        call: impl FnOnce(Engine) -> F,
    ) -> T {
        self.network.spawn(call(self.engine.clone())).await.expect("the sync thread runs as long as the app")
    }
}

fn relay(app: &AppHandle, tray: Option<&Tray>, event: Event) {
    let refresh_tray = || tray.into_iter().for_each(Tray::refresh);
    match &event {
        Event::Notice(notice) => return shell(app).notify(notice.clone()),
        Event::Status(_) | Event::Changed { .. } => refresh_tray(),
        Event::Settings(_) => shortcut::follow_settings(app),
        Event::Encryption(encryption) => {
            refresh_tray();
            shortcut::follow_settings(app);
            if let Some(why) = encryption.locked.clone() {
                shell(app).notify(Notice { title: "Clawtray is locked".into(), body: why });
            }
        }
        Event::Sync(_) => {}
    }
    bridge::emit_engine(app, &event);
}

/// Lets the window save first. It answers with `quit`, or with `stay` if it could not.
pub fn quit(app: &AppHandle) {
    if app.get_webview_window(windows::MAIN).is_none() {
        return app.exit(0);
    }
    let (app, showings) = (app.clone(), windows::main_showings());
    bridge::emit(&app, &ShellEvent::Quitting);
    thread::spawn(move || {
        thread::sleep(LAST_WORDS);
        if windows::main_showings() == showings {
            exit(&app);
        }
    });
}

pub fn exit(app: &AppHandle) {
    if let Some(main) = app.get_webview_window(windows::MAIN) {
        placement::save(&main.as_ref().window());
    }
    app.exit(0);
}
