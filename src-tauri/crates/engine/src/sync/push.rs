//! Replay: walks the queue in order of entry, with independent changes in flight side by side.
//!
//! Each turn of the loop is one transaction, which settles the replies that have come and marks the
//! next requests as sent, so that many changes share each write to the disk.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use clawtray_model::{
    Change, ChangeState, Id, Kind, Record, Timestamp, backoff,
    order::{Ahead, Footprint, Held},
};
use clawtray_remote::{Outage, Remote};
use futures_util::{FutureExt, StreamExt, future::OptionFuture, stream::FuturesUnordered};
use jiff::SignedDuration;
use tokio::time::{Instant, sleep_until};

use super::{
    Round, SyncState, Urge,
    pace::Pace,
    plan::{Freshness, Plan, Planner},
    request::{Reply, Request},
    settle::Settled,
};
use crate::{Result, Settings, work::Work};

/// How many changes to look through for ones that can go.
const LOOKAHEAD: usize = 128;
/// Passing over held changes sends nothing, so only this ends its transaction and lets edits in.
const HELD_IN_A_TURN: usize = 256;
/// A long replay pulls this often, to keep small the window in which it could overwrite unseen work.
const PULL_EVERY: Duration = Duration::from_secs(1);
/// These pulls only freshen. The next round's covers the same time again with its full overlap.
const SHORT_OVERLAP: SignedDuration = SignedDuration::from_secs(2);
/// After this long without a pull, each record is read before it is written.
const STALE_AFTER: Duration = Duration::from_secs(3);

struct Entry {
    footprint: Footprint,
    kind: Kind,
    is_in_flight: bool,
    was_answered: bool,
}

/// One walk through the queue.
#[derive(Default)]
struct Pass {
    cursor: i64,
    /// The changes up to `cursor` that are in flight or wait for their turn.
    window: Vec<Entry>,
    held: Held,
    has_held: bool,
    held_this_turn: usize,
    has_moved: bool,
    outage: Option<Outage>,
}

/// What lasts from one pass to the next.
#[derive(Default)]
struct Replay {
    pace: Pace,
    /// Changes that have had their try in this round.
    tried: HashSet<i64>,
    contested: HashSet<i64>,
    /// Records written or read since the pull in flight began, which it must not roll back.
    touched: HashSet<Id>,
    /// What pulls showed of those and when, oldest first, to be taken in before or after their replies.
    /// Any one may be the only sign that a late request has overwritten something.
    put_off: BTreeMap<Id, Vec<(Instant, Record)>>,
}

struct Freshened {
    began: (Instant, Option<Timestamp>),
    tasks: Vec<Record>,
}

async fn freshen(remote: &Remote, since: Timestamp) -> Result<Freshened, Outage> {
    let started = Instant::now();
    let mut list = remote.tasks(since.checked_sub(SHORT_OVERLAP).ok(), &[]).await?;
    // The server's time was read after it made the list, by as long as those two requests took.
    let began = (started, list.pulse.time.and_then(|time| time.checked_sub(started.elapsed()).ok()));
    let mut tasks = Vec::new();
    while let Some(batch) = list.next_batch().await? {
        batch.read(|read| tasks.extend(read));
    }
    Ok(Freshened { began, tasks })
}

