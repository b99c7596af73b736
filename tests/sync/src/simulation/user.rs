//! A person at a device, doing things at random while it syncs behind them.

use std::{collections::BTreeSet, time::Duration};

use clawtray_engine::{
    Engine, Error, ProjectEdit, QueueStatus, Resolution, TaskEdit, Urge, ViewEdit, ViewState,
    model::{Id, Reason, Side, fields::json},
};
use clawtray_standin::Flavour;
use fastrand::Rng;
use serde_json::{Value, json};
use tokio::{task::JoinHandle, time::sleep};

use super::{
    ledger::{Mark, marks_in},
    wire::{Stage, Wire},
};
use crate::{Device, fields, id_of};

pub struct User {
    pub device: Device,
    pub wire: Wire,
    /// A task as it was when its editor was opened.
    editor: Option<Value>,
    /// Values that this user has put into view, and so takes back knowingly with an undo.
    put: BTreeSet<Mark>,
    syncing: Option<JoinHandle<()>>,
    /// The ledger's serial when the latest round began.
    round_began: u64,
}

/// A new value for one field of `task`, as the body of a PATCH.
pub fn rewrite(stage: &mut Stage, task: &Value) -> Value {
    let word = stage.ledger.new_word();
    let field = stage.rng.choice(["title", "title", "owner", "description", "labels", "metadata"]).unwrap();
    let mut value = task[field].clone();
    match &mut value {
        Value::Array(labels) if labels.is_empty() || stage.rng.bool() => labels.push(word.into()),
        Value::Array(labels) => labels[0] = word.into(),
        Value::Object(metadata) => {
            _ = metadata.insert(stage.rng.choice(["a", "b"]).unwrap().into(), word.into())
        }
        Value::String(text) if field == "description" && stage.rng.bool() => *text += &format!("\n{word}"),
        _ => value = word.into(),
    }
    json!({ field: value })
}

/// Notes that `author` wrote `set` while looking at `seen`.
pub fn note_edit(stage: &mut Stage, author: Option<usize>, seen: &Value, set: &Value) {
    for (field, value) in set.as_object().unwrap() {
        let (old, mut new) = (marks_in(id_of(seen), &seen[field]), marks_in(id_of(seen), value));
        stage.ledger.supersede(old.iter().copied().filter(|mark| !new.contains(mark)));
        new.retain(|mark| !old.contains(mark));
        stage.ledger.wrote(author, new);
    }
}

/// An edit may be refused, as when it would make a cycle. The store may never fail.
fn accepted<T>(stage: &Stage, result: Result<T, Error>) -> Option<T> {
    if let Err(error) = &result {
        assert!(!matches!(error, Error::Store(_)), "{error}");
        stage.say(|| format!("    refused: {error}"));
    }
    result.ok()
}

impl User {
    pub fn new(device: Device, wire: Wire) -> Self {
        Self { device, wire, editor: None, put: BTreeSet::new(), syncing: None, round_began: 0 }
    }

    /// Starts a round of sync, unless one is under way.
    pub async fn start_round(&mut self, urge: Urge) {
        if let Some(ended) = self.syncing.take_if(|round| round.is_finished()) {
            ended.await.unwrap();
        }
        if self.syncing.is_none() {
            self.round_began = self.wire.stage.lock().ledger.now().serial;
        }
        let engine: Engine = self.device.engine.clone();
        self.syncing.get_or_insert_with(|| tokio::spawn(async move { _ = engine.sync(urge).await.unwrap() }));
    }

    pub async fn finish_round(&mut self) {
        if let Some(round) = self.syncing.take() {
            round.await.unwrap();
        }
    }

