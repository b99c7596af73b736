//! The user's edits.

mod assignments;
mod input;
mod projects;
mod queueing;
mod rules;
mod tasks;
mod undo;
mod views;

pub use assignments::parse_assignments;
pub use projects::ProjectEdit;
pub(crate) use projects::is_named_inbox;
pub use tasks::TaskEdit;
pub use undo::Reverted;
pub(crate) use undo::UndoEntry;
pub use views::ViewEdit;
