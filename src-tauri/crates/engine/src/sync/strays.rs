//! Requests that got no answer. The server abandons none, so one may still land, over a newer value.
//! Each is remembered for a while; if its values then turn up, the newer ones are put back.

use clawtray_model::{
    Action, Change, ChangeState, Conflict, Fields, Id, Reason, Record, Side, Timestamp, Update,
    conflict::clashes_of,
    fields::{changed, holds, pick},
};
use clawtray_store::Document;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::{Result, work::Work};

/// Several times the five minutes after which Node gives up on receiving a request.
const LIFETIME: SignedDuration = SignedDuration::from_mins(15);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Strays(Vec<Stray>);

impl Document for Strays {
    const NAME: &str = "strays";
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Stray {
    subject: Id,
    values: Fields,
    /// When the first pull after it began, by the server's clock.
    since: Option<Timestamp>,
}

impl Stray {
    fn is_in(&self, fields: &Fields) -> bool {
        self.values.iter().all(|(name, value)| holds(fields, name, value))
    }
}

impl Work<'_> {
    /// A late create needs no watching: the server refuses a second task or project, and a second view is removed.
    pub(super) fn expect_stray(&self, change: &Change) -> Result<()> {
        let Some(values) = change.sent.clone().filter(|_| !change.is_create()) else { return Ok(()) };
        let stray = Stray { subject: change.subject, values, since: None };
        Ok(self.tx.amend(|Strays(strays)| strays.push(stray))?)
    }

    /// Whether what `change` has sent includes all that some stray did.
    pub(super) fn repeats_stray(&self, change: &Change) -> Result<bool> {
        let (Strays(strays), sent) = (self.tx.document()?, change.sent.clone().unwrap_or_default());
        Ok(strays.iter().any(|stray| stray.subject == change.subject && stray.is_in(&sent)))
    }

    /// Forgets strays that had run out before the pull that began at `pulled`.
    pub(super) fn expire_strays(&self, pulled: Timestamp) -> Result<()> {
        let is_live =
            |stray: &mut Stray| pulled.duration_since(*stray.since.get_or_insert(pulled)).abs() < LIFETIME;
        Ok(self.tx.amend(|Strays(strays)| strays.retain_mut(is_live))?)
    }

    /// Looks at a change on the server that none of our answered requests explains, after it has been stored.
    pub(super) fn catch_stray(&mut self, old: &Record, new: &Record, answered: &Fields) -> Result<()> {
        let Strays(strays) = self.tx.document()?;
        if strays.iter().all(|stray| stray.subject != new.id()) {
            return Ok(());
        }
        let (mut had, has) = (old.fields(), new.fields());
        had.extend(answered.clone());
        // Of several that would explain it, the newest is the likeliest, and the others stay watched.
        let (mut explained, mut landed) = (had.clone(), Fields::new());
        let queued = self.tx.changes_of(new.id())?;
        let in_flight = queued.iter().find(|change| change.state == ChangeState::Sending);
        let in_flight = in_flight.and_then(|change| change.sent.as_ref());
        self.tx.amend(|Strays(strays)| {
            while let Some(place) = strays
                .iter()
                .rposition(|stray| stray.subject == new.id() && stray.is_in(&has) && !stray.is_in(&explained))
            {
                landed.extend(strays[place].values.clone());
                // It may be the request in flight that has landed, with this one still to come.
                if !in_flight.is_some_and(|sent| strays[place].is_in(sent)) {
                    strays.remove(place);
                }
                explained.extend(landed.clone());
            }
        })?;

        // What they overwrote goes back, except in a field that a queued change is going to write.
        let mut repair = Update::between(&has, &pick(&had, &landed));
        for change in queued {
            let Some(update) = change.update() else { continue };
            let overwritten = pick(&repair.after, &update.after);
            repair.after.retain(|field, _| !overwritten.contains_key(field));
            if !overwritten.is_empty() {
                self.write_on_from_stray(change, &overwritten, new)?;
            }
        }
        if repair.after.is_empty() {
            return Ok(());
        }
        let clashes = clashes_of(&repair, new, Some(Side::Yours));
        self.enqueue(new, Action::Update(repair), ChangeState::Waiting)?;
        self.raise(Conflict::new(new, Reason::LateWrite, clashes, self.now), None)
    }

    /// `change` was going to replace `overwritten`, and a stray has got there first.
    fn write_on_from_stray(&mut self, mut change: Change, overwritten: &Fields, new: &Record) -> Result<()> {
        let Action::Update(update) = &mut change.action else { return Ok(()) };
        let (has, unmet) = (new.fields(), changed(&update.before, overwritten));
        let landed = Update { before: update.before.clone(), after: pick(&has, &unmet) };
        update.before.extend(pick(&has, &changed(&unmet, overwritten)));
        // Values that the change had not been merged with yet have lost to it, and are kept as losers are.
        if !unmet.is_empty() {
            for asked in self.tx.conflicts_of(new.id())? {
                if asked.holds == Some(change.seq) && asked.reason == Reason::BothEdited {
                    self.tx.remove_conflict(&asked)?;
                    change.state = ChangeState::Waiting;
                }
            }
            let clashes = clashes_of(&landed, &new.with(&unmet)?, Some(Side::Yours));
            self.raise(Conflict::new(new, Reason::BothEdited, clashes, self.now), Some(&change))?;
        }
        Ok(self.tx.save_change(&change)?)
    }
}
