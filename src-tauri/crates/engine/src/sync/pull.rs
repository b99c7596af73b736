//! Pulling projects, tasks and saved views.

use std::collections::{BTreeSet, HashSet};

use clawtray_model::{
    Fields, Id, Kind, Record, Timestamp,
    clock::ClockReading,
    listing::{Facets, Filter},
};
use clawtray_remote::Pulse;
use jiff::SignedDuration;
use tokio::time::Instant;

use super::{Round, SyncState, Urge};
use crate::{
    Notice, Progress, Result, Settings,
    account::{is_same_server, other_server},
    work::Work,
};

/// A row can be stamped well before it is committed, so each pull reaches back over the one before.
const OVERLAP: SignedDuration = SignedDuration::from_mins(3);
/// Catches what neither the overlap nor the server's counts reveal.
const FULL_PULL_EVERY: SignedDuration = SignedDuration::from_hours(1);
/// Views take one request for each project.
const VIEWS_EVERY: SignedDuration = SignedDuration::from_mins(5);
/// A full pull of fewer tasks is over before progress could be read.
const LONG_PULL: u64 = 2_000;
const TITLES_IN_NOTICE: usize = 3;

/// Whether `interval` has passed since `last`, or the server's clock has gone back.
fn is_due(last: Option<Timestamp>, now: Option<Timestamp>, interval: SignedDuration) -> bool {
    last.zip(now)
        .is_none_or(|(last, now)| !(SignedDuration::ZERO..interval).contains(&now.duration_since(last)))
}

