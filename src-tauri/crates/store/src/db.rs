//! Connections and transactions.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    ops::Deref,
    path::{Path, PathBuf},
};

use clawtray_model::{Id, listing::Key};
use parking_lot::{Mutex, MutexGuard};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql, TransactionBehavior,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result, open::connect};

pub struct Store {
    path: PathBuf,
    writer: Mutex<Connection>,
    /// Separate, so that reading never waits for a pull or an import. Opened on first use.
    reader: Mutex<Option<Connection>>,
    aside: Mutex<Option<Connection>>,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            writer: Mutex::new(connect(path)?),
            reader: Mutex::new(None),
            aside: Mutex::new(None),
            path: path.to_owned(),
        })
    }

    /// Runs `read` on one consistent snapshot.
    pub fn read<T, E: From<Error>>(&self, read: impl FnOnce(&Db) -> Result<T, E>) -> Result<T, E> {
        self.read_on(&self.reader, read)
    }

    /// As [`Self::read`], for a long read that others should not have to wait behind.
    pub fn read_aside<T, E: From<Error>>(&self, read: impl FnOnce(&Db) -> Result<T, E>) -> Result<T, E> {
        self.read_on(&self.aside, read)
    }

    fn read_on<T, E: From<Error>>(
        &self,
        reader: &Mutex<Option<Connection>>,
        read: impl FnOnce(&Db) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut reader = reader.lock();
        let connection = match &mut *reader {
            Some(connection) => connection,
            empty => empty.insert(connect(&self.path)?),
        };
        let snapshot = connection.transaction().map_err(Error::from)?;
        read(&Db(&snapshot))
    }

    /// Runs `write` in one transaction, which is on disk when this returns. On an error nothing is kept.
    pub fn write<T, E: From<Error>>(&self, write: impl FnOnce(&Tx) -> Result<T, E>) -> Result<T, E> {
        let mut connection = self.writer.lock();
        let transaction =
            connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(Error::from)?;
        let tx = Tx { db: Db(&transaction), touched: RefCell::default(), put_off: RefCell::default() };
        let result = write(&tx)?;
        tx.log_revisions()?;
        transaction.commit().map_err(Error::from)?;
        // A pull writes batch after batch. An edit that is waiting goes in between.
        MutexGuard::unlock_fair(connection);
        Ok(result)
    }
}

/// The database, for reading.
pub struct Db<'a>(pub(crate) &'a Connection);

/// The database, inside a write transaction.
pub struct Tx<'a> {
    db: Db<'a>,
    pub(crate) touched: RefCell<BTreeMap<Id, Option<Key>>>,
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
