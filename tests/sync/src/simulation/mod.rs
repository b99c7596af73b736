//! Several real engines, a rival agent and a bad network, on a paused clock. A seed decides everything.

mod ledger;
mod user;
mod verdict;
mod wire;

use std::{
    collections::BTreeMap,
    fmt,
    num::NonZero,
    ops::Range,
    panic,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use clawtray_engine::{OnOtherServer, Urge, model::Id, remote::Token};
use clawtray_standin::{Backup, Flavour, Mode, Options, Server};
use fastrand::Rng;
use jiff::{SignedDuration, tz::TimeZone};
use ledger::{Ledger, Mark, Writer, marks_in};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use user::{User, note_edit, rewrite};
use wire::{LATEST, Stage, Wire};

use crate::{Clock, Device};

const STEPS: usize = 70;
const TOKEN: &str = "simulation";

/// How often each thing happened, which shows that the runs were not idle.
#[derive(Debug, Default, PartialEq)]
pub struct Tally(pub BTreeMap<String, usize>);

impl Tally {
    fn add(&mut self, what: impl Into<String>, count: usize) {
        *self.0.entry(what.into()).or_default() += count;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(what, count)| write!(f, "\n{count:>10} {what}"))
    }
}

/// Runs `seeds` on every core, as far as the first that fails.
pub fn run_all(seeds: Range<u64>) -> Result<Tally, String> {
    let (next, first_failure) = (AtomicU64::new(seeds.start), AtomicU64::new(seeds.end));
    let total = Mutex::new(Tally::default());
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for seed in taken.take_while(|seed| *seed < first_failure.load(Ordering::Relaxed)) {
            match panic::catch_unwind(|| run(seed, false)) {
                Ok(tally) => tally.0.into_iter().for_each(|(what, count)| total.lock().add(what, count)),
                Err(_) => _ = first_failure.fetch_min(seed, Ordering::Relaxed),
            }
        }
    };
    thread::scope(|scope| {
        (0..thread::available_parallelism().map_or(1, NonZero::get)).for_each(|_| _ = scope.spawn(work));
    });
    match first_failure.into_inner() {
        seed if seed == seeds.end => Ok(total.into_inner()),
        seed => Err(format!(
            "Seed {seed} failed. To watch it: cargo run -p clawtray-sync-tests -- --replay {seed}"
        )),
    }
}

/// Panics if the promise is broken.
pub fn run(seed: u64, is_verbose: bool) -> Tally {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    runtime.unwrap().block_on(async {
        let (mut simulation, mut tally) = (Simulation::new(seed, is_verbose).await, Tally::default());
        for _ in 0..STEPS {
            simulation.step(&mut tally).await;
        }
        simulation.heal().await;
        simulation.settle().await;
        simulation.check_nothing_is_lost(&mut tally);
        simulation.check_devices_converge(&mut tally).await;
        simulation.check_nothing_is_doubled();
        tally.add("events", simulation.stage.lock().ledger.now().serial as usize);
        tally
    })
}

struct Simulation {
    stage: Arc<Mutex<Stage>>,
    users: Vec<User>,
    project: Id,
    backup: Backup,
    was_restored: bool,
}

impl Simulation {
    async fn new(seed: u64, is_verbose: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let clock = Clock::starting_at("2027-01-04T09:00:00Z".parse().unwrap());
        let flavour = rng.choice(Flavour::ALL).unwrap();
        let token = (flavour == Flavour::Later).then(|| TOKEN.to_owned());
        let time_zone =
            TimeZone::get(rng.choice(["UTC", "Europe/Berlin", "America/Los_Angeles"]).unwrap()).unwrap();
        let server = Server::new(Options { flavour, time_zone, token, seed, clock: clock.reader() });
        let (project, devices) = (server.add_project("Garden"), rng.usize(1..=3));
        let mut stage = Stage {
            server,
            ledger: Ledger::default(),
            tasks: Vec::new(),
            offline: vec![false; devices],
            faults: 0,
            slowest_ms: rng.choice([5, 50, 400]).unwrap(),
            rng: rng.fork(),
            mode: Mode::Healthy,
            crowding: rng.choice([0, 50, 90]).unwrap(),
            resets: vec![0; devices],
            began: Instant::now(),
            is_verbose,
        };
        stage.agent_adds(project, json!({}));
        stage.agent_adds(project, json!({"recurrence_rule": "monthly", "due_date": "2027-01-31"}));
        let (backup, stage) = (stage.server.backup(), Arc::new(Mutex::new(stage)));

        let mut users = Vec::new();
        for device in 0..devices {
            let (wire, ids) = (Wire { device, stage: stage.clone() }, Mutex::new(rng.fork()));
            let error = SignedDuration::from_hours(rng.choice([-24, 0, 0, 24]).unwrap());
            let device = Device::new(clock.now() + error, |options| {
                options.transport = Arc::new(wire.clone());
                options.token = Token::parse(TOKEN).unwrap();
                options.random = Arc::new(move || {
                    uuid::Builder::from_random_bytes(ids.lock().u128(..).to_be_bytes()).into_uuid()
                });
            });
            let strategy = rng.choice(["client-wins", "server-wins", "merge", "ask"]);
            stage.lock().say(|| format!("{} uses {strategy:?} on {flavour:?}", wire.device));
            device.choose(json!({ "conflictStrategy": strategy }));
            device.connect("http://server.test", None, OnOtherServer::Ask).await.unwrap();
            if rng.u32(..4) > 0 {
                device.drain().await;
            }
            users.push(User::new(device, wire));
        }
        stage.lock().faults = rng.choice([0, 10, 25, 50]).unwrap();
        Self { stage, users, project, backup, was_restored: false }
    }

