//! The files in the data folder, and the locks by which processes share them.
//!
//! Locks are taken in the order of [`Lock`]'s variants. The OS frees them when their holder dies.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

/// The extension of a file that is still being written, and that means nothing after a crash.
pub(crate) const UNFINISHED: &str = "part";

#[derive(Clone, Copy)]
pub(crate) enum Lock {
    /// Held for a whole backup, restore, rebuild or change of key.
    Upkeep,
    /// Held for each write, and from the first read of a database until it has been replaced.
    Write,
    /// Shared while a connection opens or closes, which touches the log by name. Exclusive while names change.
    Names,
    Migration,
}

pub(crate) struct Held(File);

impl Drop for Held {
    fn drop(&mut self) {
        // Closing would not be enough while a child that is being spawned holds a copy of the descriptor.
        _ = self.0.unlock();
    }
}

/// Tells a file from the one that takes its place. Where it is absent, an open file can't be replaced.
pub(crate) type Inode = Option<(u64, u64)>;

pub(crate) struct Folder(pub PathBuf);

impl Folder {
    pub fn database(&self) -> PathBuf {
        self.0.join("clawtray.db")
    }

    /// The write-ahead log and its index.
    pub fn logs(&self) -> [PathBuf; 2] {
        ["clawtray.db-wal", "clawtray.db-shm"].map(|name| self.0.join(name))
    }

    /// A complete database that is about to take over. It counts only once the old one has gone.
    pub fn successor(&self) -> PathBuf {
        self.0.join("clawtray.next")
    }

    pub fn lock(&self, lock: Lock) -> io::Result<Held> {
        let file = self.lock_file(lock)?;
        file.lock().map(|()| Held(file))
    }

    pub fn share(&self, lock: Lock) -> io::Result<Held> {
        let file = self.lock_file(lock)?;
        file.lock_shared().map(|()| Held(file))
    }

    fn lock_file(&self, lock: Lock) -> io::Result<File> {
        private_file(&self.0.join(match lock {
            Lock::Upkeep => "upkeep.lock",
            Lock::Write => "write.lock",
            Lock::Names => "names.lock",
            Lock::Migration => "migration.lock",
        }))
    }

    pub fn inode(&self) -> Inode {
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            fs::metadata(self.database()).ok().map(|file| (file.dev(), file.ino()))
        }
        #[cfg(not(unix))]
        None
    }

    /// Puts `replacement` in the database's place. Removing the old file is the point of no return:
    /// before it a crash changes nothing, and after it the next opening finishes the job.
    pub fn swap(&self, replacement: &Path) -> io::Result<()> {
        let _names = self.lock(Lock::Names)?;
        commit_file(replacement, &self.successor())?;
        remove_file(&self.database())?;
        self.promote()
    }

    /// Finishes a [`Self::swap`] that was cut off, or forgets one that had not come far enough.
    pub fn finish_swap(&self) -> io::Result<()> {
        if !self.successor().exists() {
            return Ok(());
        }
        let _names = self.lock(Lock::Names)?;
        if self.database().exists() || !self.successor().exists() {
            return remove_file(&self.successor());
        }
        self.promote()
    }

    fn promote(&self) -> io::Result<()> {
        sync_folder(&self.0)?;
        self.logs().iter().try_for_each(|log| remove_file(log))?;
        commit_file(&self.successor(), &self.database())
    }
}

/// Makes a folder that only its owner may enter, or closes the one that is there to others.
pub fn private_folder(path: &Path) -> io::Result<()> {
    let mut folder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path)?.permissions().mode();
        // The sticky bit marks a folder that is meant for everyone, such as /tmp.
        if mode & 0o077 != 0 && mode & 0o1000 == 0 {
            // This is refused for someone else's folder and on a disk without modes, which still work.
            _ = fs::set_permissions(path, fs::Permissions::from_mode(mode & !0o077));
        }
    }
    Ok(())
}

/// Opens a file for writing. If it is new, only its owner may read it.
pub fn private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).truncate(false).write(true).open(path)
}

/// Writes a private file whole or not at all.
pub fn write_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let unfinished = path.with_added_extension(UNFINISHED);
    remove_file(&unfinished)?;
    let mut file = private_file(&unfinished)?;
    write(&mut file).and_then(|()| file.flush())?;
    drop(file);
    commit_file(&unfinished, path)
}

/// Renames a file, with its contents on disk before the name and the name before anything later.
pub(crate) fn commit_file(from: &Path, to: &Path) -> io::Result<()> {
    File::options().write(true).open(from)?.sync_all()?;
    fs::rename(from, to)?;
    to.parent().map_or(Ok(()), sync_folder)
}

fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

fn unless_absent<T: Default>(outcome: io::Result<T>) -> io::Result<T> {
    outcome.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(T::default()) } else { Err(error) })
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    unless_absent(fs::remove_file(path))
}

pub fn remove_folder(path: &Path) -> io::Result<()> {
    unless_absent(fs::remove_dir_all(path))
}

/// What is directly inside `folder`, which need not exist.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    unless_absent(fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swap_cut_off_at_any_step_leaves_the_old_database_with_its_log_or_the_new_one_alone() {
        for (left, expected) in [
            (&["clawtray.db", "clawtray.db-wal", "clawtray.next"][..], ("clawtray.db", true)),
            (&["clawtray.db-wal", "clawtray.db-shm", "clawtray.next"], ("clawtray.next", false)),
            (&["clawtray.db-shm", "clawtray.next"], ("clawtray.next", false)),
            (&["clawtray.next"], ("clawtray.next", false)),
        ] {
            let scratch = tempfile::tempdir().unwrap();
            let folder = Folder(scratch.path().into());
            left.iter().for_each(|name| fs::write(folder.0.join(name), name).unwrap());

            folder.finish_swap().unwrap();

            let has_log = folder.logs().iter().any(|log| log.exists());
            assert_eq!((fs::read_to_string(folder.database()).unwrap().as_str(), has_log), expected);
            assert!(!folder.successor().exists());
        }
    }
}
