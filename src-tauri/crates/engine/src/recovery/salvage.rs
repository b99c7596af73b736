//! Taking in what the window had stored for another database, before its copies are written over.

use std::collections::BTreeSet;

use clawtray_model::{
    Change, Fields, Record,
    fields::{json, read},
    task_object::normalise,
};
use clawtray_remote::Address;
use clawtray_store::{Document, Origin, Recovered};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::{Report, review::is_local};
use crate::{
    Engine, Error, Result, ViewState,
    account::Account,
    mirror::{MirrorShelf, reveal},
    work::Work,
};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "from", rename_all = "camelCase")]
pub enum Salvage {
    /// Some records of IndexedDB's `tasks` and `syncQueue`, each time with its `dashboard_state`.
    Mirror { state: Option<Fields>, tasks: Vec<Fields>, changes: Vec<Fields> },
    /// A value from localStorage: ours, the web dashboard's, or the legacy list. Refused if unreadable.
    LocalStorage { text: String },
    /// There is no more.
    End,
}

/// Storage that can be read but not written is offered again and again, and must count only once.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Salvaged {
    /// A digest of each part that was taken in. The store's id would not do: the window also ends a
    /// salvage that broke off, and what it offers later must not be passed over.
    parts: BTreeSet<String>,
    needs_backup: bool,
}

impl Document for Salvaged {
    const NAME: &str = "salvaged";
}

impl Salvage {
    fn digest(&self) -> Option<String> {
        let digest = match self {
            Self::Mirror { state, tasks, changes } => {
                Sha256::digest(json((state, tasks, changes)).to_string())
            }
            Self::LocalStorage { text } => Sha256::digest(text),
            Self::End => return None,
        };
        Some(hex::encode(&digest[..16]))
    }
}

/// Everything in it is readable, and of the right type for its record.
#[derive(Default)]
struct Found {
    state: Fields,
    base: Vec<Record>,
    changes: Vec<Recovered>,
    unreadable: u32,
}

impl Found {
    fn add_task(&mut self, record: Fields) -> Option<()> {
        let base = match record.get("base") {
            Some(base) => Option::deserialize(base).ok()?,
            None => {
                Some(normalise(record, |date| date.parse().ok()).filter(|task| !task.id.is_nil())?.into())
            }
        };
        self.base.extend(base.map(|mut base| {
            if let Record::Task(task) = &mut base {
                task.extra.remove("queued");
            }
            base
        }));
        Some(())
    }

    fn add_change(&mut self, item: Fields) -> Option<()> {
        let change = Change { seq: read(&item, "seq")?, ..read(&item, "change")? };
        let blank = Record::blank_of(change.kind);
        change.update().iter().try_for_each(|update| blank.with(&update.before)?.set(&update.after)).ok()?;
        self.changes.push(Recovered { change, name: read(&item, "name")?, origin: Origin::Window });
        Some(())
    }

    fn count(&mut self, added: Option<()>) {
        self.unreadable += u32::from(added.is_none());
    }
}

impl Engine {
    pub fn salvage(&self, salvage: Salvage) -> Result<()> {
        let (part, salvaged) = (salvage.digest(), self.read(|db| Ok(db.document::<Salvaged>()?))?);
        if part.as_ref().is_some_and(|part| salvaged.parts.contains(part)) {
            return Ok(());
        }
        let (sealer, mut found) = (self.sealer()?, Found::default());
        let open = |shelf, record| reveal(sealer.as_ref(), shelf, record);
        match salvage {
            Salvage::End => return self.end_salvage(salvaged.needs_backup),
            Salvage::Mirror { state, tasks, changes } => {
                let state = state.and_then(|record| read(&open(MirrorShelf::Tasks, record)?, "state"));
                found.state = state.unwrap_or_default();
                for record in tasks {
                    let added = open(MirrorShelf::Tasks, record).and_then(|record| found.add_task(record));
                    found.count(added);
                }
                for item in changes {
                    let added = open(MirrorShelf::Queue, item).and_then(|item| found.add_change(item));
                    found.count(added);
                }
            }
            Salvage::LocalStorage { text } => {
                let state = match serde_json::from_str(&text) {
                    Ok(Value::Array(tasks)) => Some(clawtray_model::fields::one("tasks", tasks)),
                    Ok(Value::Object(state)) => open(MirrorShelf::Local, state),
                    _ => None,
                };
                found.state = state.ok_or_else(|| Error::Refused("The saved state can't be read.".into()))?;
                for item in read::<Vec<Fields>>(&found.state, "syncQueue").unwrap_or_default() {
                    let added = found.add_change(item);
                    found.count(added);
                }
            }
        }
        if let Some(tasks) = found.state.remove("tasks") {
            let (creates, bad) = self.creates_in(&tasks.to_string(), Origin::Window)?;
            found.changes.extend(creates);
            found.unreadable += bad;
        }
        self.write(|work| {
            let waiting = work.tx.recovered_count()?;
            work.tx.in_bulk(|| work.take_in(found))?;
            let has_added = work.tx.recovered_count()? > waiting;
            Ok(work.tx.amend(|salvaged: &mut Salvaged| {
                salvaged.parts.extend(part);
                salvaged.needs_backup |= has_added;
            })?)
        })?;
        self.wake();
        Ok(())
    }

    /// If this fails, the window does not write over its copies.
    fn end_salvage(&self, needs_backup: bool) -> Result<()> {
        self.write(|work| work.put_back_if_local(Origin::Window))?;
        if needs_backup {
            self.keep_up(|upkeep| self.back_up_recovered(upkeep))?;
            self.write(|work| Ok(work.tx.amend(|salvaged: &mut Salvaged| salvaged.needs_backup = false)?))?;
        }
        Ok(())
    }
}

impl Work<'_> {
    fn take_in(&mut self, Found { state, mut base, changes, unreadable }: Found) -> Result<()> {
        let server = read::<Account>(&state, "account").filter(|account| account.address.is_some());
        let address: Option<Address> = server.as_ref().and_then(|account| account.address.clone());
        if let Some(server) = server
            && is_local(self.tx)?
        {
            self.withdraw_queue(Origin::Backup)?;
            self.tx.amend(|account: &mut Account| *account = server)?;
        }
        let (mut tasks, mut news) = (0, 0);
        if address.is_some() && address == self.tx.document::<Account>()?.address {
            base.extend(read::<Vec<Record>>(&state, "base").unwrap_or_default());
            for record in base {
                if self.tx.base(record.id())?.is_none_or(|ours| ours.updated_at() < record.updated_at()) {
                    tasks += u32::from(record.as_task().is_some());
                    self.tx.set_base(record.id(), Some(record))?;
                }
            }
            self.pull_everything_next()?;
        }
        for change in &changes {
            news += u32::from(self.recover_change(change)?);
        }
        if let Ok(saved) = ViewState::deserialize(&state) {
            self.tx.amend(|view: &mut ViewState| {
                if *view == ViewState::default() {
                    *view = saved;
                }
            })?;
        }
        Ok(self.tx.amend(|report: &mut Report| {
            report.tasks += tasks;
            report.changes += news;
            report.unreadable += unreadable;
        })?)
    }
}
