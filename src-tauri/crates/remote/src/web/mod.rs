//! The server as its own web dashboard knows it: what that page asks, and what it expects back.

mod echo;
mod pass;
mod redact;
mod shape;
mod task_call;

pub use echo::{Edit, Sent};
pub use pass::{Passed, Route};
pub use redact::{PLACEHOLDER_TOKEN, TOKEN_GLOBAL};
pub use shape::{Rows, task_row};
pub use task_call::{Listing, Shown, TaskCall, TaskRead, TaskWrite};
