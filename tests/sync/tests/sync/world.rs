//! A server with a project to work in, a rival agent, and devices that connect to it.

use std::{env, io, sync::Arc};

use bytes::Bytes;
use clap::ValueEnum;
use clawtray_engine::{
    OnOtherServer,
    model::{Id, Timestamp},
    remote::{Body, Broken, HttpTransport, Token, Transport},
};
use clawtray_standin::{Fault, Flavour, Injected, Listener, Options, Rule, Server};
use clawtray_sync_tests::{Clock, Device, id_of};
use futures_util::{FutureExt, StreamExt, TryStreamExt, future::BoxFuture};
use jiff::tz::TimeZone;
use serde_json::{Value, json};

pub const TOKEN: &str = "open-sesame";
const TOMBSTONES: &str = "include_archived=true&include_deleted=true";

pub struct World {
    pub flavour: Flavour,
    pub url: String,
    pub project: Id,
    pub clock: Clock,
    token: Option<String>,
    /// Unset for a real server.
    standin: Option<(Server, Arc<Listener>)>,
    has_sockets: bool,
}

/// Each flavour over real sockets, or the real server at `CLAWTRAY_CONTRACT_URL`.
pub async fn servers() -> Vec<World> {
    let Ok(url) = env::var("CLAWTRAY_CONTRACT_URL") else {
        return standins().await.into_iter().map(World::over_sockets).collect();
    };
    let flavour = env::var("CLAWTRAY_CONTRACT_FLAVOUR").unwrap_or_else(|_| "current".into());
    let world = World {
        flavour: Flavour::from_str(&flavour, true).unwrap(),
        url,
        project: Id::nil(),
        clock: Clock::starting_at(Timestamp::now()),
        token: env::var("CLAWTRAY_TOKEN").ok(),
        standin: None,
        has_sockets: true,
    };
    vec![world.with_project()]
}

/// Each flavour with no socket in the way, so that time can be paused.
pub async fn standins() -> Vec<World> {
    let zones = ["America/Los_Angeles", "Europe/Berlin", "Pacific/Auckland"];
    let mut worlds = Vec::new();
    for (flavour, zone) in Flavour::ALL.into_iter().zip(zones) {
        worlds.push(World::standin(flavour, zone, "").await);
    }
    worlds
}

pub async fn standin(flavour: Flavour) -> World {
    World::standin(flavour, "UTC", "").await
}

/// A name that nothing else on a shared server has.
pub fn unique(name: &str) -> String {
    format!("{name} {}", &Id::new_v4().to_string()[..8])
}

impl World {
    pub async fn standin(flavour: Flavour, zone: &str, prefix: &str) -> Self {
        let clock = Clock::starting_at("2027-01-04T09:00:00Z".parse().unwrap());
        let token = (flavour == Flavour::Later).then(|| TOKEN.to_owned());
        let server = Server::new(Options {
            flavour,
            time_zone: TimeZone::get(zone).unwrap(),
            token: token.clone(),
            seed: fastrand::u64(..),
            clock: clock.reader(),
        });
        server.set_piece_size(1);
        let link = Arc::new(server.listen_under(prefix).await);
        let (url, standin) = (link.url(), Some((server, link)));
        Self { flavour, url, project: Id::nil(), clock, token, standin, has_sockets: false }.with_project()
    }

    pub fn over_sockets(self) -> Self {
        Self { has_sockets: true, ..self }
    }

    fn with_project(self) -> Self {
        Self { project: id_of(&self.ok("POST", "projects", json!({"name": unique("Garden")}))), ..self }
    }

    pub fn server(&self) -> &Server {
        &self.standin.as_ref().expect("a stand-in").0
    }

    pub fn link(&self) -> &Arc<Listener> {
        &self.standin.as_ref().expect("a stand-in").1
    }

    /// A device that has the token in its environment, and no server yet.
    pub fn new_device(&self) -> Device {
        // Shown when a test fails, to say which server it had reached.
        println!("{:?}", self.flavour);
        Device::new(self.clock.now(), |options| {
            options.token = self.token.as_ref().and_then(|token| Token::parse(token).unwrap());
            if !self.has_sockets {
                options.transport = Arc::new(InMemory(self.link().clone()));
            }
        })
    }

