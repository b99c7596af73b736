//! The route table. Each route turns failures into a status in its own careless way, which is
//! why an outage can look like a bad request or a missing row.

mod agents;
mod context;
mod lifecycle;
mod project_list;
mod projects;
mod reads;
mod relations;
mod service;
mod views;
mod writes;

pub use context::Context;
use context::{Failure, Outcome};

use crate::{
    Flavour, Mode, Unanswered,
    wire::{self, Reply},
};

/// How a route picks the status for an error that reached it from storage.
#[derive(Clone, Copy)]
enum Blame {
    Always(u16),
    /// The first status if the message holds one of the words, and otherwise the second.
    ByText(&'static [&'static str], u16, u16),
    /// 500, with the message withheld.
    Hidden,
}

const USUAL: Blame = Blame::ByText(&["not found"], 404, 400);
/// The real route has its two statuses the wrong way round.
const SUBTASK: Blame = Blame::ByText(&["not found", "Circular"], 400, 404);
const CLAIM: Blame = Blame::ByText(&["locked"], 409, 404);

type Handler = fn(&mut Context) -> Outcome;

/// Routes that work without a database.
fn unstored(method: &str, path: &[&str], cx: &Context) -> Option<Reply> {
    let later = cx.flavour == Flavour::Later;
    Some(match (method, path) {
        ("GET", ["api", "health"]) => service::health(cx),
        ("GET", ["api", "tasks"]) => service::markdown(),
        ("POST", ["api", "tasks"]) if cx.mode == Mode::NoStorage => service::write_markdown(cx),
        ("GET", ["api", "org", "agents"]) => agents::directory(cx),
        ("GET", ["models-catalog.json"]) if cx.flavour != Flavour::Old && cx.mode != Mode::NoStorage => {
            agents::models()
        }
        ("GET", ["api", "auth", "self"]) if later => service::auth_self(cx),
        ("GET", ["api", "events"]) if later => service::events(),
        ("OPTIONS", _) => wire::raw(204, "text/plain", ""),
        _ => return None,
    })
}

fn stored(method: &str, path: &[&str], cx: &Context) -> Option<(Handler, Blame)> {
    use Blame::{Always, Hidden};
    Some(match (method, path.strip_prefix(&["api"])?) {
        ("GET", ["stats"]) => (service::stats, Hidden),
        ("GET", ["export"]) if cx.flavour == Flavour::Later => (service::export, Always(500)),

        ("GET", ["tasks", "all"]) => (reads::list, Hidden),
        ("GET", ["tasks", _]) => (reads::get, USUAL),
        ("GET", ["tasks", _, "history"]) => (reads::history, USUAL),
        ("POST", ["tasks"]) => (writes::create, Always(400)),
        ("PATCH", ["tasks", _]) => (writes::patch, USUAL),
        ("POST", ["tasks", _, "move"]) => (writes::change_status, USUAL),
        ("DELETE", ["tasks", _]) => (lifecycle::delete, USUAL),
        ("POST", ["tasks", _, "archive"]) => (lifecycle::archive, USUAL),
        ("POST", ["tasks", _, "restore"]) => (lifecycle::restore, USUAL),
        ("POST", ["tasks", _, "dependencies"]) => (relations::change_dependencies, USUAL),
        ("POST", ["tasks", _, "subtasks"]) => (relations::link_subtask, SUBTASK),
        ("POST", ["tasks", _, "retry"]) => (agents::retry, USUAL),

        ("GET", ["projects"]) => (project_list::list, Hidden),
        ("POST", ["projects"]) => (projects::create, Always(400)),
        ("GET", ["projects", _]) => (projects::get, Always(404)),
        ("PATCH", ["projects", _]) => (projects::patch, USUAL),
        ("DELETE", ["projects", _]) => (projects::archive, USUAL),

        ("GET", ["views"]) => (views::list, Always(500)),
        ("POST", ["views"]) => (views::create, Always(400)),
        ("GET", ["views", "agent"]) => (agents::queue, Always(500)),
        ("GET", ["views", _]) => (views::get, Always(500)),
        ("PATCH", ["views", _]) => (views::patch, USUAL),
        ("DELETE", ["views", _]) => (views::delete, Always(500)),

        ("POST", ["agent", "claim"]) => (agents::claim, CLAIM),
        ("POST", ["agent", "release"]) => (agents::release, USUAL),
        ("POST", ["agents", "heartbeat"]) => (agents::heartbeat, Always(500)),
        ("GET", ["agents", "status"]) => (agents::statuses, Always(500)),
        // The module that serves approvals is loaded only beside a database.
        ("GET", ["approvals", "pending"]) if cx.mode != Mode::Snapshot => (agents::approvals, Hidden),
        _ => return None,
    })
}

pub fn answer(method: &str, cx: &mut Context) -> Reply {
    let path: Vec<&str> = cx.uri.path().split('/').skip(1).collect();
    if let Some(reply) = unstored(method, &path, cx) {
        return reply;
    }
    // Before routing, because even unknown paths and static files get this.
    if cx.mode == Mode::NoStorage {
        return wire::error(503, "Asana storage not initialized");
    }
    let Some((handler, blame)) = stored(method, &path, cx) else {
        return wire::not_found();
    };
    handler(cx).unwrap_or_else(|failure| match (failure, blame) {
        (Failure::Hangs, _) => Unanswered::Hangs.reply(),
        (Failure::Refused(status, message), _) | (Failure::Thrown(message), Blame::Always(status)) => {
            wire::error(status, &message)
        }
        (Failure::Thrown(_), Blame::Hidden) => wire::error(500, "Internal server error"),
        (Failure::Thrown(message), Blame::ByText(words, found, otherwise)) => {
            let matched = words.iter().any(|word| message.contains(word));
            wire::error(if matched { found } else { otherwise }, &message)
        }
    })
}