    /// Kills the app some way into a round, and starts it again.
    pub async fn crash(&mut self, rng: &mut Rng, round_trip_ms: u64) {
        self.start_round(Urge::Routine).await;
        let (round, waits_for_write) = (self.syncing.take().unwrap(), rng.bool());
        let is_writing =
            || self.device.queue(9).unwrap().iter().any(|item| item.status == QueueStatus::Syncing);
        for _ in 0..if waits_for_write { 40 } else { rng.u32(..24) } {
            sleep(Duration::from_millis(rng.u64(1..=round_trip_ms))).await;
            if round.is_finished() || (waits_for_write && is_writing()) {
                break;
            }
        }
        round.abort();
        if let Err(error) = round.await {
            assert!(error.is_cancelled(), "{error}");
            let mut stage = self.wire.stage.lock();
            stage.say(|| format!("{} crashes", self.wire.device));
            // What it was sending may or may not have left the machine.
            stage.resets[self.wire.device] += u32::from(rng.bool());
            let own = stage.ledger.reads.iter_mut().rev().filter(|read| read.device == self.wire.device);
            own.take_while(|read| !read.tasks.is_empty()).for_each(|read| read.may_be_lost = true);
            // What pulls show of a task is held in memory while a request for it is in flight.
            if is_writing() {
                stage
                    .ledger
                    .lose_reads(self.wire.device, |read| read.is_incremental && read.made > self.round_began);
            }
        }
        self.device.restart();
        self.editor = None;
        assert_eq!(self.device.inconsistent_records().unwrap(), [] as [Id; 0]);
    }

    pub fn act(&mut self, stage: &mut Stage) {
        let tasks = self.device.all_tasks().unwrap();
        let Some((task, other)) = stage.rng.choice(&tasks).zip(stage.rng.choice(&tasks)) else {
            return self.add(stage, json!({}));
        };
        let crowded = stage.crowded_task();
        let task = tasks.iter().find(|task| Some(task.id) == crowded).unwrap_or(task);
        let toggled = |on| json!({"dependency_ids": if on { vec![other.id] } else { Vec::new() }});
        match stage.rng.u32(..100) {
            0..36 => self.write(stage, json(task)),
            36..44 => match self.editor.take() {
                Some(opened) => self.write(stage, opened),
                None => self.editor = Some(json(task)),
            },
            44..47 => self.add(stage, json!({})),
            47..50 => self.add(stage, json!({"parent_task_id": task.id})),
            50..54 => {
                let project = stage.rng.choice(self.device.projects().unwrap()).map(|project| project.id);
                self.add(stage, json!({"project_id": project, "dependency_ids": [other.id]}));
            }
            54..57 => self.set(stage, task.id, json!({"archived": !task.archived})),
            57..61 => self.set(stage, task.id, json!({"deleted": !task.deleted})),
            61..66 => self.set(stage, task.id, json!({"completed": !task.completed})),
            66..68 => self.set(stage, task.id, json!({"status": "in_progress"})),
            68..72 => self.set(stage, task.id, json!({"parent_task_id": other.id})),
            72..76 => self.set(stage, task.id, toggled(task.dependency_ids.is_empty())),
            76..82 => self.add_project_or_view(stage),
            82..88 => self.undo(stage),
            88..90 => _ = accepted(stage, self.device.retry(None)),
            _ => {
                if let Some(conflict) = stage.rng.choice(self.device.conflicts(3).unwrap()) {
                    self.resolve(stage, conflict.id);
                }
            }
        }
    }

    fn add(&mut self, stage: &mut Stage, mut task: Value) {
        task["title"] = stage.ledger.new_word().into();
        stage.say(|| format!("{} adds {task}", self.wire.device));
        if let Some(added) = accepted(stage, self.device.add_task(&fields(task.clone()))) {
            self.put.extend(marks_in(added.id, &task));
            stage.ledger.wrote(Some(self.wire.device), marks_in(added.id, &task));
        }
    }

    fn add_project_or_view(&mut self, stage: &mut Stage) {
        // The server hides a project with "seed" in its name. On the old one, no other device could find it.
        let is_hidden = stage.rng.bool() && stage.server.flavour() != Flavour::Old;
        let name = stage.ledger.new_word() + if is_hidden { " seed" } else { "" };
        let project = stage.rng.choice(self.device.projects().unwrap()).map(|project| project.id);
        let marks = marks_in(Id::nil(), &name.as_str().into());
        stage.say(|| format!("{} adds a project or view {name} in {project:?}", self.wire.device));
        let result = if stage.rng.bool() {
            self.device.edit_project(&ProjectEdit::Add { name, parent: project }).map(drop)
        } else {
            let state = ViewState { project_id: project, ..ViewState::default() };
            self.device.edit_view(&ViewEdit::Add { name, state }).map(drop)
        };
        if accepted(stage, result).is_some() {
            self.put.extend(&marks);
            stage.ledger.wrote(Some(self.wire.device), marks);
        }
    }

