//! The network between the devices and the server, and all that goes wrong on it.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use clawtray_engine::{
    model::Id,
    remote::{Body, Broken, Transport},
};
use clawtray_standin::{Mode, Server, Unanswered};
use fastrand::Rng;
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream};
use http::{Method, Request, Response, StatusCode};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    sync::oneshot,
    time::{Instant, sleep},
};

use super::ledger::{Ledger, Moment, Read, Writer};

/// The longest that a request is held up. Node gives up on receiving one after five minutes.
pub const LATEST: Duration = Duration::from_secs(300);

/// What the script and every device's transport share.
pub struct Stage {
    pub server: Server,
    pub rng: Rng,
    pub ledger: Ledger,
    /// Every task that the server has ever had, and its project.
    pub tasks: Vec<(Id, Id)>,
    pub offline: Vec<bool>,
    /// Out of a hundred requests, how many meet a fault.
    pub faults: u32,
    pub slowest_ms: u64,
    pub mode: Mode,
    /// Out of a hundred edits, how many go to the first task, so that they meet.
    pub crowding: u32,
    /// For each device, how often its connections have been ended by a restart of the server or its own.
    pub resets: Vec<u32>,
    pub began: Instant,
    pub is_verbose: bool,
}

impl Stage {
    pub fn say(&self, line: impl FnOnce() -> String) {
        if self.is_verbose {
            println!("{:9.3} {}", self.began.elapsed().as_secs_f64(), line());
        }
    }

    /// The task that everyone is working on, if this edit is to go there.
    pub fn crowded_task(&mut self) -> Option<Id> {
        (self.rng.u32(..100) < self.crowding).then(|| self.tasks[0].0)
    }

    pub fn note_stored(&mut self, task: Id, writer: Writer) {
        let row = self.server.task(task).unwrap_or_default();
        if let Some(project) = row["project_id"].as_str().and_then(|id| id.parse().ok())
            && !self.tasks.contains(&(task, project))
        {
            self.tasks.push((task, project));
        }
        self.say(|| format!("    now {}", summary(&row)));
        self.ledger.stored(task, writer, &row);
    }
}

/// The fields on which a device and the server must come to agree, from either's form of a task.
pub fn summary(task: &Value) -> Value {
    let same =
        ["title", "description", "owner", "labels", "metadata", "status", "project_id", "parent_task_id"];
    let mut summary: Value = same.into_iter().map(|field| (field, task[field].clone())).collect();
    let mut dependencies = task["dependency_ids"].as_array().cloned().unwrap_or_default();
    dependencies.sort_by_key(Value::to_string);
    summary["dependency_ids"] = dependencies.into();
    summary["deleted"] = task["deleted_at"].is_string().into();
    summary["archived"] = (task["archived_at"].is_string() && task["deleted_at"].is_null()).into();
    summary
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    LostRequest,
    LostReply,
    /// The connection breaks, and the request runs much later all the same.
    LateRequest,
    /// It may outlast the device's patience, or not.
    SlowRequest,
    SlowReply,
    CutReply,
    Error(u16),
    ErrorAfterCommit,
}

/// Late requests are the hardest to get right, so they come three times as often.
const FAULTS: [Fault; 12] = [
    Fault::LostRequest,
    Fault::LostReply,
    Fault::LateRequest,
    Fault::LateRequest,
    Fault::LateRequest,
    Fault::SlowRequest,
    Fault::SlowReply,
    Fault::CutReply,
    Fault::Error(409),
    Fault::Error(429),
    Fault::Error(500),
    Fault::ErrorAfterCommit,
];

type Outcome = Result<Response<Body>, Broken>;

#[derive(Clone)]
pub struct Wire {
    pub device: usize,
    pub stage: Arc<Mutex<Stage>>,
}

fn dropped() -> Broken {
    Broken::Dropped("connection reset".into())
}

fn error(status: u16, message: &str) -> Outcome {
    let body = Bytes::from(json!({ "error": message }).to_string());
    let mut reply = Response::new(stream::iter([Ok(body)]).boxed());
    *reply.status_mut() = StatusCode::from_u16(status).unwrap();
    Ok(reply)
}

impl Transport for Wire {
    fn send(&self, request: Request<Bytes>) -> BoxFuture<'_, Outcome> {
        let (is_probe, sent) = (request.uri().path() == "/api/stats", tokio::time::Instant::now());
        let outcome = self.dispatch(request).inspect(move |outcome| {
            let mut stage = self.stage.lock();
            let is_well =
                stage.mode == Mode::Healthy && outcome.as_ref().is_ok_and(|it| it.status().is_success());
            // An older copy of a task is believed only once this probe has shown that it is no snapshot's.
            if is_probe && !is_well {
                stage
                    .ledger
                    .lose_reads(self.device, |read| read.tasks.len() == 1 && read.received.time == sent);
            }
        });
        outcome.boxed()
    }
}

