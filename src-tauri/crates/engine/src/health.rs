//! Checks that change nothing, for `clawtray-cli doctor`.

use crate::{Engine, Result};

impl Engine {
    /// Asks the server whether it is well and accepts the token.
    pub async fn check_server(&self) -> Result<()> {
        self.load_token(false).await?;
        Ok(self.remote()?.probe().await.map(drop)?)
    }

    /// Reads the whole database, looking for damage.
    pub fn check_database(&self) -> Result<()> {
        self.store.read(|db| Ok(db.check_pages()?))
    }
}
