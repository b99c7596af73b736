//! The main window's size and place, kept between launches. All figures are logical pixels.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Manager, Window};

use crate::{shell::shell, windows::Builder};

const FIRST_SIZE: (f64, f64) = (1180.0, 760.0);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Frame {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct Placement {
    /// As it was when not maximised.
    frame: Option<Frame>,
    maximized: bool,
}

impl Frame {
    fn overlap(self, other: Self) -> f64 {
        let width = (self.x + self.width).min(other.x + other.width) - self.x.max(other.x);
        let height = (self.y + self.height).min(other.y + other.height) - self.y.max(other.y);
        width.max(0.0) * height.max(0.0)
    }

    /// Moved, and if need be shrunk, to lie wholly on the screen that holds most of it.
    fn onto(self, screens: &[Self]) -> Self {
        let Some(screen) = screens.iter().max_by(|a, b| self.overlap(**a).total_cmp(&self.overlap(**b)))
        else {
            return self;
        };
        let (width, height) = (self.width.min(screen.width), self.height.min(screen.height));
        let x = self.x.min(screen.x + screen.width - width).max(screen.x);
        let y = self.y.min(screen.y + screen.height - height).max(screen.y);
        Self { x, y, width, height }
    }
}

fn file(app: &AppHandle) -> PathBuf {
    shell(app).engine.data_dir().join("window.json")
}

fn load(app: &AppHandle) -> Placement {
    fs::read(file(app)).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
}

pub fn restore<'a>(app: &AppHandle, window: Builder<'a>) -> Builder<'a> {
    let Placement { frame, maximized } = load(app);
    let screens = app.available_monitors().unwrap_or_default().into_iter().map(|monitor| {
        let (area, scale) = (monitor.work_area(), monitor.scale_factor());
        let (at, size) = (area.position.to_logical(scale), area.size.to_logical(scale));
        Frame { x: at.x, y: at.y, width: size.width, height: size.height }
    });
    let first = Frame { x: 0.0, y: 0.0, width: FIRST_SIZE.0, height: FIRST_SIZE.1 };
    let Frame { x, y, width, height } = frame.unwrap_or(first).onto(&screens.collect::<Vec<_>>());
    let window = window.inner_size(width, height).maximized(maximized);
    if frame.is_some() { window.position(x, y) } else { window.center() }
}

pub fn save(window: &Window) {
    let save = || -> tauri::Result<()> {
        // A hidden or minimised window has no place. It was saved as it went.
        if !window.is_visible()? || window.is_minimized()? {
            return Ok(());
        }
        let (app, scale, maximized) = (window.app_handle(), window.scale_factor()?, window.is_maximized()?);
        let (at, size) = (window.outer_position()?.to_logical(scale), window.inner_size()?.to_logical(scale));
        let frame = Frame { x: at.x, y: at.y, width: size.width, height: size.height };
        let frame = if maximized { load(app).frame } else { Some(frame) };
        Ok(fs::write(file(app), serde_json::to_vec(&Placement { frame, maximized })?)?)
    };
    if let Err(error) = save() {
        tracing::warn!("the window's place could not be saved: {error}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(x: f64, y: f64, width: f64, height: f64) -> Frame {
        Frame { x, y, width, height }
    }

    #[test]
    fn a_window_stays_put_on_a_screen_that_is_there_and_comes_back_from_one_that_is_not() {
        let (laptop, monitor) = (frame(0.0, 30.0, 1280.0, 770.0), frame(1280.0, 0.0, 2560.0, 1440.0));
        let window = frame(1500.0, 200.0, 1000.0, 900.0);
        assert_eq!(window.onto(&[laptop, monitor]), window);
        assert_eq!(window.onto(&[laptop]), frame(280.0, 30.0, 1000.0, 770.0));
    }
}
