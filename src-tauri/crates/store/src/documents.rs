//! Small named values, such as the settings. Writing one does not raise the revision.

use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Db, Result, Tx, db::Json};

pub trait Document: Serialize + DeserializeOwned + Default + Clone + PartialEq {
    const NAME: &str;
}

impl Db<'_> {
    pub fn document<D: Document>(&self) -> Result<D> {
        Ok(self.json("SELECT body FROM documents WHERE name = ?", [D::NAME])?.unwrap_or_default())
    }
}

impl Tx<'_> {
    /// Changes a document in place. Nothing is written if it ends up as it was.
    pub fn amend<D: Document, T>(&self, amend: impl FnOnce(&mut D) -> T) -> Result<T> {
        let old: D = self.document()?;
        let mut new = old.clone();
        let result = amend(&mut new);
        if new != old {
            self.run("REPLACE INTO documents VALUES (?, ?)", params![D::NAME, Json(&new)])?;
        }
        Ok(result)
    }
}
