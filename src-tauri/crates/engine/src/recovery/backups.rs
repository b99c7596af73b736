//! Making and restoring backups.

use clawtray_remote::{Address, Cause};
use clawtray_store::{Backup, BackupReason, Document, Source, Upkeep};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::remains::Remains;
use crate::{Engine, Error, Result, account::Account};

const BACK_UP_EVERY: SignedDuration = SignedDuration::from_hours(24);

/// The server that was set when the last backup was made.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct BackedUp(Option<Address>);

impl Document for BackedUp {
    const NAME: &str = "backed_up";
}

impl Engine {
    /// Newest first.
    pub fn backups(&self) -> Result<Vec<Backup>> {
        Ok(self.store.backups()?)
    }

    /// Edits go on meanwhile.
    pub fn back_up(&self) -> Result<Backup> {
        self.keep_up(|upkeep| self.back_up_with(upkeep, BackupReason::Manual))
    }

    /// Makes the daily backup if it is due, and one for a new server. An empty store gets none, so it
    /// never pushes out a backup that holds something.
    pub fn back_up_if_due(&self) -> Result<Option<Backup>> {
        self.make_ready()?;
        self.keep_up(|upkeep| {
            let (is_empty, has_new_server) = self.read(|db| {
                let is_empty = !db.has_tasks()? && db.queue_length()? + db.recovered_count()? == 0;
                Ok((is_empty, db.document::<BackedUp>()?.0 != db.document::<Account>()?.address))
            })?;
            let is_recent = |backup: &Backup| self.now().duration_since(backup.made).abs() < BACK_UP_EVERY;
            let is_due = !is_empty && (has_new_server || !self.backups()?.iter().any(is_recent));
            is_due.then(|| self.back_up_with(upkeep, BackupReason::Daily)).transpose()
        })
    }

    /// The window's storage copies only the queue, so what waits for review needs a backup at once.
    pub(super) fn back_up_recovered(&self, upkeep: &Upkeep) -> Result<()> {
        if self.read(|db| Ok(db.recovered_count()?))? > 0 {
            self.back_up_with(upkeep, BackupReason::Daily)?;
        }
        Ok(())
    }

    pub(crate) fn back_up_with(&self, upkeep: &Upkeep, reason: BackupReason) -> Result<Backup> {
        let server = self.read(|db| Ok(db.document::<Account>()?.address))?;
        let backup = upkeep.back_up(self.now(), reason)?;
        upkeep.thin_backups(&backup)?;
        self.write(|work| Ok(work.tx.amend(|BackedUp(last)| *last = server)?))?;
        Ok(backup)
    }

    /// Goes back to the backup whose name starts this way, after backing up what there is now. The
    /// server is not changed: unsent changes, today's and the backup's, wait for review. A backup of
    /// another server is refused.
    pub async fn restore_backup(&self, name: &str) -> Result<Backup> {
        let mut named = self.backups()?;
        named.retain(|backup| !name.is_empty() && backup.name.starts_with(name.trim_end_matches(".db")));
        let backup = match &named[..] {
            [backup] => backup.clone(),
            [] => return Err(Error::NotFound(format!("backup named “{name}”"))),
            _ => {
                return Err(Error::Refused(format!(
                    "Several backups have a name that starts with “{name}”."
                )));
            }
        };
        let _replay = self.stop_replay().await?;
        self.keep_up(|upkeep| {
            // Thinning now could delete the very backup that is wanted.
            upkeep.back_up(self.now(), BackupReason::Restore)?;
            let restored = upkeep.replace(Source::Backup(&backup), None, |tx, today| {
                let today = today.map(Remains::of).unwrap_or_default();
                self.work_in(tx, |work| work.take_over(today))
            });
            restored.map_err(|error| {
                match error {
                Error::Store(error) if error.calls_for_rebuild() => {
                    Error::Refused("That backup is damaged, so nothing was restored.".into())
                }
                Error::Unavailable(outage) if outage.cause == Cause::OtherServer => Error::Refused(
                    "That backup is of another server, so nothing was restored. Connect to that server first."
                        .into(),
                ),
                other => other,
            }
            })
        })?;
        Ok(backup)
    }
}
