//! Connections and transactions.

use std::{cell::RefCell, collections::BTreeSet, ops::Deref, path::Path, sync::Arc};

use clawtray_model::{Id, listing::Key};
use parking_lot::{Mutex, MutexGuard};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql, TransactionBehavior,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Error, Keys, Result,
    files::{Folder, Lock, private_folder},
    open::{Link, MIGRATIONS},
};

/// A connection that is opened on first use, and again once its file has been replaced.
type Slot = Mutex<Option<Link>>;

pub struct Store {
    pub(crate) folder: Folder,
    pub(crate) keys: Arc<dyn Keys>,
    writer: Slot,
    /// Separate, so that reading never waits for a pull or an import.
    reader: Slot,
    aside: Slot,
}

/// How many decrypted pages a connection keeps.
enum Cache {
    Large,
    /// For scans, which would only fill a large one, and leave the tray holding it.
    Small,
}

impl Store {
    /// Opens nothing yet. In a new folder every use fails with [`Error::Missing`], until
    /// [`crate::Upkeep::replace`] has put a database there.
    pub fn new(folder: &Path, keys: Arc<dyn Keys>) -> Result<Self> {
        private_folder(folder)?;
        let [writer, reader, aside] = Default::default();
        Ok(Self { folder: Folder(folder.into()), keys, writer, reader, aside })
    }

    /// Runs `read` on one consistent snapshot.
    pub fn read<T, E: From<Error>>(&self, read: impl FnOnce(&Db) -> Result<T, E>) -> Result<T, E> {
        self.read_on(&self.reader, Cache::Large, read)
    }

    /// As [`Self::read`], for a long read that others should not have to wait behind.
    pub fn read_aside<T, E: From<Error>>(&self, read: impl FnOnce(&Db) -> Result<T, E>) -> Result<T, E> {
        self.read_on(&self.aside, Cache::Small, read)
    }

    fn read_on<T, E: From<Error>>(
        &self,
        slot: &Slot,
        cache: Cache,
        read: impl FnOnce(&Db) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut slot = slot.lock();
        let snapshot = self.current(&mut slot, cache)?.connection.transaction().map_err(Error::from)?;
        read(&Db(&snapshot))
    }

    /// Runs `write` in one transaction, which is on disk when this returns. On an error nothing is kept.
    pub fn write<T, E: From<Error>>(&self, write: impl FnOnce(&Tx) -> Result<T, E>) -> Result<T, E> {
        let mut slot = self.writer.lock();
        let turn = self.folder.lock(Lock::Write).map_err(Error::from)?;
        let result = self.current(&mut slot, Cache::Large)?.write(write)?;
        drop(turn);
        // A pull writes batch after batch. An edit that is waiting goes in between.
        MutexGuard::unlock_fair(slot);
        Ok(result)
    }

    fn current<'a>(&self, slot: &'a mut Option<Link>, cache: Cache) -> Result<&'a mut Link> {
        if let Some(replaced) = slot.take_if(|link| link.inode != self.folder.inode()) {
            replaced.leave_untouched(true)?;
        }
        Ok(match slot {
            Some(link) => link,
            empty => {
                let link = self.connect()?;
                if let Cache::Large = cache {
                    link.keep_more_pages()?;
                }
                empty.insert(link)
            }
        })
    }

    pub(crate) fn connect(&self) -> Result<Link> {
        self.folder.connect(&*self.keys, MIGRATIONS)
    }

    /// For upkeep, which must see the file itself and not what a connection remembers of it.
    pub(crate) fn with_own_link<T>(&self, run: impl FnOnce(&Link) -> Result<T>) -> Result<T> {
        let link = self.connect()?;
        run(&link).inspect_err(|_| _ = link.leave_untouched(true))
    }

    /// Some systems replace no file that is open. The connections stay closed while the result is held.
    pub(crate) fn close_idle_links(&self, untouched: bool) -> Vec<MutexGuard<'_, Option<Link>>> {
        let mut slots: Vec<_> =
            [&self.writer, &self.reader, &self.aside].into_iter().filter_map(Slot::try_lock).collect();
        for link in slots.iter_mut().filter_map(|slot| slot.take()) {
            _ = link.leave_untouched(untouched || link.inode != self.folder.inode());
        }
        slots
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        let _names = self.folder.share(Lock::Names);
        self.close_idle_links(false);
    }
}

impl Link {
    pub(crate) fn write<T, E: From<Error>>(
        &mut self,
        write: impl FnOnce(&Tx) -> Result<T, E>,
    ) -> Result<T, E> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(Error::from)?;
        let tx = Tx { db: Db(&transaction), touched: RefCell::default(), put_off: RefCell::default() };
        let result = write(&tx)?;
        tx.log_revisions()?;
        transaction.commit().map_err(Error::from)?;
        Ok(result)
    }
}

/// The database, for reading.
pub struct Db<'a>(pub(crate) &'a Connection);

/// The database, inside a write transaction.
pub struct Tx<'a> {
    db: Db<'a>,
    /// A record that is removed and made again is here under both its keys.
    pub(crate) touched: RefCell<BTreeSet<(Id, Option<Key>)>>,
    /// Set during [`Self::in_bulk`].
    pub(crate) put_off: RefCell<Option<Vec<crate::bulk::Rewording>>>,
}

impl<'a> Deref for Tx<'a> {
    type Target = Db<'a>;

    fn deref(&self) -> &Db<'a> {
        &self.db
    }
}

impl Db<'_> {
    /// A number that differs whenever another connection has committed since it was last read.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self.value("PRAGMA data_version", [])?.unwrap_or_default())
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    /// The first column of the first row, unless there is no row or it is null.
    pub(crate) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.row(sql, params, |row| row.get(0))?.flatten())
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.value(sql, params)?.map(|Json(value)| value))
    }

    pub(crate) fn jsons<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.rows(sql, params, |row| row.get(0).map(|Json(value)| value))
    }

    pub(crate) fn count(&self, sql: &str, params: impl Params) -> Result<u32> {
        Ok(self.value(sql, params)?.unwrap_or_default())
    }
}

impl Tx<'_> {
    pub(crate) fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }
}

/// A value kept in a column as JSON text.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        serde_json::to_string(&self.0)
            .map(Into::into)
            .map_err(|e| rusqlite::Error::ToSqlConversionFailure(e.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
