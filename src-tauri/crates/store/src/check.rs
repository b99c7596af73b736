//! Looking for damage.

use crate::{Db, Error, Result};

impl Db<'_> {
    /// Reads every page.
    pub fn check_pages(&self) -> Result<()> {
        match self.value::<String>("PRAGMA quick_check(1)", [])?.as_deref() {
            Some("ok") => Ok(()),
            _ => Err(Error::Damaged("it fails SQLite's check".into())),
        }
    }
}
