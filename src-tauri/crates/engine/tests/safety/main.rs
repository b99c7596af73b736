//! Backups, rebuilding and encryption, on real files.

mod encryption;
mod formats;
mod home;
mod kills;
mod rebuilding;
mod recovering;
