//! Who may use the gateway: only the window that it was opened for.
//!
//! The window comes in by a URL with a ticket, and trades that for a cookie. The ticket works once, so
//! it is worth nothing in a history or a `Referer`, and no script can read the cookie.

use clawtray_engine::model::Id;
use http::{HeaderValue, StatusCode, header::*, request::Parts};
use parking_lot::Mutex;
use subtle::ConstantTimeEq;

use crate::reply::{self, Reply};

const ENTRANCE: &str = "/.clawtray/enter";
const COOKIE_NAME: &str = "clawtray_window";

/// A browser sends the cookie to every port of 127.0.0.1. So nothing that a task's text could hold,
/// such as an image, a frame or a form, may load from another plain HTTP address. Scripts may
/// still fetch from one, as the dashboards do from their side services: that sends no cookie.
const CONTENT_POLICY: &str = "default-src 'self' https: data: blob: 'unsafe-inline' 'unsafe-eval'; \
    connect-src 'self' http: https: wss: data: blob:; frame-src 'self' blob:; form-action 'self'; \
    frame-ancestors 'self'";

pub struct Guard {
    origin: String,
    ticket: Mutex<Option<String>>,
    cookie: String,
}

fn secret() -> String {
    format!("{}{}", Id::new_v4().simple(), Id::new_v4().simple())
}

fn is_same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

impl Guard {
    /// Also gives the URL with the ticket.
    pub fn new(port: u16) -> (Self, String) {
        let (origin, ticket) = (format!("http://127.0.0.1:{port}"), secret());
        let entrance = format!("{origin}{ENTRANCE}?{ticket}");
        (
            Self { origin, ticket: Mutex::new(Some(ticket)), cookie: format!("{COOKIE_NAME}={}", secret()) },
            entrance,
        )
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The reply to a request that goes no further, or `None` to let it in.
    pub fn stop(&self, request: &Parts) -> Option<Reply> {
        let refuse = |why| Some(reply::error(StatusCode::FORBIDDEN, why));
        let all = |name: &str| request.headers.get_all(name).iter();
        if request.uri.authority().is_some() || !all("host").eq([&self.origin["http://".len()..]]) {
            return refuse("This is not a proxy, and it answers only at its own address.");
        }
        if all("origin").any(|origin| origin != &self.origin)
            || all("sec-fetch-site").any(|site| site != "same-origin" && site != "none")
        {
            return refuse("Other pages may not use Clawtray's gateway.");
        }
        let mut cookies =
            all("cookie").filter_map(|line| line.to_str().ok()).flat_map(|line| line.split(';'));
        let has_cookie = cookies.any(|cookie| is_same(cookie.trim(), &self.cookie));
        let offered = request.uri.query().unwrap_or_default();
        let is_entrance = request.uri.path() == ENTRANCE;
        if is_entrance
            && (has_cookie || self.ticket.lock().take_if(|ticket| is_same(offered, ticket)).is_some())
        {
            return Some(self.welcome());
        }
        if has_cookie {
            None
        } else {
            refuse("Only Clawtray's own window may use this. Open it from the tray.")
        }
    }

    fn welcome(&self) -> Reply {
        let mut reply = reply::whole(StatusCode::SEE_OTHER, "text/plain", "");
        // With no expiry, the browser never writes it to disk.
        let cookie = format!("{}; Path=/; HttpOnly; SameSite=Strict", self.cookie);
        reply.headers_mut().insert(SET_COOKIE, cookie.try_into().expect("a secret is ASCII"));
        reply.headers_mut().insert(LOCATION, HeaderValue::from_static("/"));
        reply
    }
}

/// Adds what every reply carries. The browser's own cache is not encrypted, so it gets nothing.
pub fn seal(mut reply: Reply) -> Reply {
    let headers = reply.headers_mut();
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    reply
}
