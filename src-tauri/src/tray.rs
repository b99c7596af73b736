//! The tray icon and its menu.

use std::{sync::mpsc, thread, time::Duration};

use clawtray_engine::{Attention, Health, Notice};
use tauri::{
    AppHandle, Manager, Wry,
    image::Image,
    menu::{CheckMenuItem, Menu, MenuBuilder, MenuEvent, MenuItem},
    tray::{MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent},
};

use crate::{
    autostart,
    bridge::Place,
    shell::{quit, shell},
    web_window, windows,
};

const LISTED_TASKS: usize = 4;
const MAX_LABEL: usize = 48;
/// A replay changes the status many times a second, and each redraw is a trip through the panel.
const LEAST_BETWEEN_REDRAWS: Duration = Duration::from_millis(200);
/// The first one reads every task, which would hold up a window that is starting.
const BEFORE_FIRST_REDRAW: Duration = Duration::from_millis(600);

const OPEN: &str = "open";
const QUICK_ADD: &str = "quick-add";
const WEB: &str = "web";
const NEEDS_YOU: &str = "needs-you";
const REVIEW: &str = "review";
const SYNC: &str = "sync";
const START_AT_LOGIN: &str = "start-at-login";
const QUIT: &str = "quit";

pub struct Tray(mpsc::SyncSender<()>);

struct Drawn {
    icon: TrayIcon,
    status_line: MenuItem<Wry>,
    summary: String,
    health: Health,
    attention: Attention,
}

/// What the tray shows of the status, which a locked store has too.
struct Glance {
    summary: String,
    health: Health,
    /// During a long pull every batch would change the list, and a locked store has none to give.
    keeps_list: bool,
}

impl Glance {
    fn at(engine: &clawtray_engine::Engine) -> clawtray_engine::Result<Self> {
        match engine.status() {
            Err(error) if error.is_locked() => Ok(Self {
                summary: "Locked · Open to unlock".into(),
                health: Health::Attention,
                keeps_list: true,
            }),
            status => status.map(|status| Self {
                keeps_list: status.progress.is_some(),
                summary: status.summary,
                health: status.health,
            }),
        }
    }
}

impl Tray {
    pub fn show(app: &AppHandle) -> tauri::Result<Self> {
        let status = Glance::at(&shell(app).engine).map_err(std::io::Error::other)?;
        let (health, attention) = (status.health, Attention::default());
        let status_line = MenuItem::new(app, &status.summary, false, None::<&str>)?;
        let is_on = autostart::is_on(app);
        app.manage(CheckMenuItem::with_id(app, START_AT_LOGIN, "Start at login", true, is_on, None::<&str>)?);
        let icon = TrayIconBuilder::with_id("clawtray")
            .icon(picture(health)?)
            .tooltip(tooltip(&status.summary))
            .menu(&menu(app, &status_line, health, &attention)?)
            .show_menu_on_left_click(cfg!(target_os = "macos"))
            .on_menu_event(choose)
            .on_tray_icon_event(|icon, event| {
                if let TrayIconEvent::Click {
                    button: MouseButton::Left,
                    button_state: MouseButtonState::Up,
                    ..
                } = event
                    && !cfg!(target_os = "macos")
                {
                    windows::open_main(icon.app_handle(), None);
                }
            })
            .build(app)?;
        if cfg!(target_os = "macos") {
            paint(&icon, health)?;
        }

        let (sender, requests) = mpsc::sync_channel(1);
        let (app, mut drawn) =
            (app.clone(), Drawn { icon, status_line, summary: status.summary, health, attention });
        thread::Builder::new().name("tray".into()).spawn(move || {
            if windows::main_showings() > 0 {
                thread::sleep(BEFORE_FIRST_REDRAW);
            }
            for () in requests {
                if let Err(error) = drawn.redraw(&app) {
                    tracing::warn!("the tray could not be updated: {error}");
                }
                thread::sleep(LEAST_BETWEEN_REDRAWS);
            }
        })?;
        Ok(Self(sender))
    }

    pub fn refresh(&self) {
        // A full channel means that a redraw is already due.
        _ = self.0.try_send(());
    }
}

