//! Backups: whole copies of the database under the same key, named by when and why they were made.

use std::{cmp::Reverse, collections::HashSet, fs, path::PathBuf};

use clawtray_model::{Timestamp, fields::json};
use jiff::{civil::DateTime, tz::Offset};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Result, Store,
    files::{Folder, UNFINISHED, commit_file, files_in, private_folder, remove_file},
    open::Link,
};

const TIME_IN_NAME: &str = "%Y%m%d-%H%M%S%.3f";

/// The newest backup of each period is kept, for this many periods that have one.
const KEPT: [(&str, usize); 4] = [(TIME_IN_NAME, 3), ("%F", 7), ("%G-%V", 4), ("%Y-%m", 3)];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BackupReason {
    Daily,
    Manual,
    /// Made just before the database was brought to a newer format.
    Upgrade,
    /// Made just before another backup was restored.
    Restore,
    /// Made just before the local copy was cleared.
    Clear,
    /// Made just after encryption was turned on.
    Encryption,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Backup {
    pub name: String,
    #[ts(as = "String")]
    pub made: Timestamp,
    pub reason: BackupReason,
    pub bytes: u64,
    pub path: PathBuf,
}

impl Backup {
    fn at(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_suffix(".db")?.to_owned();
        let (time, reason) = name.rsplit_once('-')?;
        let made = Offset::UTC.to_timestamp(DateTime::strptime(TIME_IN_NAME, time).ok()?).ok()?;
        let reason = BackupReason::deserialize(json(reason)).ok()?;
        Some(Self { made, reason, bytes: fs::metadata(&path).ok()?.len(), name, path })
    }
}

/// Those of `times`, newest first, that thinning keeps. It counts backups and not days gone by, so
/// a long absence or a wrong clock costs none.
fn kept(times: &[Timestamp]) -> HashSet<Timestamp> {
    let newest_of_each = |(period, count): (&str, usize)| {
        let mut times = times.to_vec();
        times.dedup_by_key(|time| time.strftime(period).to_string());
        times.into_iter().take(count)
    };
    KEPT.into_iter().flat_map(newest_of_each).collect()
}

impl Folder {
    pub(crate) fn backup_folder(&self) -> PathBuf {
        self.0.join("backups")
    }

    pub(crate) fn backups(&self) -> Result<Vec<Backup>> {
        let mut backups: Vec<_> =
            files_in(&self.backup_folder())?.into_iter().filter_map(Backup::at).collect();
        backups.sort_by_key(|backup| Reverse(backup.made));
        Ok(backups)
    }

    pub(crate) fn back_up(&self, link: &Link, made: Timestamp, reason: BackupReason) -> Result<Backup> {
        private_folder(&self.backup_folder())?;
        let name = format!("{}-{}", made.strftime(TIME_IN_NAME), json(reason).as_str().unwrap_or_default());
        let path = self.backup_folder().join(format!("{name}.db"));
        let unfinished = self.backup_folder().join("new").with_extension(UNFINISHED);
        drop(link.copy_to(&unfinished, &link.key)?);
        commit_file(&unfinished, &path)?;
        Ok(Backup { name, made, reason, bytes: fs::metadata(&path)?.len(), path })
    }

    /// `spared` stays whatever its date, which a clock that was put back may have made the oldest.
    pub(crate) fn thin_backups(&self, spared: &Backup) -> Result<()> {
        let backups = self.backups()?;
        let kept = kept(&backups.iter().map(|backup| backup.made).collect::<Vec<_>>());
        let mut surplus = backups.iter().filter(|old| !kept.contains(&old.made) && old.path != spared.path);
        Ok(surplus.try_for_each(|backup| remove_file(&backup.path))?)
    }
}

impl Store {
    /// Newest first.
    pub fn backups(&self) -> Result<Vec<Backup>> {
        self.folder.backups()
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;

    #[test]
    fn a_year_of_daily_backups_thins_to_days_then_weeks_then_months() {
        let first: Timestamp = "2026-01-01T09:00:00Z".parse().unwrap();
        let mut times = Vec::new();
        for day in 0..365 {
            times.insert(0, first + SignedDuration::from_hours(24 * day));
            let kept = kept(&times);
            times.retain(|time| kept.contains(time));
        }
        let days: Vec<_> = times.iter().map(|time| time.strftime("%m-%d").to_string()).collect();
        let last_week = ["12-31", "12-30", "12-29", "12-28", "12-27", "12-26", "12-25"];
        assert_eq!(days, [&last_week[..], &["12-20", "12-13", "11-30", "10-31"]].concat());
    }

    #[test]
    fn many_backups_in_one_day_push_out_none_of_another() {
        let yesterday: Timestamp = "2027-01-01T09:00:00Z".parse().unwrap();
        let today = (0..50).rev().map(|minute| yesterday + SignedDuration::from_mins(24 * 60 + minute));
        let kept = kept(&today.chain([yesterday]).collect::<Vec<_>>());
        assert_eq!((kept.len(), kept.contains(&yesterday)), (4, true));
    }
}
