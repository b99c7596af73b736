//! The checks on an edit that need other records.

use clawtray_model::{Id, Invalid, Kind, Record, Status, Task, fields::STATUS, order::reaches, validate};

use crate::{Error, Result, work::Work};

impl Work<'_> {
    /// Checks only what differs between `old` and `new`, so that odd data from the server stays editable.
    pub(super) fn check(&self, old: &Record, new: &Record) -> Result<()> {
        validate::typed(old, new)?;
        if let Some(project) = new.project().filter(|project| Some(*project) != old.project()) {
            self.existing(project, Kind::Project)?;
            let parent =
                |id| Ok::<_, Error>(Vec::from_iter(self.tx.visible(id)?.and_then(|record| record.project())));
            if reaches(project, new.id(), parent)? {
                return Err(Error::Refused("A project can't be moved inside itself.".into()));
            }
        }
        match old.as_task().zip(new.as_task()) {
            Some((old, new)) => self.check_task(old, new),
            None => Ok(()),
        }
    }

    fn is_in_use(&self, status: &Status) -> Result<bool> {
        let mut found = self.found_status.borrow_mut();
        if found.as_ref() != Some(status) {
            *found = self.tx.has_status(status.as_str())?.then(|| status.clone());
        }
        Ok(found.is_some())
    }

    fn check_task(&self, old: &Task, new: &Task) -> Result<()> {
        let follow = |links: fn(Task) -> Vec<Id>| {
            move |id| Ok::<_, Error>(self.tx.task(id)?.map(links).unwrap_or_default())
        };
        if let Some(parent) = new.parent_task_id.filter(|parent| Some(*parent) != old.parent_task_id) {
            self.existing(parent, Kind::Task)?;
            if reaches(parent, new.id, follow(|task| Vec::from_iter(task.parent_task_id)))? {
                return Err(Invalid::ParentCycle.into());
            }
        }
        for &dependency in new.dependency_ids.difference(&old.dependency_ids) {
            self.existing(dependency, Kind::Task)?;
            if reaches(dependency, new.id, follow(|task| Vec::from_iter(task.dependency_ids)))? {
                return Err(Invalid::DependencyCycle.into());
            }
        }
        if new.status == old.status {
            return Ok(());
        }
        if !validate::is_known(&new.status) && !self.is_in_use(&new.status)? {
            let standard = Status::STANDARD.map(String::from).join(", ");
            return Err(Invalid::value(STATUS, format!("“{}” is none of {standard}", new.status)).into());
        }
        if new.status == Status::InProgress {
            // As on the server, a deleted dependency still counts.
            for &dependency in &new.dependency_ids {
                if let Some(unfinished) = self.tx.task(dependency)?.filter(|task| !task.status.is_finished())
                {
                    return Err(Invalid::Unfinished(unfinished.title).into());
                }
            }
        }
        Ok(())
    }
}
