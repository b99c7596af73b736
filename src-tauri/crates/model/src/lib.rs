//! Clawtray's rules: what a task and a change are, how changes apply and merge, and in what order
//! they replay. Nothing here reads a clock, a file or a random number; callers pass those in.

pub mod backoff;
pub mod change;
pub mod clock;
pub mod conflict;
pub mod fields;
pub mod listing;
pub mod merge;
pub mod order;
pub mod quick_add;
pub mod record;
pub mod repeat;
pub mod search;
pub mod task;
pub mod task_object;
pub mod validate;

pub use change::{Action, Change, ChangeState, Update};
pub use conflict::{Conflict, Reason, Strategy};
pub use fields::Fields;
pub use jiff::{Timestamp, civil::Date};
pub use merge::{Clash, Side};
pub use record::{Id, Kind, Project, Record, SavedView, Shelf};
pub use task::{Priority, Status, Task};
pub use task_object::TaskObject;
pub use validate::Invalid;
