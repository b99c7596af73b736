//! What one open window's requests share, and which way each of them goes.

use std::sync::Arc;

use clawtray_engine::{
    Engine, Error, Result,
    model::Id,
    remote::{
        Address, Outage, Remote,
        web::{Route, TaskCall},
    },
    web::{Link, Site},
};
use http::{HeaderMap, Method, Request, StatusCode, header::ACCEPT};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use parking_lot::Mutex;

use crate::{
    bar::{self, Visit},
    cache::Unsaved,
    files::Files,
    guard::{Guard, seal},
    reply::{self, Reply},
    tasks::Freshness,
};

const MAX_REQUEST: usize = 16 << 20;

pub struct Session {
    pub engine: Engine,
    pub site: Site,
    pub server: Address,
    pub guard: Guard,
    pub files: Files,
    pub unsaved: Unsaved,
    pub freshness: Freshness,
    pub visit: Mutex<Visit>,
}

/// The way to the server, or why there is none.
pub type Way = Result<Remote, Outage>;

/// A request that has been let in.
#[derive(Clone)]
pub struct Asked {
    pub route: Route,
    pub headers: HeaderMap,
}

impl Asked {
    pub fn accepts(&self, kind: &str) -> bool {
        self.headers.get(ACCEPT).is_some_and(|accept| accept.as_bytes().starts_with(kind.as_bytes()))
    }

    pub fn is_navigation(&self) -> bool {
        self.accepts("text/html")
    }
}

impl Session {
    pub fn new(engine: Engine, site: Site, server: Address, guard: Guard) -> Result<Self> {
        Ok(Self {
            files: Files::new(engine.cached_files()?),
            engine,
            site,
            server,
            guard,
            unsaved: Unsaved::default(),
            freshness: Freshness::default(),
            visit: Mutex::default(),
        })
    }

    pub fn link(&self) -> Result<Link> {
        self.engine.web_link(&self.site)
    }

    /// Runs something that may wait for the disk.
    pub async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        call: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let session = self.clone();
        tokio::task::spawn_blocking(move || call(&session)).await.map_err(std::io::Error::other)?
    }

    pub async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        seal(self.route(request).await.unwrap_or_else(|error| reply::failure(&error)))
    }

    async fn route(self: &Arc<Self>, request: Request<Incoming>) -> Result<Reply> {
        let (head, body) = request.into_parts();
        if let Some(reply) = self.guard.stop(&head) {
            return Ok(reply);
        }
        let target = head.uri.path_and_query().map_or("", |target| target.as_str());
        let route = Route::parse(target, &self.server)
            .ok_or_else(|| Error::Refused("That path leads outside the server's dashboard.".into()))?;
        let Ok(body) = Limited::new(body, MAX_REQUEST).collect().await.map(|body| body.to_bytes()) else {
            let why = format!("The request was cut short, or is larger than {} MiB.", MAX_REQUEST >> 20);
            return Ok(reply::error(StatusCode::PAYLOAD_TOO_LARGE, &why));
        };
        let way = match self.link()? {
            Link::Online(remote) => Ok(remote),
            Link::Offline(outage) => Err(outage),
            Link::Replaced => {
                let why = "Clawtray’s server or data has changed since. Open the web dashboard again.";
                return Ok(reply::error(StatusCode::SERVICE_UNAVAILABLE, why));
            }
        };
        if target == bar::STATE {
            return self.bar_state(&way);
        }
        let asked = Asked { route, headers: head.headers };
        match TaskCall::parse(&head.method, &asked.route, &body, Id::new_v4) {
            Some(call) => self.answer_task_call(call, &asked, way).await,
            None if head.method != Method::GET => Ok(self.relay_write(head.method, &asked, body, way).await),
            None if asked.route.is_file(asked.is_navigation()) => self.serve_file(&asked, way).await,
            None => self.relay_read(&asked, way).await,
        }
    }
}
