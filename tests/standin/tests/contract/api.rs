//! The servers under test, and a client that hides nothing about them.

use std::{env, time::Duration};

use clap::ValueEnum;
use clawtray_standin::{Flavour, Listener, Options, Server};
use jiff::{Timestamp, tz::TimeZone};
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use uuid::Uuid;

pub const TOMBSTONES: &str = "include_archived=true&include_deleted=true";

/// One server, with a new project to work in.
pub struct Api {
    pub flavour: Flavour,
    pub url: String,
    pub token: Option<String>,
    pub project: String,
    pub client: Client,
    _listener: Option<Listener>,
}

pub async fn servers() -> Vec<Api> {
    if let Ok(url) = env::var("CLAWTRAY_CONTRACT_URL") {
        let flavour = env::var("CLAWTRAY_CONTRACT_FLAVOUR").unwrap_or_else(|_| "current".into());
        let flavour = Flavour::from_str(&flavour, true).unwrap();
        return vec![Api::new(flavour, &url, env::var("CLAWTRAY_TOKEN").ok(), None).await];
    }
    let mut servers = Vec::new();
    let zones = ["America/Los_Angeles", "Europe/Berlin", "Pacific/Auckland"];
    for (flavour, zone) in Flavour::ALL.into_iter().zip(zones) {
        let token = (flavour == Flavour::Later).then(|| "contract".to_owned());
        let time_zone = TimeZone::get(zone).unwrap();
        let options = Options { flavour, time_zone, token: token.clone(), ..Options::default() };
        let listener = Server::new(options).listen().await;
        servers.push(Api::new(flavour, &listener.url(), token, Some(listener)).await);
    }
    servers
}

pub async fn servers_of(flavours: &[Flavour]) -> Vec<Api> {
    let mut servers = servers().await;
    servers.retain(|api| flavours.contains(&api.flavour));
    servers
}

impl Api {
    async fn new(flavour: Flavour, url: &str, token: Option<String>, on: Option<Listener>) -> Self {
        let client = Client::builder().no_proxy().timeout(Duration::from_secs(60));
        let mut api = Self {
            flavour,
            url: url.trim_end_matches('/').into(),
            token,
            project: String::new(),
            client: client.build().unwrap(),
            _listener: on,
        };
        api.project = api.new_project(json!({})).await;
        api
    }

    /// `path` is below `/api`.
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        // Shown when a test fails, to say which server it had reached.
        println!("{:?}: {method} {path}", self.flavour);
        let request = self.client.request(method.parse().unwrap(), format!("{}/api{path}", self.url));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub async fn get(&self, path: &str) -> Reply {
        send(self.request("GET", path)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        send(self.request("DELETE", path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        send(self.request("POST", path).json(&body)).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Reply {
        send(self.request("PATCH", path).json(&body)).await
    }

    pub async fn new_project(&self, fields: Value) -> String {
        let defaults = json!({ "name": "Contract", "qmd_project_namespace": new_id() });
        id_of(&self.post("/projects", merged(defaults, fields)).await.created())
    }

    /// Creates a task in this test's project, with a title unless `fields` has one.
    pub async fn create(&self, fields: Value) -> Reply {
        let defaults = json!({ "project_id": self.project, "title": "Task" });
        self.post("/tasks", merged(defaults, fields)).await
    }

    pub async fn task_with(&self, fields: Value) -> String {
        id_of(&self.create(fields).await.created())
    }

    pub async fn task(&self) -> String {
        self.task_with(json!({})).await
    }

    pub async fn edit(&self, id: &str, fields: Value) -> Reply {
        self.patch(&format!("/tasks/{id}"), fields).await
    }

    /// Posts to one of a task's own routes, such as `archive`.
    pub async fn act(&self, id: &str, action: &str, body: Value) -> Reply {
        self.post(&format!("/tasks/{id}/{action}"), body).await
    }

    pub async fn remove(&self, id: &str) -> Reply {
        self.delete(&format!("/tasks/{id}")).await
    }

    /// A task, even if deleted or archived.
    pub async fn read(&self, id: &str) -> Value {
        self.get(&format!("/tasks/{id}?{TOMBSTONES}")).await.ok()
    }

    /// The ids of this project's tasks, in the order listed.
    pub async fn listed(&self, query: &str) -> Vec<String> {
        let path = format!("/tasks/all?project_id={}&{query}", self.project);
        ids(&self.get(&path).await.ok())
    }

    /// A task's history, once it has `length` entries: the server writes them after replying.
    pub async fn history(&self, id: &str, length: usize) -> Vec<Value> {
        let complete = async {
            loop {
                let reply = self.get(&format!("/tasks/{id}/history")).await.ok();
                let entries = reply["history"].as_array().unwrap();
                if entries.len() >= length {
                    return entries.clone();
                }
            }
        };
        tokio::time::timeout(Duration::from_secs(60), complete).await.unwrap()
    }

    /// Waits until the server's clock has passed `time`, so that the next change shows a later one.
    pub async fn pass(&self, time: &Value) {
        while instant(&self.get("/health").await.ok()["timestamp"]) <= instant(time) {}
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// A string, if it was not JSON.
    pub body: Value,
}

pub async fn send(request: RequestBuilder) -> Reply {
    let response = request.send().await.unwrap();
    let status = response.status().as_u16();
    let text = response.text().await.unwrap();
    Reply { status, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) }
}

impl Reply {
    #[track_caller]
    pub fn with_status(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        self.body
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        self.with_status(200)
    }

    #[track_caller]
    pub fn created(self) -> Value {
        self.with_status(201)
    }

    /// Asserts the status, and how the message begins.
    #[track_caller]
    pub fn fails(self, status: u16, opening: &str) {
        let body = self.with_status(status);
        let message = body["error"].as_str().unwrap_or_default();
        assert!(message.starts_with(opening), "expected {opening:?}, got {body}");
    }
}

/// Asserts that a row has these fields, whatever else it has.
#[track_caller]
pub fn assert_has(row: &Value, fields: Value) {
    for (name, value) in fields.as_object().unwrap() {
        assert_eq!(row.get(name), Some(value), "{name} of {row}");
    }
}

pub fn merged(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

pub fn new_id() -> String {
    Uuid::new_v4().to_string()
}

pub fn id_of(row: &Value) -> String {
    row["id"].as_str().unwrap().into()
}

pub fn ids(rows: &Value) -> Vec<String> {
    rows.as_array().unwrap().iter().map(id_of).collect()
}

pub fn find<'a>(rows: &'a Value, id: &str) -> Option<&'a Value> {
    rows.as_array().unwrap().iter().find(|row| row["id"] == id)
}

pub fn instant(value: &Value) -> Timestamp {
    value.as_str().unwrap().parse().unwrap()
}
