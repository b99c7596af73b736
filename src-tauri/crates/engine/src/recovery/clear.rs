//! The web dashboard's `clearQueue` and `clearState`. Neither loses a change or touches the server.

use clawtray_store::{BackupReason, Origin};

use crate::{Engine, Result, SyncEvent, ViewState, work::Work};

impl Engine {
    /// Moves every unsent change to review, and says how many.
    pub async fn clear_queue(&self) -> Result<usize> {
        let _replay = self.stop_replay().await?;
        let count = self.write(|work| work.clear_queue())?;
        if count > 0 {
            self.keep_up(|upkeep| self.back_up_recovered(upkeep))?;
        }
        Ok(count)
    }

    /// As [`Self::clear_queue`], and also forgets the server's tasks until the next sync, and where
    /// the user was in the window.
    pub async fn clear_state(&self) -> Result<usize> {
        let _replay = self.stop_replay().await?;
        if self.read(|db| Ok(db.has_tasks()? || db.queue_length()? > 0))? {
            self.keep_up(|upkeep| self.back_up_with(upkeep, BackupReason::Clear))?;
        }
        self.write(|work| {
            let count = work.clear_queue()?;
            // The values that lost them exist nowhere else, and projects tell which server is ours.
            let conflicts = work.tx.conflicts(u32::MAX)?;
            let projects = work.tx.projects()?;
            work.tx.clear()?;
            work.disown_web_dashboard()?;
            for project in projects {
                work.tx.set_base(project.id, Some(clawtray_model::Record::Project(project)))?;
            }
            conflicts.into_iter().try_for_each(|mut conflict| work.tx.save_conflict(&mut conflict))?;
            work.tx.amend(|view: &mut ViewState| *view = ViewState::default())?;
            work.pull_everything_next().map(|()| count)
        })
    }
}

impl Work<'_> {
    fn clear_queue(&mut self) -> Result<usize> {
        self.report(SyncEvent::QueueCleared);
        self.withdraw_queue(Origin::Cleared)
    }
}
