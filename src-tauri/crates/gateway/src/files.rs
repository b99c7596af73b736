//! The dashboard's own files. The server gives them no version and forbids caching them, so a
//! browser fetches every one, import after import, at each opening.
//!
//! Here they come from the cache, and each page load checks them all against the server at once.
//! If any differs, the whole set is replaced. A page keeps the set that it began with.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use clawtray_engine::{
    Result,
    remote::{Remote, web::Route},
    web::{CachedReply, Link},
};
use futures_util::{StreamExt, stream};
use http::HeaderMap;
use parking_lot::Mutex;
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

use crate::{
    bar::Visit,
    relay::{Fetched, fetch},
    reply::{self, Reply},
    session::{Asked, Session, Way},
};

const CHECKED_AT_ONCE: usize = 64;
/// A page waits this long for the check. After that it starts on the old files, and reloads if they were outdated.
const WAIT_FOR_CHECK: Duration = Duration::from_millis(200);
/// A file new to the cache may come from a server upgraded since the last check, if that is older than this.
const CHECK_HOLDS: Duration = Duration::from_secs(30);
/// An upgrade may be under way, so a changed set counts only once it has been read twice alike.
const MOST_READINGS: usize = 4;

type Set = HashMap<String, CachedReply>;

/// The files of `old` that are changed or gone in `new`.
fn differing(old: &Set, new: &Set) -> HashSet<String> {
    let changed = old.values().filter(|old| new.get(&old.url).is_none_or(|new| new.body != old.body));
    changed.map(|file| file.url.clone()).collect()
}

pub struct Files {
    state: Mutex<State>,
    is_checking: watch::Sender<bool>,
}

struct State {
    in_use: Set,
    /// The upgraded set, until the next page load.
    next: Option<Set>,
    checked: Instant,
    /// The check that began with the gateway still stands for the first page's.
    is_checked_ahead: bool,
}

impl Files {
    pub fn new(cached: Vec<CachedReply>) -> Self {
        let in_use = cached.into_iter().map(|file| (file.url.clone(), file)).collect();
        let state = State { in_use, next: None, checked: Instant::now(), is_checked_ahead: false };
        Self { state: Mutex::new(state), is_checking: watch::Sender::new(false) }
    }

    pub fn are_outdated(&self) -> bool {
        self.state.lock().next.is_some()
    }

    async fn checked(&self) {
        _ = self.is_checking.subscribe().wait_for(|is_checking| !is_checking).await;
    }
}

impl Session {
    pub async fn serve_file(self: &Arc<Self>, asked: &Asked, way: Way) -> Result<Reply> {
        let is_frame = asked.headers.get("sec-fetch-dest").is_some_and(|place| place != "document");
        if asked.is_navigation() && !is_frame {
            self.begin_page().await;
            *self.visit.lock() = Visit::begin(&way);
        }
        if let Some(file) = self.files.state.lock().in_use.get(asked.route.as_str()) {
            return Ok(reply::cached(file));
        }
        let fetched = match way {
            Ok(remote) => fetch(&remote, asked, true).await,
            Err(outage) => return self.read_offline(asked, &outage).await,
        };
        if let Ok(Fetched::Whole(file @ CachedReply { is_file: true, .. })) = &fetched {
            if self.files.state.lock().checked.elapsed() > CHECK_HOLDS {
                self.check_files();
            }
            let state = &mut *self.files.state.lock();
            state.next.as_mut().unwrap_or(&mut state.in_use).insert(file.url.clone(), file.clone());
        }
        self.hand_over(asked, fetched).await
    }

    async fn begin_page(self: &Arc<Self>) {
        if !std::mem::take(&mut self.files.state.lock().is_checked_ahead) {
            self.check_files();
        }
        _ = timeout(WAIT_FOR_CHECK, self.files.checked()).await;
        let mut state = self.files.state.lock();
        if let Some(next) = state.next.take() {
            state.in_use = next;
        }
    }

    /// The window takes longer to appear than a check does to finish.
    pub fn check_files_ahead(self: &Arc<Self>) {
        self.files.state.lock().is_checked_ahead = matches!(self.link(), Ok(Link::Online(_)));
        self.check_files();
    }

    /// Starts a check, unless one is under way.
    pub fn check_files(self: &Arc<Self>) {
        let Ok(Link::Online(remote)) = self.link() else { return };
        if self.files.is_checking.send_replace(true) {
            return;
        }
        let session = self.clone();
        tokio::spawn(async move {
            if let Some(upgraded) = session.find_upgrade(&remote).await
                && let Err(error) = session.blocking(|session| session.adopt(upgraded)).await
            {
                tracing::warn!("the web dashboard's new files could not be kept: {}", error.for_log());
            }
            session.files.state.lock().checked = Instant::now();
            session.files.is_checking.send_replace(false);
        });
    }

    async fn find_upgrade(&self, remote: &Remote) -> Option<Set> {
        let cached = {
            let state = self.files.state.lock();
            state.next.as_ref().unwrap_or(&state.in_use).clone()
        };
        let (mut known, mut changed_before) = (cached.clone(), HashSet::new());
        for reading in 0..MOST_READINGS {
            let fresh = self.read_set(remote, &known).await?;
            let changed = differing(&known, &fresh);
            // A file that differs every time, by a timestamp or a nonce, says nothing about upgrades.
            if changed.is_empty() || (reading > 1 && changed == changed_before) {
                let is_upgrade = !differing(&cached, &fresh).is_subset(&changed);
                // Something else, such as a proxy's login page, may have answered in the server's place.
                return (is_upgrade && remote.probe().await.is_ok()).then_some(fresh);
            }
            (known, changed_before) = (fresh, changed);
        }
        None
    }

    /// The files of `known` that the server still has, or `None` if it failed to answer for any.
    async fn read_set(&self, remote: &Remote, known: &Set) -> Option<Set> {
        let routes: Vec<_> =
            known.keys().filter_map(|url| Route::parse(&format!("/{url}"), &self.server)).collect();
        let mut replies = stream::iter(routes)
            .map(|route| async { fetch(remote, &Asked { route, headers: HeaderMap::new() }, true).await })
            .buffer_unordered(CHECKED_AT_ONCE);
        let mut fresh = Set::new();
        while let Some(fetched) = replies.next().await {
            match fetched.ok()? {
                Fetched::Whole(file) if file.is_file => _ = fresh.insert(file.url.clone(), file),
                Fetched::Whole(CachedReply { status: 404 | 410, .. }) | Fetched::Flowing(_) => {}
                Fetched::Whole(_) => return None,
            }
        }
        Some(fresh)
    }

    fn adopt(&self, upgraded: Set) -> Result<()> {
        let _saving = self.unsaved.saving.lock();
        self.unsaved.forget_files();
        self.engine.replace_cached_files(&self.site, &Vec::from_iter(upgraded.values().cloned()))?;
        self.files.state.lock().next = Some(upgraded);
        Ok(())
    }
}
