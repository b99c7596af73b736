//! What must outlive a database that is being replaced, and its way into the new one.

use clawtray_model::{Conflict, Id, Kind};
use clawtray_store::{Db, Document, Origin, Recovered};

use super::{
    Identity, Report,
    review::{is_local, named},
};
use crate::{
    Result, Settings,
    account::{Account, SetAside, other_server},
    sync::Strays,
    work::Work,
};

/// Each part is read by itself. One that is unset could not be read, and the backup's stands.
#[derive(Default)]
pub(super) struct Remains {
    identity: Option<Identity>,
    account: Option<Account>,
    set_aside: Option<SetAside>,
    settings: Option<Settings>,
    projects: Vec<Id>,
    unsent: Vec<Recovered>,
    conflicts: Vec<Conflict>,
    unreadable: u32,
}

impl Remains {
    pub fn of(db: &Db) -> Self {
        let (account, set_aside, settings) = (db.document().ok(), db.document().ok(), db.document().ok());
        let (queue, recovered) = (db.readable_changes(), db.readable_recovered());
        let conflicts = db.readable_conflicts();
        let documents_lost = [account.is_none(), set_aside.is_none(), settings.is_none()].map(u32::from);
        let queued = queue.rows.into_iter().map(|change| named(db, change, Origin::Replaced));
        Self {
            unreadable: queue.lost + recovered.lost + conflicts.lost + documents_lost.iter().sum::<u32>(),
            identity: db.document().ok(),
            account,
            set_aside,
            settings,
            projects: db.base_ids(Kind::Project).unwrap_or_default(),
            unsent: recovered.rows.into_iter().chain(queued).collect(),
            conflicts: conflicts.rows,
        }
    }

    /// Whether it is known to have had no server.
    pub fn was_local(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.address.is_none())
    }

    /// A server is known by its projects, and by its address only where they are unknown.
    fn is_of_other_server(&self, backup: &Db) -> Result<bool> {
        let ours = self.account.as_ref().and_then(|account| account.address.as_ref());
        let (Some(ours), Some(theirs)) = (ours, backup.document::<Account>()?.address) else {
            return Ok(false);
        };
        let projects = backup.base_ids(Kind::Project)?;
        if projects.is_empty() || self.projects.is_empty() {
            return Ok(*ours != theirs);
        }
        Ok(!projects.iter().any(|project| self.projects.contains(project)))
    }
}

/// Whether these are one conflict, perhaps before and after it was settled.
fn is_same(a: &Conflict, b: &Conflict) -> bool {
    let [yours_a, yours_b] = [a, b].map(|it| it.clashes.iter().map(|clash| (&clash.path, &clash.yours)));
    (a.found, a.reason) == (b.found, b.reason) && yours_a.eq(yours_b)
}

impl Work<'_> {
    /// Makes a backup's contents fit to be today's. Fails with [`other_server`] if they are another's.
    pub(super) fn take_over(&mut self, old: Remains) -> Result<()> {
        if old.is_of_other_server(self.tx)? {
            return Err(other_server().into());
        }
        self.tx.renumber(self.now)?;
        // A store that was started afresh takes the backup's server.
        if !old.was_local() || is_local(self.tx)? {
            self.carry(old.account)?;
            self.carry(old.set_aside)?;
        }
        self.carry(old.identity)?;
        self.carry(old.settings)?;
        if !is_local(self.tx)? {
            self.withdraw_queue(Origin::Backup)?;
        }
        old.unsent.iter().try_for_each(|unsent| self.recover_change(unsent).map(drop))?;
        old.conflicts.into_iter().try_for_each(|conflict| self.carry_conflict(conflict))?;
        self.carry(Some(Report { unreadable: old.unreadable, ..Report::default() }))?;
        self.carry(Some(Strays::default()))?;
        self.disown_web_dashboard()?;
        self.pull_everything_next()
    }

    fn carry<D: Document>(&self, document: Option<D>) -> Result<()> {
        Ok(document.map_or(Ok(()), |document| self.tx.amend(|stored| *stored = document))?)
    }

    fn carry_conflict(&self, mut conflict: Conflict) -> Result<()> {
        let known = self.tx.conflicts_of(conflict.subject)?;
        conflict.id = known.iter().find(|known| is_same(known, &conflict)).map_or(0, |known| known.id);
        match conflict.holds {
            Some(_) => self.settle_for_server(conflict),
            None => Ok(self.tx.save_conflict(&mut conflict)?),
        }
    }
}