impl Round<'_> {
    pub(super) async fn push(&mut self) -> Result<()> {
        let sent = |round: &Self| round.engine.read(|db| Ok(db.document::<SyncState>()?.sent));
        let (sent_before, mut replay) = (sent(self)?, Replay::default());
        // What was held for want of something later in the queue can go once that has.
        while self.pass(&mut replay).await? {}
        self.sent = (sent(self)? - sent_before) as u32;
        Ok(())
    }

    /// Says whether another pass could get further.
    async fn pass(&mut self, replay: &mut Replay) -> Result<bool> {
        let (mut pass, remote) = (Pass::default(), self.remote);
        let (mut in_flight, mut replies) = (FuturesUnordered::new(), Vec::<Reply>::new());
        let (mut pulling, mut next_pull) = (None, self.pulled.0 + PULL_EVERY);
        loop {
            let was_answered = replies.iter().any(|reply| {
                reply.result.is_ok() && !matches!(reply.request, Request::Refresh(_) | Request::Find(_))
            });
            let requests = self.engine.write(|work| {
                replies.drain(..).try_for_each(|reply| pass.settle(work, replay, reply))?;
                pass.catch_up(work, replay)?;
                work.tx.amend(|state: &mut SyncState| {
                    if state.dates_read_as != remote.date_line() {
                        state.date_line = remote.date_line();
                    }
                })?;
                self.schedule(work, &mut pass, replay, in_flight.len())
            })?;
            if was_answered && pass.outage.is_none() {
                self.mark_online()?;
            }
            for (seq, request) in requests {
                self.show();
                replay.touched.insert(request.subject());
                in_flight.push(request.send(seq, remote));
            }
            if in_flight.is_empty() && pass.is_cut_short() {
                tokio::task::yield_now().await;
                continue;
            } else if in_flight.is_empty() {
                return pass.outage.map_or(Ok(pass.has_held && pass.has_moved), |outage| Err(outage.into()));
            }

            tokio::select! {
                biased;
                Some(freshened) = OptionFuture::from(pulling.as_mut()) => {
                    (pulling, next_pull) = (None, Instant::now() + PULL_EVERY / 2);
                    // If the server is in trouble, the writes will say so.
                    if let Ok(freshened) = freshened {
                        self.take_in(freshened, replay)?;
                    }
                }
                () = sleep_until(next_pull), if pulling.is_none() => {
                    next_pull = Instant::now() + PULL_EVERY;
                    if let Some(since) = self.pulled.1.filter(|_| self.can_pull_changes && pass.outage.is_none()) {
                        replay.touched = pass.in_flight();
                        pulling = Some(freshen(remote, since).boxed());
                    }
                }
                Some(reply) = in_flight.next() => replies.push(reply),
                // A new edit need not wait for a slow request.
                () = self.engine.signals.queued.notified() => {}
            }
            // Lets the connections deliver whatever else has arrived, to be settled in the same turn.
            tokio::task::yield_now().await;
            while let Some(Some(reply)) = in_flight.next().now_or_never() {
                replies.push(reply);
            }
        }
    }

    fn take_in(&mut self, mut freshened: Freshened, replay: &mut Replay) -> Result<()> {
        for task in freshened.tasks.extract_if(.., |task| replay.touched.contains(&task.id())) {
            replay.put_off.entry(task.id()).or_default().push((Instant::now(), task));
        }
        let mut arrivals = Vec::new();
        self.received += self.engine.write(|work| work.absorb_tasks(freshened.tasks, Some(&mut arrivals)))?;
        self.pulled = freshened.began;
        self.announce(&arrivals)
    }

    /// Plans every change whose turn has come, as far as the pace allows.
    fn schedule(
        &self,
        work: &mut Work,
        pass: &mut Pass,
        replay: &Replay,
        in_flight: usize,
    ) -> Result<Vec<(i64, Request)>> {
        let planner =
            Planner { strategy: work.tx.document::<Settings>()?.conflict_strategy, clock: self.clock };
        let pulled = if self.pulled.0.elapsed() < STALE_AFTER { Freshness::Pulled } else { Freshness::Stale };
        let (mut requests, mut ahead, mut place) = (Vec::new(), Ahead::default(), 0);
        let has_room = |requests: &Vec<_>| in_flight + requests.len() < replay.pace.limit;
        pass.held_this_turn = 0;
        while pass.outage.is_none()
            && (place < pass.window.len()
                || (has_room(&requests) && !pass.is_cut_short() && pass.extend(work)?))
        {
            let entry = &mut pass.window[place];
            let is_held = !entry.is_in_flight && pass.held.blocks(&entry.footprint);
            // A change that was just answered goes on in the place that it had.
            let must_wait = ahead.delays(&entry.footprint) || !(has_room(&requests) || entry.was_answered);
            if entry.is_in_flight || (must_wait && !is_held) {
                ahead.add(&entry.footprint);
                (entry.was_answered, place) = (false, place + 1);
                continue;
            }
            let seq = entry.footprint.seq;
            let plan = match work.tx.change(seq)? {
                None => Plan::Done,
                Some(change) if is_held || !self.is_ready(&change, replay, work.now) => Plan::Hold,
                Some(change) if entry.was_answered => planner.plan(work, change, Freshness::Answered)?,
                // Not every pull brings the projects and views.
                Some(change) if entry.kind != Kind::Task => planner.plan(work, change, Freshness::Stale)?,
                Some(change) => planner.plan(work, change, pulled)?,
            };
            match plan {
                Plan::Send(request) => {
                    ahead.add(&entry.footprint);
                    (entry.is_in_flight, place) = (true, place + 1);
                    requests.push((seq, *request));
                    continue;
                }
                Plan::Hold => {
                    // Planning may have folded others into it, or found that its create had landed.
                    if let Some(change) = work.tx.change(seq)? {
                        pass.held.add(&Entry::new(work, &change)?.footprint);
                    }
                    (pass.has_held, pass.held_this_turn) = (true, pass.held_this_turn + 1);
                }
                Plan::Done => pass.has_moved = true,
            }
            pass.window.remove(place);
        }
        Ok(requests)
    }

    fn is_ready(&self, change: &Change, replay: &Replay, now: Timestamp) -> bool {
        match change.state {
            ChangeState::BackingOff { until, .. } => {
                !replay.tried.contains(&change.seq)
                    && (self.urge != Urge::Routine || backoff::remaining(until, now).is_zero())
            }
            ref state => !state.needs_user(),
        }
    }
}

