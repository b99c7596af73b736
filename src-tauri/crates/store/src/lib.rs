//! The SQLite database, which is the truth on this machine.
//!
//! It holds the server's copy of each record (*base*), the changes not yet confirmed (*queue*), and
//! what the user sees (*visible*): base with the queue applied. Every method of [`Tx`] that writes
//! base or the queue brings visible up to date too, and raises the *revision* that readers follow.

mod api_cache;
mod backups;
mod bulk;
mod cache;
mod check;
mod conflicts;
mod db;
mod documents;
mod error;
pub mod files;
mod history;
mod open;
mod queue;
mod readable;
mod records;
mod recovered;
mod revisions;
mod served;
mod tasks;
mod upkeep;

pub use api_cache::CachedReply;
pub use backups::{Backup, BackupReason};
pub use cache::Cached;
pub use conflicts::ConflictCounts;
pub use db::{Db, Store, Tx};
pub use documents::Document;
pub use error::{Error, Result};
pub use history::Direction;
pub use open::{FileKey, Keys};
pub use queue::{Backlog, QueueCounts};
pub use readable::Readable;
pub use recovered::{Origin, Recovered};
pub use revisions::{Revision, Touched};
pub use upkeep::{Source, Upkeep};
