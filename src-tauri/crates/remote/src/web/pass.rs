//! Passing one of the page's requests on to the server, with the token added on the way there and
//! taken out on the way back.

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header::*};
use percent_encoding::percent_decode_str;
use tokio::time::timeout;
use url::Url;

use super::redact::Redactor;
use crate::{Address, Body, Broken, Failure, Outage, Remote, client::PATIENCE, failure::classify};

/// Cookies, the page's own `Authorization` and whatever describes one hop stay behind.
const TO_SERVER: [HeaderName; 4] =
    [ACCEPT, ACCEPT_LANGUAGE, CONTENT_TYPE, HeaderName::from_static("last-event-id")];
const TO_PAGE: [HeaderName; 2] = [CONTENT_TYPE, CONTENT_DISPOSITION];
const FILE_ENDINGS: [&str; 14] =
    ["html", "js", "mjs", "css", "wasm", "svg", "png", "jpg", "gif", "webp", "ico", "woff", "woff2", "ttf"];

/// A path and query that stay below a server's address. It has no leading slash.
#[derive(Debug, Clone, PartialEq)]
pub struct Route(String);

impl Route {
    /// Reads a request's target. `None` if any server on the way could take it to lead elsewhere.
    pub fn parse(target: &str, server: &Address) -> Option<Self> {
        let base = Url::parse(&server.route("")).ok()?;
        // Behind a sub-path, a proxy may or may not have written that path into the pages.
        let route = Self(target.strip_prefix(base.path()).or(target.strip_prefix('/'))?.to_owned());
        let decoded = percent_decode_str(route.path()).decode_utf8_lossy();
        let climbs = decoded.split(['/', '\\', ';']).any(|segment| matches!(segment, "." | ".."));
        (!climbs && !decoded.starts_with(['/', '\\'])).then_some(route)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn path(&self) -> &str {
        self.0.split_once('?').map_or(&self.0, |(path, _)| path)
    }

    pub(super) fn parameter(&self, name: &str) -> Option<String> {
        let mut pairs = url::form_urlencoded::parse(self.0.split_once('?')?.1.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    fn ending(&self) -> Option<&str> {
        Some(self.path().rsplit('/').next()?.rsplit_once('.')?.1)
    }

    fn is_api(&self) -> bool {
        self.0.starts_with("api/")
    }

    /// Whether this is part of the dashboard itself, which changes only when the server is upgraded.
    /// Its JSON files are not: they are rewritten all the time.
    pub fn is_file(&self, is_navigation: bool) -> bool {
        !self.is_api() && self.ending().map_or(is_navigation, |ending| FILE_ENDINGS.contains(&ending))
    }

    fn may_be_html(&self) -> bool {
        !self.is_api() && self.ending().is_none_or(|ending| ending == "html")
    }
}

/// The server's reply, with no token in it.
pub struct Passed {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Body,
}

impl Passed {
    pub fn content_type(&self) -> &str {
        self.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    pub fn is_event_stream(&self) -> bool {
        self.content_type().starts_with("text/event-stream")
    }
}

impl Remote {
    /// Sends the request once. An error means that the server is not there, whoever may have answered for it.
    pub async fn pass(
        &self,
        method: Method,
        route: &Route,
        headers: &HeaderMap,
        body: Bytes,
    ) -> Result<Passed, Outage> {
        let url = self.address().route(route.as_str());
        let mut request = http::Request::builder().method(method).uri(&url);
        for (name, value) in headers.iter().filter(|(name, _)| TO_SERVER.contains(name)) {
            request = request.header(name, value);
        }
        // A token could not be found in a compressed body.
        request = request.header(ACCEPT_ENCODING, "identity").header(CACHE_CONTROL, "no-cache");
        if let Some(token) = &self.token {
            request = request.header(AUTHORIZATION, token.header());
        }
        let request = request.body(body).map_err(|error| Broken::NoConnection(error.to_string()))?;
        let reply = timeout(PATIENCE, self.transport.send(request)).await;
        let (head, body) =
            reply.map_err(|_| Outage::interrupted("it took too long to answer"))??.into_parts();

        if matches!(head.status.as_u16(), 401 | 502 | 504)
            && let Failure::Unavailable(outage) = classify(head.status, None, self.token.is_some())
        {
            return Err(outage);
        }
        let redactor = Redactor::new(self.token.as_ref());
        let clean = |value: &[u8]| HeaderValue::from_bytes(&redactor.clean(value)).ok();
        let kept = head.headers.iter().filter(|(name, _)| TO_PAGE.contains(name));
        let mut headers: HeaderMap =
            kept.filter_map(|(name, value)| Some((name.clone(), clean(value.as_bytes())?))).collect();
        if head.status.is_redirection() {
            let target =
                self.inward_redirect(&url, &head.headers).and_then(|target| clean(target.as_bytes()));
            let elsewhere = || Outage::not_openclaw("it redirects elsewhere, perhaps to a login page");
            headers.insert(LOCATION, target.ok_or_else(elsewhere)?);
        }
        let mut passed = Passed { status: head.status, headers, body };
        let is_html = passed.content_type().starts_with("text/html");
        if !route.may_be_html() && Outage::is_web_page(head.status, passed.content_type()) {
            return Err(Outage::web_page());
        }
        passed.body = redactor.stream(passed.body, is_html || route.is_file(false));
        Ok(passed)
    }

    /// Where a redirect leads, as a path for the page, if that is below the server's address.
    fn inward_redirect(&self, from: &str, headers: &HeaderMap) -> Option<String> {
        let target = Url::parse(from).ok()?.join(headers.get(LOCATION)?.to_str().ok()?).ok()?;
        let path = format!("/{}", target.as_str().strip_prefix(&self.address().route(""))?);
        Route::parse(&path, self.address()).map(|_| path)
    }
}
