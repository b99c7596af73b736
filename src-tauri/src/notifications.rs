//! Native notifications.

use std::{sync::mpsc, thread};

use clawtray_engine::Notice;

/// Room for a few task titles. A notification server may refuse or mangle much more.
const MAX_BODY: usize = 400;

/// Starts the thread that shows notices, since showing one blocks on the notification server.
pub fn start() -> std::io::Result<mpsc::Sender<Notice>> {
    let (sender, notices) = mpsc::channel();
    thread::Builder::new().name("notifications".into()).spawn(move || {
        // GNOME drops a notification whose connection closes, so the last one's is kept open.
        let mut _last = None;
        for notice in notices {
            _last = show(&notice);
        }
    })?;
    Ok(sender)
}

pub fn show(notice: &Notice) -> Option<impl Sized + use<>> {
    let body: String = notice.body.chars().take(MAX_BODY).collect();
    let mut notification = notify_rust::Notification::new();
    notification.appname("Clawtray").icon("clawtray").summary(&notice.title).body(&as_plain_text(body));
    #[cfg(windows)]
    notification.app_id("app.clawtray.Clawtray");
    notification.show().inspect_err(|error| tracing::warn!("a notification could not be shown: {error}")).ok()
}

/// Most Linux notification servers read the body as markup.
#[cfg(target_os = "linux")]
fn as_plain_text(body: String) -> String {
    let reads_markup =
        notify_rust::get_capabilities().is_ok_and(|all| all.iter().any(|it| it == "body-markup"));
    if reads_markup { body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;") } else { body }
}

#[cfg(not(target_os = "linux"))]
fn as_plain_text(body: String) -> String {
    body
}