    pub fn new_device_without_token(&self) -> Device {
        let mut device = self.new_device();
        device.options.token = None;
        device.restart();
        device
    }

    pub async fn connect(&self, device: &Device) {
        device.connect(&self.url, None, OnOtherServer::Ask).await.unwrap();
    }

    /// A device that has pulled everything.
    pub async fn device(&self) -> Device {
        let device = self.new_device();
        self.connect(&device).await;
        device.drain().await;
        device
    }

    /// A task that the agent made, and a device that has pulled it.
    pub async fn shared(&self, task: Value) -> (Device, Id) {
        let id = self.add(task);
        (self.device().await, id)
    }

    /// Makes the next request that matches go wrong.
    pub fn fail(&self, method: &str, path: &str, fault: Fault) -> Injected {
        self.link().inject(Rule::new(method, path, fault))
    }

    /// The writes that devices have made since this was last called: `PATCH /api/tasks/…`, and the body.
    pub fn writes(&self) -> Vec<(String, Value)> {
        let requests = self.server().requests().into_iter().filter(|request| request.method != "GET");
        self.server().clear_requests();
        requests.map(|request| (format!("{} {}", request.method, request.path), request.body)).collect()
    }

    /// A request by the rival agent, to a path below `/api/`.
    pub fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        if let Some((server, _)) = &self.standin {
            return server.call(method, &format!("/api/{path}"), body);
        }
        let mut request = http::Request::builder().method(method).uri(format!("{}/api/{path}", self.url));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let body = if body.is_null() { Bytes::new() } else { body.to_string().into() };
        let exchange = async {
            let reply = HttpTransport::default().send(request.body(body).unwrap()).await.unwrap();
            let status = reply.status().as_u16();
            let chunks: Vec<Bytes> = reply.into_body().try_collect().await.unwrap();
            (status, serde_json::from_slice(&chunks.concat()).unwrap_or_default())
        };
        let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        std::thread::scope(|scope| scope.spawn(|| runtime().block_on(exchange)).join().unwrap())
    }

    #[track_caller]
    pub fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, reply) = self.call(method, path, body);
        assert!(status < 300, "{method} {path}: {status} {reply}");
        reply
    }

    /// `fields`, in this world's project.
    pub fn here(&self, mut fields: Value) -> Value {
        fields["project_id"] = json!(self.project);
        fields
    }

    #[track_caller]
    pub fn add(&self, fields: Value) -> Id {
        id_of(&self.ok("POST", "tasks", self.here(fields)))
    }

    #[track_caller]
    pub fn edit(&self, id: Id, fields: Value) {
        self.ok("PATCH", &format!("tasks/{id}"), fields);
    }

    #[track_caller]
    pub fn delete(&self, id: Id) {
        self.ok("DELETE", &format!("tasks/{id}"), Value::Null);
    }

    #[track_caller]
    pub fn task(&self, id: Id) -> Value {
        self.ok("GET", &format!("tasks/{id}?{TOMBSTONES}"), Value::Null)
    }

    #[track_caller]
    pub fn list(&self, path: &str) -> Vec<Value> {
        serde_json::from_value(self.ok("GET", path, Value::Null)).unwrap()
    }

    /// The tasks of this world's project, tombstones included.
    pub fn tasks(&self) -> Vec<Value> {
        self.list(&format!("tasks/all?{TOMBSTONES}&project_id={}", self.project))
    }
}

struct InMemory(Arc<Listener>);

impl Transport for InMemory {
    fn send(&self, request: http::Request<Bytes>) -> BoxFuture<'_, Result<http::Response<Body>, Broken>> {
        let broken = |error: io::Error| match error.kind() {
            io::ErrorKind::ConnectionRefused => Broken::NoConnection(error.to_string()),
            _ => Broken::Dropped(error.to_string()),
        };
        async move { Ok(self.0.deliver(request).await.map_err(broken)?.map(|body| body.map_err(broken).boxed())) }
            .boxed()
    }
}
