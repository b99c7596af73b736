//! The lock that lets one process at a time talk to the server. The OS frees it when its holder dies.

use std::{
    fs::{File, TryLockError},
    time::Duration,
};

use crate::{Engine, Result, status::Activity};

const POLL: Duration = Duration::from_millis(20);

pub(crate) struct ReplayLock<'a> {
    engine: &'a Engine,
    file: File,
    /// It has stopped a round, which is to be made up for.
    has_interrupted: bool,
}

impl Drop for ReplayLock<'_> {
    fn drop(&mut self) {
        self.engine.set_activity(|activity| *activity = Activity::default());
        // Closing would not be enough while a child that is being spawned holds a copy of the descriptor.
        _ = self.file.unlock();
        if self.has_interrupted {
            self.engine.wake();
        }
    }
}

impl Engine {
    pub(crate) async fn lock_replay(&self) -> Result<ReplayLock<'_>> {
        let file = self.lock_file()?;
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
        self.set_activity(|activity| activity.in_round = true);
        Ok(ReplayLock { engine: self, file, has_interrupted: false })
    }

    /// As [`Self::lock_replay`], but this process's own round is cut short instead of waited for.
    pub(crate) async fn stop_replay(&self) -> Result<ReplayLock<'_>> {
        self.signals.interrupt.notify_waiters();
        let mut lock = self.lock_replay().await?;
        lock.has_interrupted = true;
        Ok(lock)
    }

    pub(crate) fn is_replaying_elsewhere(&self) -> bool {
        self.lock_file().is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn lock_file(&self) -> std::io::Result<File> {
        clawtray_store::files::private_file(&self.data_dir().join("replay.lock"))
    }
}
