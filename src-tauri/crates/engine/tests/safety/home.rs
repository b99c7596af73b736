use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use clawtray_engine::{
    Engine, Keyring, KeyringState, Options, Protection,
    model::{Id, fields::one},
};
use zeroize::Zeroizing;

pub const KEYRING: Protection = Protection::Keyring { may_prompt: false };

/// A folder with the data in `data`, and in `keyring` a keyring that several processes can share.
/// A file named `locked` or `missing` puts that keyring in that state.
#[derive(Clone)]
pub struct Home(pub PathBuf);

impl Keyring for Home {
    fn state(&self) -> KeyringState {
        match ["locked", "missing"].map(|name| self.0.join(name).exists()) {
            [_, true] => KeyringState::Missing,
            [true, _] => KeyringState::Locked,
            _ => KeyringState::Ready,
        }
    }

    fn get(&self, name: &str) -> Result<Option<Zeroizing<String>>, String> {
        assert_eq!(self.state(), KeyringState::Ready, "this would show a dialog");
        Ok(fs::read_to_string(self.0.join("keyring").join(name)).ok().map(Zeroizing::new))
    }

    fn set(&self, name: &str, secret: &str) -> Result<(), String> {
        let folder = self.0.join("keyring");
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(name), secret))
            .map_err(|e| e.to_string())
    }
}

impl Home {
    pub fn new() -> (tempfile::TempDir, Self) {
        let folder = tempfile::tempdir().unwrap();
        let home = Self(folder.path().into());
        (folder, home)
    }

    pub fn data(&self, name: &str) -> PathBuf {
        self.0.join("data").join(name)
    }

    pub fn open(&self) -> Engine {
        Engine::open(Options { keyring: Arc::new(self.clone()), ..Options::new(self.data("")) }).unwrap()
    }

    /// A copy made by another process.
    pub fn copy(&self) -> (tempfile::TempDir, Self) {
        let (folder, copy) = Self::new();
        let copied = std::process::Command::new("cp").arg("-R").arg(self.0.join(".")).arg(&copy.0).status();
        assert!(copied.unwrap().success());
        (folder, copy)
    }

    /// The files that hold `text`, in UTF-8 or in UTF-16.
    pub fn holding(&self, text: &str) -> Vec<PathBuf> {
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let holds = |bytes: &[u8]| {
            [text.as_bytes(), &wide].iter().any(|it| bytes.windows(it.len()).any(|part| part == *it))
        };
        files(&self.data("")).into_iter().filter(|path| holds(&fs::read(path).unwrap())).collect()
    }

    /// Overwrites the database from `offset` on, and gives what it then holds.
    pub fn damage(&self, offset: usize) -> Vec<u8> {
        let mut bytes = fs::read(self.data("clawtray.db")).unwrap();
        bytes[offset..].iter_mut().step_by(3).for_each(|byte| *byte ^= 0x5a);
        fs::write(self.data("clawtray.db"), &bytes).unwrap();
        bytes
    }
}

pub fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

pub fn add(engine: &Engine, title: &str) -> Id {
    engine.add_task(&one("title", title)).unwrap().id
}

pub fn titles(engine: &Engine) -> Vec<String> {
    let mut titles: Vec<_> = engine.all_tasks().unwrap().into_iter().map(|task| task.title).collect();
    titles.sort();
    titles
}
