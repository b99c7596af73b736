//! Telling the user what was lost, and what came back.

use clawtray_model::Timestamp;
use clawtray_store::{Db, Document};
use serde::{Deserialize, Serialize};

use super::review::is_local;
use crate::{Engine, Result, status::counted};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Loss {
    Missing,
    Damaged,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Report {
    pub(super) loss: Option<Loss>,
    /// When the backup that it was rebuilt from was made.
    pub(super) backup: Option<Timestamp>,
    /// What the window's storage had that the store lacked.
    pub(super) tasks: u32,
    pub(super) changes: u32,
    /// What it, or the database that was replaced, had but could not give.
    pub(super) unreadable: u32,
}

impl Document for Report {
    const NAME: &str = "recovery";
}

impl Engine {
    /// What the last recovery brought back, until it is dismissed.
    pub fn recovery(&self) -> Result<Option<String>> {
        self.read(|db| self.recovery_in(db))
    }

    pub fn dismiss_recovery(&self) -> Result<()> {
        self.write(|work| Ok(work.tx.amend(|report: &mut Report| *report = Report::default())?))
    }

    pub(crate) fn recovery_in(&self, db: &Db) -> Result<Option<String>> {
        let report: Report = db.document()?;
        if report == Report::default() {
            return Ok(None);
        }
        let found = [(report.tasks, "task"), (report.changes, "unsent change")];
        let found: Vec<_> =
            found.into_iter().filter(|(n, _)| *n > 0).map(|(n, what)| counted(n, what)).collect();
        let waiting = db.recovered_count()?;
        let sentences = [
            report.loss.map(|loss| match loss {
                Loss::Missing => "The database was missing.".into(),
                Loss::Damaged => {
                    format!(
                        "The database was damaged, and is kept in {}.",
                        self.store.set_aside_folder().display()
                    )
                }
            }),
            report.loss.map(|_| match report.backup.map(|made| self.zone().to_datetime(made)) {
                Some(made) => format!("It was rebuilt from the backup of {}.", made.strftime("%F %H:%M")),
                None => "There was no backup to rebuild it from.".into(),
            }),
            (!found.is_empty())
                .then(|| format!("The window’s own storage gave back {}.", found.join(" and "))),
            (report.unreadable > 0)
                .then(|| format!("Left as unreadable: {}.", counted(report.unreadable, "record"))),
            (waiting > 0).then(|| format!("Waiting for your review: {}.", counted(waiting, "unsent change"))),
            (report.loss.is_some() && !is_local(db)?)
                .then(|| "The next sync brings all that the server has.".into()),
        ];
        Ok(Some(sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")))
    }
}
