//! Bytes to values and back, with the losses that Node.js causes on the way.

use bytes::Bytes;
use http::{Response, header::CONTENT_TYPE};
use serde::Serialize;
use serde_json::{Map, Value, json};

pub type Reply = Response<Bytes>;
pub type Fields = Map<String, Value>;

pub const EVENT_STREAM: &str = "text/event-stream";

/// In the extensions of a reply that stands for none at all. A listener acts it out; a caller
/// of [`Server::handle`](crate::Server::handle) should treat it as a transport failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unanswered {
    /// The later server closes the connection on a body above 1 MiB. The status is 413.
    Dropped,
    /// The server is walking a cycle of parents, until someone breaks it. The status is 504.
    Hangs,
}

impl Unanswered {
    pub(crate) fn reply(self) -> Reply {
        let status = match self {
            Self::Dropped => 413,
            Self::Hangs => 504,
        };
        let mut reply = raw(status, "text/plain", "");
        reply.extensions_mut().insert(self);
        reply
    }
}

pub fn raw(status: u16, content_type: &str, body: impl Into<Bytes>) -> Reply {
    Response::builder()
        .status(status)
        .header(CONTENT_TYPE, content_type)
        .body(body.into())
        .expect("a status of three digits")
}

pub fn json(status: u16, body: &impl Serialize) -> Reply {
    let body = serde_json::to_vec(body).expect("rows are plain JSON");
    raw(status, "application/json", body)
}

pub fn error(status: u16, message: &str) -> Reply {
    json(status, &json!({ "error": message }))
}

pub fn not_found() -> Reply {
    raw(404, "text/plain", "Not Found")
}

/// The server decodes each piece of a body alone, so a character split over two is destroyed.
pub fn decode_pieces<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> String {
    pieces.map(String::from_utf8_lossy).collect()
}

/// Reads a request body. Anything but an object behaves as one with no fields.
pub fn parse_fields(body: &str) -> Result<Fields, String> {
    if body.is_empty() {
        return Ok(Fields::new());
    }
    let mut value = serde_json::from_str(body).map_err(|_| "Invalid JSON")?;
    round_numbers(&mut value);
    Ok(match value {
        Value::Object(fields) => fields,
        _ => Fields::new(),
    })
}

/// JavaScript has only doubles: large integers lose digits, and `1.0` comes back as `1`.
fn round_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => {
            if let Some(rounded) = number.as_f64().and_then(|n| n.to_string().parse().ok()) {
                *number = rounded;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(round_numbers),
        Value::Object(fields) => fields.values_mut().for_each(round_numbers),
        _ => {}
    }
}

/// A field, if JavaScript finds it true. The server takes `0`, `""` and `false` for absent.
pub fn given<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    fields.get(name).filter(|value| match value {
        Value::Null | Value::Bool(false) => false,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        _ => true,
    })
}