impl Wire {
    fn dispatch(&self, request: Request<Bytes>) -> BoxFuture<'_, Outcome> {
        let (mut stage, (answer, answered)) = (self.stage.lock(), oneshot::channel());
        if stage.offline[self.device] {
            return async { Err(Broken::NoConnection("no route".into())) }.boxed();
        }
        // A round makes many reads, so at equal odds few rounds would get as far as a write.
        let odds = if request.method() == Method::GET { 800 } else { 100 };
        let fault = (stage.rng.u32(..odds) < stage.faults).then(|| stage.rng.choice(FAULTS).unwrap());
        // A task of its own, because the server finishes a request whose device has gone.
        tokio::spawn(self.clone().travel(request, fault, stage.ledger.now(), answer));
        answered.map(|outcome| outcome.unwrap_or_else(|_| Err(dropped()))).boxed()
    }

    async fn travel(
        self,
        request: Request<Bytes>,
        fault: Option<Fault>,
        sent: Moment,
        answer: oneshot::Sender<Outcome>,
    ) {
        let resets = self.stage.lock().resets[self.device];
        let answer = (fault != Some(Fault::LateRequest)).then_some(answer);
        self.delay(matches!(fault, Some(Fault::LateRequest | Fault::SlowRequest))).await;
        let is_late = answer.as_ref().is_none_or(oneshot::Sender::is_closed);
        let is_cut = || self.stage.lock().resets[self.device] != resets;
        self.stage.lock().say(|| {
            let body = String::from_utf8_lossy(request.body());
            let (method, route) = (request.method(), request.uri().path_and_query().unwrap());
            format!(
                "  {} {method} {route} {body} {fault:?}{}",
                self.device,
                if is_late { " LATE" } else { "" }
            )
        });
        let outcome = match fault {
            _ if is_cut() => return,
            Some(Fault::LostRequest) => return,
            Some(Fault::Error(status)) => error(status, "try again"),
            _ => self.run(request, fault, Writer::Device { device: self.device, sent, is_late }),
        };
        self.delay(fault == Some(Fault::SlowReply)).await;
        if let Some(answer) = answer.filter(|_| !is_cut()) {
            _ = answer.send(outcome);
        }
    }

    async fn delay(&self, is_long: bool) {
        let milliseconds = {
            let mut stage = self.stage.lock();
            let most =
                if is_long { LATEST.as_millis() as u64 >> stage.rng.u32(..8) } else { stage.slowest_ms };
            stage.rng.u64(1..=most)
        };
        sleep(Duration::from_millis(milliseconds)).await;
    }

    fn run(&self, request: Request<Bytes>, fault: Option<Fault>, writer: Writer) -> Outcome {
        let mut stage = self.stage.lock();
        let (is_read, uri) = (request.method() == Method::GET, request.uri().clone());
        let route = uri.path().strip_prefix("/api/tasks");
        let subject: Option<Id> = route.and_then(|route| match route.split('/').nth(1) {
            Some(id) => id.parse().ok(),
            None => serde_json::from_slice::<Value>(request.body()).ok()?["id"].as_str()?.parse().ok(),
        });
        let reply = stage.server.handle(request);
        if let Some(task) = subject.filter(|_| !is_read) {
            stage.note_stored(task, writer);
        }
        stage.server.clear_requests();
        match fault {
            _ if reply.extensions().get::<Unanswered>().is_some() => return Err(dropped()),
            Some(Fault::LostReply) => return Err(dropped()),
            Some(Fault::ErrorAfterCommit) => return error(400, "Connection terminated unexpectedly"),
            Some(Fault::CutReply) => {
                return Ok(reply
                    .map(|body| stream::iter([Ok(body.slice(..body.len() / 2)), Err(dropped())]).boxed()));
            }
            _ => {}
        }

        let query = uri.query().unwrap_or_default();
        let is_listed =
            |project: &Id| query.split_once("project_id=").is_none_or(|(_, id)| id == project.to_string());
        let tasks = match subject {
            _ if !reply.status().is_success() || stage.mode != Mode::Healthy => Vec::new(),
            Some(task) => vec![task],
            None if route == Some("/all") => {
                stage.tasks.iter().filter(|(_, project)| is_listed(project)).map(|(task, _)| *task).collect()
            }
            None => Vec::new(),
        };
        let is_incremental = query.contains("updated_since");
        let (made, Self { device, stage }) = (stage.ledger.now().serial, self.clone());
        Ok(reply.map(|body| {
            stream::once(async move {
                let ledger = &mut stage.lock().ledger;
                let received = ledger.now();
                ledger.reads.push(Read { device, tasks, is_incremental, made, received, may_be_lost: false });
                Ok(body)
            })
            .boxed()
        }))
    }
}