    fn write(&mut self, stage: &mut Stage, seen: Value) {
        let (id, set) = (id_of(&seen), rewrite(stage, &seen));
        let mut edit = TaskEdit::new(id, fields(set.clone()));
        edit.seen = edit.set.keys().map(|field| (field.clone(), seen[field].clone())).collect();
        stage.say(|| format!("{} writes {set} over {} in {id}", self.wire.device, json(&edit.seen)));
        if accepted(stage, self.device.edit_tasks(&edit)).is_some() {
            self.put.extend(marks_in(id, &set));
            note_edit(stage, Some(self.wire.device), &seen, &set);
        }
    }

    fn set(&self, stage: &mut Stage, id: Id, set: Value) {
        stage.say(|| format!("{} sets {set} in {id}", self.wire.device));
        if set["deleted"] == true {
            stage.ledger.deleted(id);
        }
        accepted(stage, self.device.edit_tasks(&TaskEdit::new(id, fields(set))));
    }

    fn undo(&mut self, stage: &mut Stage) {
        let gone = self.watch(stage, "undoes", |engine| engine.undo().map(drop));
        stage.ledger.supersede(gone.into_iter().filter(|mark| self.put.contains(mark)));
    }

    pub fn resolve(&mut self, stage: &mut Stage, conflict: i64) {
        let resolution = Resolution::from(stage.rng.choice([Side::Yours, Side::Theirs]).unwrap());
        let what = format!("keeps {:?} in conflict {conflict}", resolution.all);
        let covered = self.covered_values(stage, conflict);
        let gone =
            self.watch(stage, &what, |engine| engine.resolve_conflict(conflict, &resolution).map(drop));
        stage.ledger.supersede(gone);
        if resolution.all == Some(Side::Theirs) {
            stage.ledger.supersede(covered);
        }
    }

    /// If the conflict is about a vanished task: the unsent values in it that this user's own later
    /// edits have covered. Giving the task up keeps it as it was last shown, and so not these.
    fn covered_values(&self, stage: &mut Stage, conflict: i64) -> Vec<Mark> {
        let conflicts = self.device.conflicts(u32::MAX).unwrap();
        let vanished = conflicts.iter().find(|it| it.id == conflict && it.reason == Reason::Vanished);
        let Some(vanished) = vanished else { return Vec::new() };
        let (shown, mut queued) = (self.on_screen(stage), self.device.queue(u32::MAX).unwrap());
        queued.retain(|item| item.task_id == Some(vanished.subject));
        let values = queued.into_iter().flat_map(|item| marks_in(item.subject, &item.data.into()));
        values.filter(|mark| !shown.contains(mark)).collect()
    }

    /// Does something whose effect the user sees only afterwards, and gives the values that left the screen.
    fn watch(
        &mut self,
        stage: &mut Stage,
        what: &str,
        act: impl FnOnce(&Engine) -> Result<(), Error>,
    ) -> Vec<Mark> {
        let before = self.on_screen(stage);
        stage.say(|| format!("{} {what}", self.wire.device));
        accepted(stage, act(&self.device));
        let after = self.on_screen(stage);
        stage.say(|| format!("    changes {:?}", Vec::from_iter(after.symmetric_difference(&before))));
        self.put.extend(after.difference(&before));
        before.difference(&after).copied().collect()
    }

    fn on_screen(&self, stage: &mut Stage) -> BTreeSet<Mark> {
        let (tasks, overview) = (self.device.all_tasks().unwrap(), self.device.overview().unwrap());
        tasks.iter().filter(|task| task.deleted).for_each(|task| stage.ledger.deleted(task.id));
        let names = marks_in(Id::nil(), &json((overview.projects, overview.views)));
        tasks.iter().flat_map(|task| marks_in(task.id, &json(task))).chain(names).collect()
    }
}