impl Drawn {
    fn redraw(&mut self, app: &AppHandle) -> Result<(), Box<dyn std::error::Error>> {
        let engine = &shell(app).engine;
        let status = Glance::at(engine)?;
        if status.summary != self.summary {
            self.status_line.set_text(&status.summary)?;
            self.icon.set_tooltip(Some(tooltip(&status.summary)))?;
        }
        if status.health != self.health {
            paint(&self.icon, status.health)?;
        }
        let attention =
            if status.keeps_list { self.attention.clone() } else { engine.attention(LISTED_TASKS)? };
        if attention != self.attention
            || (status.health == Health::Attention) != (self.health == Health::Attention)
        {
            self.icon.set_menu(Some(menu(app, &self.status_line, status.health, &attention)?))?;
        }
        (self.summary, self.health, self.attention) = (status.summary, status.health, attention);
        Ok(())
    }
}

fn tooltip(summary: &str) -> String {
    format!("Clawtray: {summary}")
}

pub fn show_start_at_login(app: &AppHandle, on: bool) {
    if let Some(item) = app.try_state::<CheckMenuItem<Wry>>() {
        _ = item.set_checked(on);
    }
}

fn paint(icon: &TrayIcon, health: Health) -> tauri::Result<()> {
    // On macOS the resting icon takes the menu bar's colour, as its neighbours do.
    if cfg!(target_os = "macos") && matches!(health, Health::Local | Health::Synced) {
        return icon
            .set_icon_templated(Some(Image::from_bytes(include_bytes!("../../icons/tray/template.png"))?));
    }
    icon.set_icon(Some(picture(health)?))
}

fn picture(health: Health) -> tauri::Result<Image<'static>> {
    Image::from_bytes(match health {
        Health::Local | Health::Synced => include_bytes!("../../icons/tray/synced.png"),
        Health::Waiting => include_bytes!("../../icons/tray/waiting.png"),
        Health::Offline => include_bytes!("../../icons/tray/offline.png"),
        Health::Attention => include_bytes!("../../icons/tray/attention.png"),
    })
}

fn menu(
    app: &AppHandle,
    status_line: &MenuItem<Wry>,
    health: Health,
    attention: &Attention,
) -> tauri::Result<Menu<Wry>> {
    let mut menu = MenuBuilder::new(app).item(status_line);
    if health == Health::Attention {
        menu = menu.text(REVIEW, "Review in the Sync centre");
    }
    menu = menu
        .separator()
        .text(OPEN, "Open")
        .text(QUICK_ADD, "Quick add")
        .text(WEB, "Web dashboard")
        .text(SYNC, "Sync now")
        .separator();
    if attention.count > 0 {
        menu = menu.text(NEEDS_YOU, format!("Needs you ({})", attention.count));
        menu = attention
            .top
            .iter()
            .fold(menu, |menu, (id, title)| menu.text(id.to_string(), label(title)))
            .separator();
    }
    menu.item(&*app.state::<CheckMenuItem<Wry>>()).text(QUIT, "Quit").build()
}

/// A title on one short line. The bullet keeps a task called "Quit" from passing for the command,
/// and a single `&` would mark an access key.
fn label(title: &str) -> String {
    let mut line: String =
        title.chars().take(MAX_LABEL).map(|c| if c.is_control() { ' ' } else { c }).collect();
    line.extend(title.chars().nth(MAX_LABEL).map(|_| '…'));
    format!("• {}", line.replace('&', "&&"))
}

fn choose(app: &AppHandle, event: MenuEvent) {
    match event.id.as_ref() {
        OPEN => windows::open_main(app, None),
        QUICK_ADD => windows::open_quick_add(app),
        WEB => web_window::open(app),
        NEEDS_YOU => windows::open_main(app, Some(Place::NeedsYou)),
        REVIEW => windows::open_main(app, Some(Place::SyncCentre)),
        SYNC => shell(app).engine.request_sync(),
        START_AT_LOGIN => {
            if let Err(error) = autostart::set(app, !autostart::is_on(app)) {
                shell(app).notify(Notice {
                    title: "Start at login was not changed".into(),
                    body: error.to_string(),
                });
            }
        }
        QUIT => quit(app),
        task => windows::open_main(app, task.parse().ok().map(|id| Place::Task { id })),
    }
}

/// Whether a panel shows tray icons. One that is starting at login gets a few seconds to appear.
pub fn wait_for_host() -> bool {
    (0..8).any(|_| {
        clawtray_desktop::has_tray_host() || {
            thread::sleep(Duration::from_millis(500));
            false
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_stays_one_line_of_plain_text() {
        assert_eq!(label("R&D\nnotes"), "• R&&D notes");
        assert_eq!(label(&"é".repeat(60)), format!("• {}…", "é".repeat(MAX_LABEL)));
    }
}
