//! Putting a new database in the place of one that is missing or damaged.

use clawtray_model::Id;
use clawtray_remote::Cause;
use clawtray_store::{Document, Error as StoreError, Origin, Source};
use serde::{Deserialize, Serialize};

use super::{Report, remains::Remains, report::Loss};
use crate::{Engine, Error, Result, mirror::WINDOW_STORAGE, sync::SyncState, work::Work};

/// Tells a store from one that was rebuilt in its place, and so may lack what the window has kept.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity(pub Id);

impl Document for Identity {
    const NAME: &str = "identity";
}

impl Engine {
    /// Makes the first database, or a new one from this server's newest backup that can be read.
    /// Gives what to tell the user, if there was a loss.
    pub(crate) fn rebuild(&self) -> Result<Option<String>> {
        let upkeep = self.store.upkeep()?;
        let loss = match upkeep.verify() {
            Err(StoreError::Damaged(_)) => Some(Loss::Damaged),
            Err(StoreError::Missing) => (self.store.has_traces()
                || self.data_dir().join(WINDOW_STORAGE).exists())
            .then_some(Loss::Missing),
            // Another process has been quicker.
            other => return Ok(other.map(|()| None)?),
        };
        let (backups, name) = (self.backups()?, self.now().strftime("%Y%m%d-%H%M%S%.3f").to_string());
        let mut has_read_a_backup = false;
        for backup in backups.iter().map(Some).chain([None]) {
            if backup.is_none() && !has_read_a_backup && loss == Some(Loss::Damaged) && self.is_encrypted() {
                return Err(StoreError::Locked(format!(
                    "The encrypted database was altered or damaged, and no backup can be read. Nothing was \
                     changed. Put back a copy of clawtray.db in {}, or move it away to start afresh.",
                    self.data_dir().display()
                ))
                .into());
            }
            let report = Report { loss, backup: backup.map(|backup| backup.made), ..Report::default() };
            let rebuilt =
                upkeep.replace(backup.map_or(Source::Empty, Source::Backup), Some(&name), |tx, old| {
                    let remains = old.map(Remains::of);
                    self.work_in(tx, |work| work.start_anew(remains, report))
                });
            match rebuilt {
                Err(Error::Store(StoreError::Damaged(_) | StoreError::TooNew { .. })) if backup.is_some() => {
                }
                Err(Error::Unavailable(outage)) if outage.cause == Cause::OtherServer => {
                    has_read_a_backup = true
                }
                outcome => {
                    return outcome.inspect(|_| {
                        // The store works again, so a full disk need not keep the user out.
                        if let Err(error) = self.back_up_recovered(&upkeep) {
                            tracing::error!("the recovered changes have no backup: {}", error.for_log());
                        }
                    });
                }
            }
        }
        unreachable!("the last source is empty, and its outcome is returned")
    }
}

impl Work<'_> {
    fn start_anew(&mut self, remains: Option<Remains>, report: Report) -> Result<Option<String>> {
        if report.loss.is_some() {
            // Changes that may have been meant for a server wait for review.
            let was_local = remains.as_ref().is_none_or(Remains::was_local);
            self.take_over(remains.unwrap_or_default())?;
            if was_local {
                self.put_back_if_local(Origin::Replaced)?;
            }
            self.tx
                .amend(|stored: &mut Report| *stored = Report { unreadable: stored.unreadable, ..report })?;
        }
        self.tx.amend(|Identity(id)| *id = Id::new_v4())?;
        self.engine.recovery_in(self.tx)
    }

    pub(super) fn pull_everything_next(&self) -> Result<()> {
        Ok(self.tx.amend(|state: &mut SyncState| (state.cursor, state.full_pull) = (None, None))?)
    }
}
