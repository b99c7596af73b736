//! What the gateway needs to host the server's own dashboard: the way to the server, the cache,
//! and answers to whatever the page asks about tasks.

mod site;
mod task_reads;
mod task_writes;

pub use clawtray_store::CachedReply;
pub use site::{Link, Site};
pub use task_writes::Written;

/// Where the dashboard's browser storage is, in the data folder.
pub const STORAGE: &str = "webview-web";
