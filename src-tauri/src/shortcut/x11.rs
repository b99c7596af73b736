//! The shortcut under X11. Tauri's plugin polls the display twenty times a second, which costs more
//! than all else that an idle Clawtray does. This waits for the key.

use std::{
    error::Error,
    sync::{Arc, Mutex, PoisonError},
    thread,
};

use keycode::{KeyMap, KeyMappingCode};
use tauri::AppHandle;
use tauri_plugin_global_shortcut::{Modifiers, Shortcut};
use x11rb::{
    connection::Connection,
    errors::ReplyError,
    protocol::{
        Event,
        xproto::{ConnectionExt, GrabMode, Keycode, ModMask, Window},
    },
    rust_connection::RustConnection,
};

use crate::windows;

const MASKS: [(Modifiers, ModMask); 4] = [
    (Modifiers::SHIFT, ModMask::SHIFT),
    (Modifiers::CONTROL, ModMask::CONTROL),
    (Modifiers::ALT, ModMask::M1),
    (Modifiers::SUPER, ModMask::M4),
];

static KEYBOARD: Mutex<Option<Keyboard>> = Mutex::new(None);

#[derive(Clone, Copy, PartialEq)]
struct Chord {
    key: Keycode,
    held: ModMask,
}

impl Chord {
    /// A shortcut names a place on the keyboard, whatever the layout prints there.
    fn of(shortcut: Shortcut) -> Option<Self> {
        let code: KeyMappingCode = shortcut.key.to_string().parse().ok()?;
        let key = Keycode::try_from(KeyMap::from(code).xkb).ok().filter(|key| *key != 0)?;
        let held = MASKS.into_iter().filter(|(modifier, _)| shortcut.mods.contains(*modifier));
        Some(Self { key, held: held.fold(ModMask::default(), |held, (_, mask)| held | mask) })
    }

    /// To X, Caps Lock and Num Lock make other chords.
    fn masks(self) -> [ModMask; 4] {
        let (caps, num) = (ModMask::LOCK, ModMask::M2);
        [self.held, self.held | caps, self.held | num, self.held | caps | num]
    }
}

struct Keyboard {
    display: Arc<RustConnection>,
    root: Window,
    grabbed: Option<Chord>,
}

impl Keyboard {
    fn listen(app: &AppHandle) -> Result<Self, Box<dyn Error>> {
        let (display, screen) = x11rb::connect(None)?;
        let (root, display) = (display.setup().roots[screen].root, Arc::new(display));
        let (app, events) = (app.clone(), display.clone());
        thread::Builder::new().name("shortcut".into()).spawn(move || {
            while let Ok(event) = events.wait_for_event() {
                if let Event::KeyPress(_) = event {
                    windows::open_quick_add(&app);
                }
            }
        })?;
        Ok(Self { display, root, grabbed: None })
    }

    fn grab(&self, chord: Chord) -> Result<(), ReplyError> {
        chord.masks().into_iter().try_for_each(|mask| {
            self.display
                .grab_key(false, self.root, mask, chord.key, GrabMode::ASYNC, GrabMode::ASYNC)?
                .check()
        })
    }

    fn release(&self, chord: Chord) -> Result<(), ReplyError> {
        chord
            .masks()
            .into_iter()
            .try_for_each(|mask| self.display.ungrab_key(chord.key, self.root, mask)?.check())
    }
}

pub fn bind(app: &AppHandle, shortcut: Option<Shortcut>) -> Result<(), Box<dyn Error>> {
    let wanted = shortcut.map(|keys| Chord::of(keys).ok_or("this keyboard has no such key")).transpose()?;
    let mut slot = KEYBOARD.lock().unwrap_or_else(PoisonError::into_inner);
    if slot.as_ref().and_then(|keyboard| keyboard.grabbed) == wanted {
        return Ok(());
    }
    let keyboard = match &mut *slot {
        Some(keyboard) => keyboard,
        empty => empty.insert(Keyboard::listen(app)?),
    };
    if let Some(chord) = wanted
        && keyboard.grab(chord).is_err()
    {
        keyboard.release(chord)?;
        return Err("another program has taken it".into());
    }
    Ok(std::mem::replace(&mut keyboard.grabbed, wanted).map_or(Ok(()), |old| keyboard.release(old))?)
}
