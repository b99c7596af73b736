//! Putting a new database in the place of one that is missing or damaged.

use clawtray_model::Id;
use clawtray_store::{Db, Document, Error as StoreError, Origin, Recovered, Source};
use serde::{Deserialize, Serialize};

use super::{
    Report,
    report::Loss,
    review::{is_local, unsent_in},
};
use crate::{
    Engine, Error, Result,
    account::{Account, SetAside},
    mirror::WINDOW_STORAGE,
    sync::{Strays, SyncState},
    work::Work,
};

/// Tells a store from one that was rebuilt in its place, and so may lack what the window has kept.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity(pub Id);

impl Document for Identity {
    const NAME: &str = "identity";
}

/// What must outlive a database that is being replaced.
pub(super) struct Remains {
    identity: Identity,
    account: Account,
    set_aside: SetAside,
    unsent: Vec<Recovered>,
}

impl Remains {
    pub fn of(db: &Db) -> Result<Self> {
        Ok(Self {
            identity: db.document()?,
            account: db.document()?,
            set_aside: db.document()?,
            unsent: [db.recovered("", u32::MAX)?, unsent_in(db, Origin::Replaced)?].concat(),
        })
    }
}

impl Engine {
    /// Makes the first database, or a new one from the newest backup that can be read. Gives what
    /// to tell the user, if there was a loss.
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
        for backup in backups.iter().map(Some).chain([None]) {
            if backup.is_none() && loss == Some(Loss::Damaged) && self.is_encrypted() {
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
                    let remains = old.and_then(|old| Remains::of(old).ok());
                    self.work_in(tx, |work| work.start_anew(remains, report))
                });
            match rebuilt {
                Err(Error::Store(StoreError::Damaged(_) | StoreError::TooNew { .. })) if backup.is_some() => {
                }
                outcome => return outcome,
            }
        }
        unreachable!("the last source is empty, and its outcome is returned")
    }
}

impl Work<'_> {
    fn start_anew(&mut self, remains: Option<Remains>, report: Report) -> Result<Option<String>> {
        if report.loss.is_some() {
            self.take_over(remains)?;
            self.put_back_if_local(Origin::Replaced)?;
            self.tx.amend(|stored: &mut Report| *stored = report)?;
        }
        self.tx.amend(|Identity(id)| *id = Id::new_v4())?;
        self.engine.recovery_in(self.tx)
    }

    /// Makes a backup's contents fit to be today's.
    pub(super) fn take_over(&mut self, remains: Option<Remains>) -> Result<()> {
        self.tx.renumber(self.now)?;
        let mut unsent = Vec::new();
        if let Some(old) = remains {
            self.tx.amend(|identity: &mut Identity| *identity = old.identity)?;
            self.tx.amend(|set_aside: &mut SetAside| *set_aside = old.set_aside)?;
            self.tx.amend(|account: &mut Account| {
                if account.address.is_none() || account.address == old.account.address {
                    *account = old.account;
                }
            })?;
            unsent = old.unsent;
        }
        if !is_local(self.tx)? {
            self.withdraw_queue(Origin::Backup)?;
        }
        unsent.iter().try_for_each(|unsent| self.recover_change(unsent).map(drop))?;
        self.tx.amend(|report: &mut Report| *report = Report::default())?;
        self.tx.amend(|strays: &mut Strays| *strays = Strays::default())?;
        self.pull_everything_next()
    }

    pub(super) fn pull_everything_next(&self) -> Result<()> {
        Ok(self.tx.amend(|state: &mut SyncState| (state.cursor, state.full_pull) = (None, None))?)
    }
}
