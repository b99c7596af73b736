use std::time::Duration;

use clawtray_engine::{
    OnOtherServer,
    model::{Id, Timestamp},
    remote::Token,
};
use clawtray_gateway::Gateway;
use clawtray_standin::{Flavour, Listener, Options, Server};
use clawtray_sync_tests::Device;
use jiff::tz::TimeZone;
use reqwest::{Client, RequestBuilder, redirect};
use serde_json::Value;

pub const TOKEN: &str = "the-users-own-token";

pub struct Rig {
    pub server: Server,
    pub link: Listener,
    pub project: Id,
    pub device: Device,
    pub window: Window,
}

/// A gateway, and a client that has come in by its entrance.
pub struct Window {
    pub gateway: Gateway,
    pub cookie: String,
    pub client: Client,
}

impl Window {
    pub async fn open(device: &Device) -> Self {
        let gateway = Gateway::open(device.engine.clone()).await.unwrap();
        let client = Client::builder().no_proxy().tls_certs_only([]).redirect(redirect::Policy::none());
        let client = client.build().unwrap();
        let welcome = client.get(gateway.entrance()).send().await.unwrap();
        let cookie = welcome.headers()["set-cookie"].to_str().unwrap().to_owned();
        Self { gateway, cookie, client }
    }

    pub fn cookie_pair(&self) -> &str {
        self.cookie.split(';').next().unwrap()
    }

    pub fn address(&self) -> &str {
        &self.gateway.origin()["http://".len()..]
    }

    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        let url = format!("{}{path}", self.gateway.origin());
        self.client.request(method.parse().unwrap(), url).header("cookie", self.cookie_pair())
    }

    pub async fn send(&self, method: &str, path: &str, body: &Value) -> (u16, Value) {
        let (status, text) = text(self.request(method, path).json(body)).await;
        (status, serde_json::from_str(&text).unwrap())
    }

    pub async fn get(&self, path: &str) -> (u16, String) {
        text(self.request("GET", path)).await
    }

    pub async fn json(&self, path: &str) -> Value {
        let (status, text) = self.get(path).await;
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    pub async fn navigate(&self, path: &str) -> (u16, String) {
        text(self.request("GET", path).header("accept", "text/html")).await
    }

    pub async fn bar(&self) -> Value {
        self.json("/.clawtray/state").await
    }
}

pub async fn text(request: RequestBuilder) -> (u16, String) {
    let reply = request.send().await.unwrap();
    (reply.status().as_u16(), reply.text().await.unwrap())
}

pub async fn until(mut condition: impl AsyncFnMut() -> bool) {
    let polling = async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), polling).await.expect("the condition came true");
}

impl Rig {
    pub async fn new() -> Self {
        Self::with(Flavour::Later, "").await
    }

    /// The server is east of Greenwich, where echoing a date moves it.
    pub async fn with(flavour: Flavour, prefix: &str) -> Self {
        let time_zone = TimeZone::get("Europe/Berlin").unwrap();
        let server =
            Server::new(Options { flavour, time_zone, token: Some(TOKEN.into()), ..Options::default() });
        let (link, project) = (server.listen_under(prefix).await, server.add_project("Garden"));
        let device = Device::new(Timestamp::now(), |_| {});
        device.connect(&link.url(), Token::parse(TOKEN).unwrap(), OnOtherServer::Ask).await.unwrap();
        device.drain().await;
        Self { window: Window::open(&device).await, server, link, project, device }
    }

    /// Adds a task on the server, and pulls it.
    pub async fn add(&self, fields: Value) -> Id {
        let id = self.server.add_task(self.project, fields);
        self.device.drain().await;
        id
    }

    pub async fn agent_edits(&self, id: Id, fields: Value) {
        self.server.edit_task(id, fields);
        self.device.drain().await;
    }

    pub async fn go_offline(&self) {
        self.link.cut();
        assert!(!self.device.round().await.online);
    }

    pub async fn come_back(&self) {
        self.link.restore();
        self.device.drain().await;
    }

    pub async fn restart(mut self) -> Self {
        self.window.gateway.close().await;
        self.device.restart();
        self.device.round().await;
        self.window = Window::open(&self.device).await;
        self
    }

    pub async fn list(&self) -> Vec<Value> {
        let list = self.window.json(&format!("/api/tasks/all?project_id={}", self.project)).await;
        serde_json::from_value(list).unwrap()
    }

    /// The bodies of the writes that reached the server.
    pub fn writes(&self) -> Vec<Value> {
        let writes = self.server.requests().into_iter().filter(|request| request.method != "GET");
        writes.map(|request| request.body).collect()
    }
}
