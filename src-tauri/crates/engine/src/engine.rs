use std::{fs::DirBuilder, ops::Deref, path::Path, sync::Arc};

use clawtray_model::{Date, Id, Timestamp, listing::Viewer};
use clawtray_store::{Db, Store};
use jiff::tz::TimeZone;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use crate::{
    Event, Options, Result, Settings,
    account::Tokens,
    read::{Lists, Watchlist},
    runner::Signals,
    status::Activity,
};

const EVENT_BACKLOG: usize = 1_024;

/// A handle to one data folder. Clones share everything; other processes may use the folder too.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

pub struct Shared {
    pub(crate) options: Options,
    pub(crate) store: Store,
    pub(crate) tokens: Tokens,
    pub(crate) lists: Mutex<Option<Lists>>,
    pub(crate) watchlist: Mutex<Option<Watchlist>>,
    pub(crate) activity: Mutex<Activity>,
    pub(crate) signals: Signals,
    events: broadcast::Sender<Event>,
}

impl Deref for Engine {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Engine {
    pub fn open(options: Options) -> Result<Self> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&options.data_dir)?;
        Ok(Self(Arc::new(Shared {
            store: Store::open(&options.data_dir.join("clawtray.db"))?,
            options,
            tokens: Tokens::default(),
            lists: Mutex::default(),
            watchlist: Mutex::default(),
            activity: Mutex::default(),
            signals: Signals::default(),
            events: broadcast::Sender::new(EVENT_BACKLOG),
        })))
    }

    pub fn data_dir(&self) -> &Path {
        &self.options.data_dir
    }

    /// While this holds, nothing under the data folder may store readable task text.
    pub fn is_encrypted(&self) -> bool {
        self.data_dir().join("keys.json").exists()
    }

    /// [`Event::Sync`] comes from any use of this engine. The other events need [`Engine::run`].
    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    /// The records whose visible form is not their base with the queue applied. Always none.
    pub fn inconsistent_records(&self) -> Result<Vec<Id>> {
        self.read(|db| Ok(db.inconsistent_records()?))
    }

    pub fn today(&self) -> Date {
        self.options.time_zone.clone().unwrap_or_else(TimeZone::system).to_datetime(self.now()).date()
    }

    /// In whole milliseconds, as the server and JavaScript have it.
    pub(crate) fn now(&self) -> Timestamp {
        let now = (self.options.clock)();
        Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
    }

    pub(crate) fn new_id(&self) -> Id {
        (self.options.random)()
    }

    pub(crate) fn viewer(&self, db: &Db) -> Result<Viewer> {
        Ok(Viewer { name: db.document::<Settings>()?.my_name, today: self.today() })
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.store.read(read)
    }

    pub(crate) fn emit(&self, event: impl Into<Event>) {
        // Having no subscriber is not an error: the command line has none.
        _ = self.events.send(event.into());
    }
}