impl Round<'_> {
    pub(super) async fn pull(&mut self) -> Result<()> {
        let started = Instant::now();
        let pulse = self.remote.probe().await?;
        let local = self.engine.now();
        self.clock = ClockReading { local, server: pulse.time.unwrap_or(local) };
        self.pulled = (started, pulse.time);
        let state: SyncState = self.engine.read(|db| Ok(db.document()?))?;
        let dates = self.remote.date_line();
        if state.last_sync.is_none() {
            self.show();
        }

        let listed = self.pull_projects(state.is_vouched_for).await?;
        let mut is_full = self.urge == Urge::Full
            || state.cursor.is_none_or(|cursor| pulse.time < Some(cursor))
            || is_due(state.full_pull, pulse.time, FULL_PULL_EVERY)
            || pulse.writes < state.writes
            || dates != state.dates_read_as;
        let since = state.cursor.filter(|_| !is_full).and_then(|cursor| cursor.checked_sub(OVERLAP).ok());
        let mut after = self.pull_tasks(since, state.last_sync.is_some()).await?;
        // The two counts were taken before and after the list was made, so ours belongs between them.
        let expected = self.base_count()? + state.uncounted;
        if !is_full && !(pulse.tasks as i64..=after.tasks as i64).contains(&expected) {
            is_full = true;
            if self.can_pull_changes {
                after = self.pull_tasks(None, true).await?;
            }
        }
        if is_full || self.urge != Urge::Routine || !self.can_pull_changes {
            self.check_unlisted_projects(&listed).await?;
        }
        let pulls_views =
            is_full || self.urge != Urge::Routine || is_due(state.views_pull, pulse.time, VIEWS_EVERY);
        if pulls_views {
            self.pull_views().await?;
        }

        let count = self.base_count()?;
        self.engine.write(|work| {
            work.expire_strays(self.clock.server)?;
            Ok(work.tx.amend(|state: &mut SyncState| {
                (state.cursor, state.clock, state.writes) = (pulse.time, Some(self.clock), pulse.writes);
                (state.can_pull_changes, state.is_vouched_for) = (self.can_pull_changes, false);
                if is_full {
                    (state.full_pull, state.dates_read_as) = (pulse.time, dates);
                    state.uncounted = count.max(pulse.tasks as i64).min(after.tasks as i64) - count;
                }
                if pulls_views {
                    state.views_pull = pulse.time;
                }
            })?)
        })
    }

    fn base_count(&self) -> Result<i64> {
        self.engine.read(|db| Ok(db.base_task_count()?.into()))
    }

    fn base_ids(&self, kind: Kind) -> Result<Vec<Id>> {
        self.engine.read_aside(|db| Ok(db.base_ids(kind)?))
    }

    /// Gives the ids of the projects that the server lists.
    async fn pull_projects(&mut self, is_vouched_for: bool) -> Result<HashSet<Id>> {
        let (listed, known) = (self.remote.projects().await?, self.base_ids(Kind::Project)?);
        if !known.is_empty() && !is_vouched_for && !is_same_server(self.remote, &listed, &known).await? {
            return Err(other_server().into());
        }
        let ids = listed.iter().map(|project| project.record.id()).collect();
        self.engine.write(|work| listed.into_iter().try_for_each(|project| work.absorb_listed(project)))?;
        Ok(ids)
    }

    /// The list hides some projects, so one that is not in it is asked for by id.
    async fn check_unlisted_projects(&mut self, listed: &HashSet<Id>) -> Result<()> {
        let mut unlisted = self.base_ids(Kind::Project)?;
        unlisted.retain(|id| !listed.contains(id));
        self.look_up(Kind::Project, &unlisted).await
    }

    /// Asks for each of these by id. Only a healthy server's own word makes a record count as gone.
    async fn look_up(&mut self, kind: Kind, ids: &[Id]) -> Result<()> {
        for ids in ids.chunks(500) {
            let found = self.remote.fetch_all(kind, ids).await?;
            self.engine.write(|work| {
                found.into_iter().try_for_each(|(id, found)| match found {
                    Some(listed) => work.absorb_listed(listed),
                    None => work.vanish(id),
                })
            })?;
        }
        Ok(())
    }

    /// Takes in the tasks changed after `since`, or all of them, and gives the server's counts from just after.
    async fn pull_tasks(&mut self, since: Option<Timestamp>, may_notify: bool) -> Result<Pulse> {
        let known_projects = self.base_ids(Kind::Project)?;
        let mut list = self.remote.tasks(since, &known_projects).await?;
        self.can_pull_changes = list.can_be_incremental;
        let is_whole = since.is_none() || !list.can_be_incremental;
        let (mut seen, mut projects, mut arrivals) = (HashSet::new(), BTreeSet::new(), Vec::new());
        while let Some(batch) = list.next_batch().await? {
            self.received += batch.read(|tasks| {
                let tasks = tasks.inspect(|task| {
                    seen.insert(task.id());
                    projects.extend(task.project());
                });
                self.engine.write(|work| work.absorb_tasks(tasks, may_notify.then_some(&mut arrivals)))
            })?;
            if since.is_none() && list.pulse.tasks >= LONG_PULL && (self.is_shown || self.received > 0) {
                let progress = Progress { done: seen.len() as u64, total: list.pulse.tasks };
                self.engine.set_activity(|activity| activity.progress = Some(progress));
            }
            // The body may never make us wait, and the window needs its events meanwhile.
            tokio::task::yield_now().await;
        }
        self.engine.set_activity(|activity| activity.progress = None);
        self.announce(&arrivals)?;

        known_projects.iter().for_each(|id| _ = projects.remove(id));
        self.look_up(Kind::Project, &Vec::from_iter(projects)).await?;
        if is_whole {
            let mut missing = self.base_ids(Kind::Task)?;
            missing.retain(|id| !seen.contains(id));
            self.look_up(Kind::Task, &missing).await?;
        }
        Ok(list.pulse)
    }

    async fn pull_views(&mut self) -> Result<()> {
        let views = match self.remote.views(&self.base_ids(Kind::Project)?).await {
            Ok(views) => views,
            Err(clawtray_remote::Failure::Unavailable(outage)) => return Err(outage.into()),
            // Saved views need a migration that not every server has had. Tasks sync all the same.
            Err(_) => return Ok(()),
        };
        self.engine.write(|work| {
            let listed: HashSet<Id> = views.iter().map(|view| view.record.id()).collect();
            views.into_iter().try_for_each(|view| work.absorb_listed(view))?;
            work.tx
                .base_ids(Kind::View)?
                .into_iter()
                .filter(|id| !listed.contains(id))
                .try_for_each(|id| work.vanish(id))
        })
    }

    /// One notification for all the tasks that others have just moved into "Needs you".
    pub(super) fn announce(&self, titles: &[String]) -> Result<()> {
        if titles.is_empty() || !self.engine.read(|db| Ok(db.document::<Settings>()?.notify_needs_you))? {
            return Ok(());
        }
        let mut body = titles[..titles.len().min(TITLES_IN_NOTICE)].join("\n");
        if titles.len() > TITLES_IN_NOTICE {
            body += &format!("\nand {} more", titles.len() - TITLES_IN_NOTICE);
        }
        let title = if titles.len() == 1 {
            "A task needs you".into()
        } else {
            format!("{} tasks need you", titles.len())
        };
        self.engine.emit(Notice { title, body });
        Ok(())
    }
}

impl Work<'_> {
    /// Gives how many of `tasks` were news, and adds to `arrivals` the titles of those that came to need the user.
    pub(super) fn absorb_tasks(
        &mut self,
        tasks: impl IntoIterator<Item = Record>,
        mut arrivals: Option<&mut Vec<String>>,
    ) -> Result<u32> {
        let viewer = self.engine.viewer(self.tx)?;
        let needs_you = |task: Option<&clawtray_model::Task>| {
            task.is_some_and(|task| Facets::of(task).passes(Filter::NeedsYou, &viewer))
        };
        let mut news = 0;
        self.tx.in_bulk(|| {
            for task in tasks {
                let id = task.id();
                let may_arrive =
                    arrivals.is_some() && needs_you(task.as_task()) && !needs_you(self.tx.task(id)?.as_ref());
                news += u32::from(self.absorb(task, &Fields::new())?);
                if may_arrive && let Some(arrivals) = &mut arrivals {
                    arrivals.extend(
                        self.tx.task(id)?.filter(|task| needs_you(Some(task))).map(|task| task.title),
                    );
                }
            }
            Ok(news)
        })
    }
}
