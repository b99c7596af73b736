//! Unsent changes that belong to a server we have left. They wait for it, and no other server sees them.

use std::collections::{BTreeSet, HashMap};

use clawtray_model::{Change, Conflict, Kind, Record};
use clawtray_remote::{Address, Listed, Remote};
use clawtray_store::{Document, Recovered};
use serde::{Deserialize, Serialize};

use super::{Account, is_same_server};
use crate::{
    Engine, Result, ViewState,
    sync::{Strays, SyncState},
    work::Work,
};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SetAside(Vec<Bundle>);

impl Document for SetAside {
    const NAME: &str = "set_aside";
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Bundle {
    address: Option<Address>,
    /// The server's projects, by which it is recognised, and its copies of what the changes change.
    base: Vec<Record>,
    changes: Vec<(i64, Change)>,
    conflicts: Vec<Conflict>,
    /// The changes that waited for review, and will again.
    #[serde(default)]
    recovered: Vec<Recovered>,
    /// The `seq` of each of those.
    #[serde(default)]
    recovered_seqs: Vec<i64>,
}

impl Engine {
    /// The place of the bundle that belongs to this server, if there is one.
    pub(super) async fn find_set_aside(&self, remote: &Remote, listed: &[Listed]) -> Result<Option<usize>> {
        let SetAside(bundles) = self.read(|db| Ok(db.document()?))?;
        for (place, bundle) in bundles.iter().enumerate() {
            let projects: Vec<_> =
                bundle.base.iter().filter(|record| record.kind() == Kind::Project).map(Record::id).collect();
            let same_address = bundle.address.as_ref() == Some(remote.address());
            if (projects.is_empty() && same_address) || is_same_server(remote, listed, &projects).await? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

impl Work<'_> {
    /// Empties the store, keeping what exists nowhere else. Gives the number of changes kept.
    pub(super) fn set_aside(&mut self) -> Result<usize> {
        let changes = self.tx.changes_after(0, u32::MAX)?;
        let ids: BTreeSet<_> =
            changes.iter().map(|change| change.subject).chain(self.tx.base_ids(Kind::Project)?).collect();
        let recovered = self.tx.recovered("", u32::MAX)?;
        let bundle = Bundle {
            address: self.tx.document::<Account>()?.address,
            base: ids.into_iter().filter_map(|id| self.tx.base(id).transpose()).collect::<Result<_, _>>()?,
            changes: changes.into_iter().map(|change| (change.seq, change)).collect(),
            conflicts: self.tx.conflicts(u32::MAX)?,
            recovered_seqs: recovered.iter().map(|recovered| recovered.change.seq).collect(),
            recovered,
        };
        for recovered in &bundle.recovered {
            self.tx.forget_recovered(&recovered.change.id)?;
        }
        let kept = bundle.changes.len() + bundle.recovered.len();
        if kept + bundle.conflicts.len() > 0 {
            self.tx.amend(|SetAside(bundles)| bundles.push(bundle))?;
        }
        self.tx.clear()?;
        self.tx.amend(|state: &mut SyncState| *state = SyncState::default())?;
        self.disown_web_dashboard()?;
        self.tx.amend(|strays: &mut Strays| *strays = Strays::default())?;
        self.tx
            .amend(|view: &mut ViewState| *view = ViewState { theme: view.theme, ..ViewState::default() })?;
        Ok(kept)
    }

    pub(super) fn bring_back(&mut self, place: usize) -> Result<usize> {
        let mut bundle = self.tx.amend(|SetAside(bundles)| bundles.remove(place))?;
        for record in bundle.base {
            self.tx.set_base(record.id(), Some(record))?;
        }
        let mut new_seqs = HashMap::new();
        for (seq, mut change) in bundle.changes {
            self.tx.enqueue(&mut change)?;
            new_seqs.insert(seq, change.seq);
        }
        for mut conflict in bundle.conflicts.into_iter().rev() {
            conflict.holds = conflict.holds.and_then(|seq| new_seqs.get(&seq).copied());
            self.tx.save_conflict(&mut conflict)?;
        }
        for (recovered, seq) in bundle.recovered.iter_mut().zip(bundle.recovered_seqs) {
            recovered.change.seq = seq;
        }
        bundle.recovered.iter().try_for_each(|recovered| self.recover_change(recovered).map(drop))?;
        Ok(new_seqs.len())
    }
}
