//! Which server's dashboard is being shown, and its cache.

use clawtray_model::Id;
use clawtray_remote::{Address, Outage, Remote};
use clawtray_store::{CachedReply, Db, Document, Tx};
use serde::{Deserialize, Serialize};

use crate::{Engine, Error, Result, account::Account, sync::SyncState, work::Work};

/// One server's dashboard. Another server gets another, with an empty cache and other ports, so
/// that neither its replies nor what its page stored in the browser can show up there.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Site {
    id: Id,
    address: Option<Address>,
    /// The ports that it has been served on, the first choice first.
    pub ports: Vec<u16>,
}

impl Document for Site {
    const NAME: &str = "web_site";
}

impl Site {
    fn is_current(&self, db: &Db) -> Result<bool> {
        Ok(db.document::<Site>()?.id == self.id && db.document::<Account>()?.address == self.address)
    }
}

pub enum Link {
    Online(Remote),
    Offline(Outage),
    /// Clawtray has since been connected to another server, or has forgotten what the page was given.
    Replaced,
}

impl Work<'_> {
    /// For when the copies that an open page was given are forgotten. Without them, a stale value that
    /// it sends back would pass for an edit.
    pub(crate) fn disown_web_dashboard(&self) -> Result<()> {
        Ok(self.tx.amend(|site: &mut Site| *site = Site::default())?)
    }
}

impl Engine {
    pub fn web_site(&self) -> Result<(Site, Address)> {
        self.write(|work| {
            let address = work.tx.document::<Account>()?.address.ok_or(Error::NoServer)?;
            if work.tx.document::<Site>()?.address.as_ref() != Some(&address) {
                let new = Site { id: self.new_id(), address: Some(address.clone()), ports: Vec::new() };
                work.tx.amend(|site| *site = new)?;
                work.tx.forget_replies()?;
            }
            Ok((work.tx.document()?, address))
        })
    }

    pub fn web_link(&self, site: &Site) -> Result<Link> {
        let (is_current, state) = self.read(|db| Ok((site.is_current(db)?, db.document::<SyncState>()?)))?;
        match (self.remote(), state.outage) {
            _ if !is_current => Ok(Link::Replaced),
            (Err(Error::Unavailable(outage)), _) | (_, Some(outage)) => Ok(Link::Offline(outage)),
            (Ok(remote), None) if Some(remote.address()) == site.address.as_ref() => Ok(Link::Online(remote)),
            (remote, None) => remote.map(|_| Link::Replaced),
        }
    }

    pub fn remember_web_port(&self, site: &Site, port: u16) -> Result<()> {
        self.write_for(site, |tx| tx.amend(|site: &mut Site| site.ports.push(port)))
    }

    pub fn cached_reply(&self, url: &str) -> Result<Option<CachedReply>> {
        self.read(|db| Ok(db.cached_reply(url)?))
    }

    pub fn cached_files(&self) -> Result<Vec<CachedReply>> {
        self.read(|db| Ok(db.cached_files()?))
    }

    pub fn cache_replies(&self, site: &Site, replies: &[CachedReply]) -> Result<()> {
        self.write_for(site, |tx| tx.cache_replies(replies))
    }

    /// Swaps every cached file for `files`, in one step.
    pub fn replace_cached_files(&self, site: &Site, files: &[CachedReply]) -> Result<()> {
        self.write_for(site, |tx| tx.forget_files().and_then(|()| tx.cache_replies(files)))
    }

    /// A reply from a server that has since been left is dropped.
    fn write_for(&self, site: &Site, write: impl FnOnce(&Tx) -> clawtray_store::Result<()>) -> Result<()> {
        self.with_store(|store| store.write(|tx| if site.is_current(tx)? { Ok(write(tx)?) } else { Ok(()) }))
    }
}
