//! What the desktop offers. The app adapts to it, and `clawtray-cli doctor` reports on it.
//! macOS and Windows always have a tray and notifications.

/// Whether anything shows tray icons. Making one succeeds regardless, on stock GNOME too.
pub fn has_tray_host() -> bool {
    #[cfg(target_os = "linux")]
    return proxy("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher")
        .and_then(|watcher| watcher.get_property("IsStatusNotifierHostRegistered"))
        .unwrap_or(false);
    #[cfg(not(target_os = "linux"))]
    true
}

pub fn has_notifications() -> bool {
    #[cfg(target_os = "linux")]
    return proxy("org.freedesktop.Notifications", "/org/freedesktop/Notifications")
        .and_then(|server| server.call_method("GetServerInformation", &()))
        .is_ok();
    #[cfg(not(target_os = "linux"))]
    true
}

/// Under Wayland no program can take a global shortcut for itself.
pub fn is_wayland() -> bool {
    std::env::var_os("WAYLAND_DISPLAY").is_some()
}

/// The object at `path` of the service `name`, through its interface of the same name.
#[cfg(target_os = "linux")]
fn proxy(name: &'static str, path: &'static str) -> zbus::Result<zbus::blocking::Proxy<'static>> {
    let bus =
        zbus::blocking::connection::Builder::session()?.method_timeout(std::time::Duration::from_secs(3));
    zbus::blocking::Proxy::new(&bus.build()?, name, path, name)
}
