//! Getting data back: from backups, from a damaged database, and from what the window stored.
//!
//! An unsent change that comes back may have been sent since, or overtaken. So it never returns to
//! the queue by itself: it is *recovered*, and waits in the Sync centre. Only with no server, where
//! the queue is all the data there is and goes nowhere, is it put back unasked.

mod backups;
mod clear;
mod rebuild;
mod remains;
mod report;
mod review;
mod salvage;

pub(crate) use rebuild::Identity;
use report::Report;
pub use review::{RecoveredItem, Reviewed};
pub use salvage::Salvage;
