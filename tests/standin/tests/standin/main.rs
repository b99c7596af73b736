//! The stand-in's own controls, which no real server has.

mod binary;
mod data;
mod faults;
mod modes;

use bytes::Bytes;
use clawtray_standin::Server;
use serde_json::Value;

/// Sends a request in memory, as a client would.
fn ask(server: &Server, method: &str, path: &str, body: Value) -> (u16, Value) {
    let request = http::Request::builder().method(method).uri(path);
    let reply = server.handle(request.body(Bytes::from(body.to_string())).unwrap());
    let body = serde_json::from_slice(reply.body()).unwrap_or_default();
    (reply.status().as_u16(), body)
}

fn get(server: &Server, path: &str) -> (u16, Value) {
    ask(server, "GET", path, Value::Null)
}

fn client() -> reqwest::Client {
    let client = reqwest::Client::builder().no_proxy();
    client.redirect(reqwest::redirect::Policy::none()).build().unwrap()
}
