//! The one API that the app and the command line call.
//!
//! - `edit` makes changes: each call is one durable transaction and one step of undo.
//! - `read` answers lists and details.
//! - `sync` is one round with the server; `runner` decides when rounds happen in the app.
//! - `review` is the Sync centre: waiting changes, failed ones and conflicts.
//! - `account` holds the server's address and its token.
//! - `transfer` is import and export.
//! - `recovery` is backups, rebuilding and recovered changes; `mirror` feeds the window's own storage.
//! - `vault` is encryption.
//! - `web` is what the gateway needs to host the server's own dashboard.
//!
//! Methods that are not `async` touch only the local database, and may block on it briefly.

mod account;
mod agents;
mod edit;
mod engine;
mod error;
mod events;
mod health;
mod mirror;
mod options;
mod quick_add;
mod read;
mod recovery;
mod review;
mod runner;
mod settings;
mod status;
mod sync;
mod transfer;
mod vault;
pub mod web;
mod work;

pub use account::{Connected, Keyring, KeyringState, OnOtherServer, TokenHome};
pub use agents::{Aged, Roster};
pub use clawtray_model as model;
pub use clawtray_model::quick_add::{QuickAdd, QuickToken, QuickTokenKind};
pub use clawtray_remote as remote;
pub use clawtray_store::{Backup, BackupReason, Origin};
pub use edit::{ProjectEdit, Reverted, TaskEdit, ViewEdit, parse_assignments};
pub use engine::Engine;
pub use error::{Error, ErrorCode, Result};
pub use events::{Event, Notice, SyncEvent};
pub use mirror::{MirrorBatch, MirrorCursor, MirrorShelf, MirrorWrites};
pub use options::Options;
pub use read::{Attention, Detail, Overview, Page, PageLine, ProjectNode, RowSync, TaskRow, render_markdown};
pub use recovery::{RecoveredItem, Reviewed, Salvage};
pub use review::{ConflictItem, Operation, QueueItem, QueueStatus, Resolution};
pub use settings::{Settings, Theme, ViewState};
pub use status::{Health, Progress, SyncStatus};
pub use sync::Urge;
pub use transfer::{BadRow, DateOrder, ExportFormat, ImportOptions, ImportReport};
pub use vault::{Encryption, KeyHome, Protection, RecoveryKey};
