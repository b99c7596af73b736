//! The end of a run: the network heals, everyone syncs, and the promise is checked.

use std::collections::{BTreeMap, BTreeSet};

use clawtray_engine::{
    Error, Urge,
    model::{Id, Kind, Side, fields::json},
};
use serde_json::Value;

use super::{
    Simulation, Tally,
    ledger::{Mark, marks_in},
    user::User,
    wire::summary,
};
use crate::id_of;

/// Users decide by the toss of a coin, and giving up a project that has unsent tasks is refused, so a
/// run can take many rounds. Devices that are still busy after these are undoing each other's work.
const MOST_ROUNDS: usize = 40;

impl Simulation {
    /// Syncs and decides conflicts, until a turn of every device has changed nothing on the server.
    pub(super) async fn settle(&mut self) {
        for _ in 0..MOST_ROUNDS {
            let (before, mut has_decided) = (self.tables(), false);
            for user in &mut self.users {
                user.finish_round().await;
                assert_eq!(user.device.sync(Urge::Now).await.unwrap().outage, None);
                for conflict in
                    user.device.conflicts(u32::MAX).unwrap().iter().filter(|conflict| conflict.open)
                {
                    user.resolve(&mut self.stage.lock(), conflict.id);
                    has_decided = true;
                }
            }
            if self.tables() == before && !has_decided {
                return;
            }
        }
        panic!("the devices never came to rest");
    }

    fn tables(&self) -> [Vec<Value>; 3] {
        let server = &self.stage.lock().server;
        [server.tasks(), server.projects(), server.views()]
    }

    /// Every value is on the server, was knowingly replaced, or is where its user can find it.
    pub(super) fn check_nothing_is_lost(&self, tally: &mut Tally) {
        let (stage, mut kept) = (self.stage.lock(), BTreeSet::new());
        kept.extend(stage.server.tasks().iter().flat_map(|task| marks_in(id_of(task), task)));
        kept.extend(stage.names());
        for user in &self.users {
            let conflicts = user.device.conflicts(u32::MAX).unwrap();
            conflicts.iter().for_each(|conflict| tally.add(format!("{:?} conflicts", conflict.reason), 1));
            stage.say(|| {
                format!(
                    "{} ends with {} {}",
                    user.wire.device,
                    json(conflicts),
                    json(user.device.queue(99).unwrap())
                )
            });
            kept.extend(in_sync_centre(user));
        }
        tally.add("values", stage.ledger.written());
        stage.ledger.audit(&kept).iter().for_each(|excuse| tally.add(format!("excused as {excuse:?}"), 1));
    }

    pub(super) fn check_nothing_is_doubled(&self) {
        let [tasks, projects, views] = self.tables();
        let names =
            projects.iter().chain(&views).map(|row| &row["name"]).filter(|name| *name != "New project");
        let occurrences = tasks.iter().filter(|task| task["recurrence_rule"].is_string());
        let mut seen = BTreeSet::new();
        for key in names.chain(occurrences.map(|task| &task["due_date"])) {
            assert!(seen.insert(key.to_string()), "{key} is on the server twice");
        }
        let mut homes = BTreeMap::new();
        for task in tasks.iter().filter(|task| task["recurrence_rule"].is_null()) {
            for (id, value) in marks_in(id_of(task), task) {
                assert_eq!(*homes.entry(value).or_insert(id), id, "~{value} is in two tasks");
            }
        }
    }

    /// Once the changes that failed are given up, every queue empties and every device shows what the server has.
    pub(super) async fn check_devices_converge(&mut self, tally: &mut Tally) {
        for _ in 0..MOST_ROUNDS {
            if self.users.iter().all(|user| user.device.queue(1).unwrap().is_empty()) {
                break;
            }
            for user in &self.users {
                for failed in user.device.failed(u32::MAX).unwrap() {
                    tally.add("failed changes", 1);
                    self.stage.lock().say(|| format!("{} discards {failed:?}", user.wire.device));
                    // Discarding a create takes its later changes with it.
                    if let Err(Error::Refused(_)) = user.device.discard(&failed.id) {
                        // A project goes only after what waits for it.
                        let queue = user.device.queue(u32::MAX).unwrap();
                        queue.iter().rev().for_each(|item| _ = user.device.discard(&item.id));
                    }
                }
            }
            self.settle().await;
        }
        let by_id =
            |tasks: Vec<Value>| BTreeMap::from_iter(tasks.iter().map(|task| (id_of(task), summary(task))));
        let on_server = by_id(self.stage.lock().server.tasks());
        for User { device, wire, .. } in &self.users {
            assert_eq!(device.queue(9).unwrap(), [], "device {} is stuck", wire.device);
            let shown = by_id(device.all_tasks().unwrap().iter().map(json).collect());
            for id in shown.keys().chain(on_server.keys()) {
                assert_eq!(shown.get(id), on_server.get(id), "device {} differs on {id}", wire.device);
            }
            assert_eq!(device.inconsistent_records().unwrap(), [] as [Id; 0]);
        }
    }
}

/// The values in waiting changes, and those that lost a conflict. One that won has to be on the server.
fn in_sync_centre(user: &User) -> Vec<Mark> {
    let home = |kind, subject| if kind == Kind::Task { subject } else { Id::nil() };
    let mut marks = Vec::new();
    for item in user.device.queue(u32::MAX).unwrap() {
        marks.extend(marks_in(home(item.kind, item.subject), &item.data.into()));
    }
    for conflict in user.device.conflicts(u32::MAX).unwrap() {
        for clash in &conflict.fields {
            let lost = if clash.kept == Some(Side::Yours) { &clash.theirs } else { &clash.yours };
            marks.extend(marks_in(home(conflict.kind, conflict.subject), lost));
            // A vanished task's last value on the server shows as "before" where an unsent edit covers it.
            if conflict.reason == clawtray_engine::model::Reason::Vanished {
                marks.extend(marks_in(home(conflict.kind, conflict.subject), &clash.before));
            }
        }
    }
    marks
}
