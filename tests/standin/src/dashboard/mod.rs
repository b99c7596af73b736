//! A small web dashboard of our own, with the habits of the real ones: many modules that may not be
//! cached, edits that send the whole task back, and on the later server a token written into the page.

use http::{HeaderValue, header::CACHE_CONTROL};
use serde_json::json;

use crate::{
    Flavour, Server,
    wire::{self, Reply},
};

/// The current dashboard loads about this many files as it starts, up to four imports deep.
const PARTS: usize = 40;
const IMPORTS_EACH: usize = 3;

impl Server {
    /// Changes every file of the dashboard.
    pub fn upgrade_dashboard(&self) {
        self.state().upgrades += 1;
    }

    pub(crate) fn dashboard_file(&self, path: &str) -> Option<Reply> {
        let (kind, text) = match path {
            "/" => ("text/html", include_str!("index.html").into()),
            "/reports" => ("text/html", "<!doctype html><h1>Reports, edition EDITION</h1>".into()),
            "/app.mjs" => ("text/javascript", include_str!("app.mjs").into()),
            _ => {
                ("text/javascript", part(path.strip_prefix("/parts/")?.strip_suffix(".mjs")?.parse().ok()?)?)
            }
        };
        let state = self.state();
        let token = state.token.as_ref().filter(|_| self.0.flavour == Flavour::Later);
        let text = text.replace("EDITION", &(state.upgrades + 1).to_string());
        let mut reply = wire::raw(200, kind, text.replace("SERVER_TOKEN", &json!(token).to_string()));
        reply.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        Some(reply)
    }
}

/// Each module says which edition it belongs to.
fn part(number: usize) -> Option<String> {
    let children = (number < PARTS).then(|| number * IMPORTS_EACH + 1..PARTS)?.take(IMPORTS_EACH);
    let imports: String = children.map(|child| format!("import './{child}.mjs';\n")).collect();
    Some(imports + "(globalThis.editions ??= new Set()).add(EDITION);\n")
}