    async fn step(&mut self, tally: &mut Tally) {
        let mut rng = self.stage.lock().rng.fork();
        let (who, round_trip) = (rng.usize(..self.users.len()), self.stage.lock().slowest_ms);
        let user = &mut self.users[who];
        match rng.u32(..100) {
            0..46 => {
                user.act(&mut self.stage.lock());
                if rng.u32(..3) == 0 {
                    user.start_round(Urge::Routine).await;
                }
            }
            46..64 => self.stage.lock().agent_acts(self.project),
            64..80 => user.start_round(if rng.u32(..5) == 0 { Urge::Now } else { Urge::Routine }).await,
            80..85 => {
                tally.add("crashes", 1);
                user.crash(&mut rng, round_trip).await;
            }
            85..87 => user.device.clock.jump(SignedDuration::from_mins(rng.i64(-2_000..2_000))),
            87..93 => self.stage.lock().offline[who] = rng.u32(..3) == 0,
            93..97 => {
                let outages =
                    [Mode::DatabaseDown, Mode::NoStorage, Mode::Snapshot, Mode::LoginPage, Mode::Status(502)];
                self.set_mode(rng.choice(outages).unwrap());
            }
            97..99 => self.backup = self.stage.lock().server.backup(),
            _ if self.was_restored => {}
            _ => {
                tally.add("restores", 1);
                self.restore();
            }
        }
        let longest = rng.choice([1, round_trip, round_trip, round_trip * 10, 20_000]).unwrap();
        sleep(Duration::from_millis(rng.u64(1..=longest))).await;
        if rng.u32(..3) == 0 {
            self.set_mode(Mode::Healthy);
        }
    }

    fn set_mode(&self, mode: Mode) {
        let mut stage = self.stage.lock();
        if mode == stage.mode {
            return;
        }
        stage.say(|| format!("the server is {mode:?}"));
        if [mode, stage.mode].iter().any(|mode| matches!(mode, Mode::Snapshot | Mode::NoStorage)) {
            stage.resets.iter_mut().for_each(|resets| *resets += 1);
        }
        stage.mode = mode;
        match mode {
            Mode::Snapshot => stage.server.serve_snapshot(self.backup.clone()),
            _ => stage.server.set_mode(mode),
        }
    }

    fn restore(&mut self) {
        let mut stage = self.stage.lock();
        stage.say(|| "the server is restored from its backup".into());
        let names = stage.names();
        stage.server.restore(self.backup.clone());
        // Only tasks carry the times by which a device can tell that they have gone back.
        stage.ledger.supersede(names);
        stage.tasks.clone().into_iter().for_each(|(task, _)| stage.note_stored(task, Writer::Restore));
        self.was_restored = true;
    }

    async fn heal(&mut self) {
        self.set_mode(Mode::Healthy);
        {
            let mut stage = self.stage.lock();
            stage.say(|| "the network heals".into());
            stage.offline.fill(false);
            stage.faults = 0;
        }
        for user in &mut self.users {
            user.start_round(Urge::Routine).await;
        }
        // A restore can escape notice until the hourly full pull.
        sleep(if self.was_restored { Duration::from_secs(3_600) + LATEST } else { LATEST }).await;
    }
}

impl Stage {
    /// The names of the server's projects and views.
    fn names(&self) -> Vec<Mark> {
        marks_in(Id::nil(), &json!([self.server.projects(), self.server.views()]))
    }

    fn agent_adds(&mut self, project: Id, mut task: Value) {
        task["title"] = self.ledger.new_word().into();
        let id = self.server.add_task(project, task.clone());
        self.say(|| format!("the agent adds {id}"));
        self.ledger.wrote(None, marks_in(id, &task));
        self.note_stored(id, Writer::Agent);
    }

    /// The agent always reads a task just before it writes.
    fn agent_acts(&mut self, project: Id) {
        let id = self.crowded_task().unwrap_or(self.rng.choice(&self.tasks).unwrap().0);
        let Some(task) = self.server.task(id) else { return };
        let (method, action, body) = match self.rng.u32(..20) {
            0 => return self.agent_adds(project, json!({})),
            1 => ("DELETE", "", Value::Null),
            2 => ("POST", "/archive", Value::Null),
            3 => ("POST", "/restore", Value::Null),
            4 => ("PATCH", "", json!({"status": "review"})),
            _ => ("PATCH", "", rewrite(self, &task)),
        };
        self.say(|| format!("the agent sends {method} {id}{action} {body}"));
        let (status, _) = self.server.call(method, &format!("/api/tasks/{id}{action}"), body.clone());
        if method == "PATCH" && status == 200 {
            note_edit(self, None, &task, &body);
        } else if method == "DELETE" {
            self.ledger.deleted(id);
        }
        self.note_stored(id, Writer::Agent);
    }
}
