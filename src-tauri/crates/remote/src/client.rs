//! One server, and the making of one request to it within bounds of time and size.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use futures_util::StreamExt;
use http::{Method, header};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, timeout, timeout_at};

use crate::{
    Address, Body, Broken, Cause, DateLine, Failure, Outage, Token, Transport, encode, failure::classify,
};

/// Long, because a request that we give up on still runs, and may land after its successor.
pub(crate) const PATIENCE: Duration = Duration::from_secs(90);
/// The most that one reply, or one row of a list, may hold.
pub(crate) const MAX_REPLY: usize = 16 << 20;
/// A body may take `PATIENCE`, and then a second for each of these many bytes.
const SLOWEST_BYTES_PER_SECOND: f64 = 10_000.0;
/// The later server hangs up on a larger request, without saying why.
const LATER_BODY_LIMIT: usize = 1 << 20;

pub struct Remote {
    address: Address,
    pub(crate) token: Option<Token>,
    pub(crate) transport: Arc<dyn Transport>,
    pub(crate) date_line: Mutex<Option<DateLine>>,
}

impl Remote {
    pub fn new(
        address: Address,
        token: Option<Token>,
        transport: Arc<dyn Transport>,
        dates: Option<DateLine>,
    ) -> Self {
        Self { address, token, transport, date_line: Mutex::new(dates) }
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The server's side of the date line: as given, or as learnt since from a date that we wrote.
    pub fn date_line(&self) -> Option<DateLine> {
        *self.date_line.lock()
    }

    pub(crate) async fn get(&self, route: &str) -> Result<Value, Failure> {
        self.call(Method::GET, route, None).await
    }

    /// Makes a request and reads its JSON reply. An unexplained failure is put down to this request
    /// only once the server has shown that it is otherwise well.
    pub(crate) async fn call(
        &self,
        method: Method,
        route: &str,
        body: Option<&Value>,
    ) -> Result<Value, Failure> {
        let body = body.map(encode::escaped).unwrap_or_default();
        let oversized = body.len() > LATER_BODY_LIMIT;
        let result = async { self.open(method, route, body, PATIENCE).await?.json().await }.await;
        match result {
            Err(Failure::Unanswered(why)) => match self.probe().await {
                Ok(_) if oversized => {
                    Err(Failure::Refused("The change is larger than the server's 1 MiB limit.".into()))
                }
                Ok(_) => Err(Failure::Unanswered(Outage::interrupted(&why).message)),
                Err(_) => Err(Outage::interrupted(&why).into()),
            },
            Err(Failure::Failed(why)) => match self.probe().await {
                Ok(_) => Err(Failure::Failed(why)),
                // The probe's own cause would say that nothing was sent.
                Err(outage) => Err(Outage::new(Cause::Database, outage.message).into()),
            },
            other => other,
        }
    }

    /// Sends a request, and gives the body of a successful reply.
    pub(crate) async fn open(
        &self,
        method: Method,
        route: &str,
        body: Bytes,
        wait: Duration,
    ) -> Result<Reply, Failure> {
        let mut request = http::Request::builder().method(method).uri(self.address.route(route));
        request = request.header(header::CACHE_CONTROL, "no-cache");
        if !body.is_empty() {
            request = request.header(header::CONTENT_TYPE, "application/json");
        }
        if let Some(token) = &self.token {
            request = request.header(header::AUTHORIZATION, token.header());
        }
        let request =
            request.body(body).map_err(|error| Outage::from(Broken::NoConnection(error.to_string())))?;
        let reply =
            timeout(wait, self.transport.send(request)).await.map_err(|_| timed_out())?.map_err(failure)?;

        let (head, body) = reply.into_parts();
        let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        if head.status.is_redirection() {
            // Its query is left out of the message, since sign-in redirects carry session secrets.
            let target = header(header::LOCATION).split(['?', '#']).next().unwrap_or_default();
            return Err(
                Outage::not_openclaw(&format!("it redirects to {target}, perhaps to a login page")).into()
            );
        }
        if Outage::is_web_page(head.status, header(header::CONTENT_TYPE)) {
            return Err(Outage::web_page().into());
        }
        let reply = Reply { body, deadline: Instant::now() + wait };
        if head.status.is_success() {
            return Ok(reply);
        }
        let error = reply.json().await.unwrap_or_default();
        Err(classify(head.status, error["error"].as_str(), self.token.is_some()))
    }
}

fn timed_out() -> Failure {
    Failure::Unanswered("it took too long to answer".into())
}

fn failure(broken: Broken) -> Failure {
    match broken {
        Broken::Dropped(why) => Failure::Unanswered(why),
        other => Outage::from(other).into(),
    }
}

pub(crate) struct Reply {
    pub body: Body,
    deadline: Instant,
}

impl Reply {
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        let deadline = self.deadline.min(Instant::now() + PATIENCE);
        let chunk = timeout_at(deadline, self.body.next())
            .await
            .map_err(|_| timed_out())?
            .transpose()
            .map_err(failure)?;
        let length = chunk.as_ref().map_or(0, Bytes::len);
        self.deadline += Duration::from_secs_f64(length as f64 / SLOWEST_BYTES_PER_SECOND);
        Ok(chunk)
    }

    /// The whole body. An empty one is null.
    pub async fn json(mut self) -> Result<Value, Failure> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            if bytes.len() + chunk.len() > MAX_REPLY {
                return Err(Failure::Unreadable(format!(
                    "The server's reply is larger than {} MiB.",
                    MAX_REPLY >> 20
                )));
            }
            bytes.extend_from_slice(&chunk);
        }
        if bytes.is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_slice(&bytes).map_err(|_| Failure::Failed("The server's reply is not JSON.".into()))
    }
}