impl Entry {
    fn new(work: &Work, change: &Change) -> Result<Self> {
        let starts = change.update().is_some_and(|update| update.starts());
        let task = if starts { work.tx.task(change.subject)? } else { None };
        let footprint = Footprint::of(change, task.into_iter().flat_map(|task| task.dependency_ids));
        Ok(Self { footprint, kind: change.kind, is_in_flight: false, was_answered: false })
    }
}

impl Pass {
    fn is_cut_short(&self) -> bool {
        self.outage.is_none() && self.held_this_turn >= HELD_IN_A_TURN
    }

    /// Brings more of the queue into the window, and says whether there was any.
    fn extend(&mut self, work: &Work) -> Result<bool> {
        let room = LOOKAHEAD.saturating_sub(self.window.len()).min(32);
        let changes = work.tx.changes_after(self.cursor, room as u32)?;
        for change in &changes {
            self.cursor = change.seq;
            self.window.push(Entry::new(work, change)?);
        }
        Ok(!changes.is_empty())
    }

    fn in_flight(&self) -> HashSet<Id> {
        self.window.iter().filter(|entry| entry.is_in_flight).map(|entry| entry.footprint.subject).collect()
    }

    /// Takes in the copies that were put off, so that the next change to each is merged with it.
    fn catch_up(&self, work: &mut Work, replay: &mut Replay) -> Result<()> {
        let in_flight = self.in_flight();
        let due = replay.put_off.extract_if(.., |id, _| !in_flight.contains(id));
        work.absorb_newer(due.flat_map(|(_, copies)| copies).map(|(_, copy)| copy))
    }

    fn settle(&mut self, work: &mut Work, replay: &mut Replay, reply: Reply) -> Result<()> {
        let seq = reply.seq;
        replay.pace.observe(reply.took);
        if let Some((asked, answer)) = reply.record()
            && let Some(copies) = replay.put_off.get_mut(&answer.id())
        {
            // After a restore, the answer bears an earlier time than copies that came before it.
            let earlier = copies
                .extract_if(.., |(came, copy)| *came < asked || copy.revised_at() < answer.revised_at());
            work.absorb_newer(earlier.map(|(_, copy)| copy))?;
        }
        match work.settle(reply, replay.contested.contains(&seq))? {
            Settled::Answered => {}
            Settled::Contested => _ = replay.contested.insert(seq),
            Settled::Stuck => _ = replay.tried.insert(seq),
            Settled::Unavailable(outage) => _ = self.outage.get_or_insert(outage),
        }
        let Some(entry) = self.window.iter_mut().find(|entry| entry.footprint.seq == seq) else {
            return Ok(());
        };
        (entry.is_in_flight, entry.was_answered) = (false, true);
        // A project or view may just have been given its real id, which other changes mention.
        if entry.kind != Kind::Task {
            for entry in &mut self.window {
                if let Some(change) = work.tx.change(entry.footprint.seq)? {
                    entry.footprint = Entry::new(work, &change)?.footprint;
                }
            }
        }
        Ok(())
    }
}
