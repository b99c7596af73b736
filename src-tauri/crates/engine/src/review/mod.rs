//! The Sync centre: seeing what waits, what failed and what clashed, and deciding about it.

mod conflicts;
mod item;
mod queue;

pub use conflicts::{ConflictItem, Resolution};
pub use item::{Operation, QueueItem, QueueStatus};
