use std::{cell::Cell, ops::Deref, path::Path, sync::Arc};

use clawtray_model::{Date, Id, Timestamp, listing::Viewer};
use clawtray_store::{Db, Store, Upkeep};
use jiff::tz::TimeZone;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use crate::{
    Error, Event, Options, Result, Settings,
    account::Tokens,
    read::{Lists, Watchlist},
    runner::Signals,
    status::Activity,
    vault::Keeper,
};

const EVENT_BACKLOG: usize = 1_024;

/// A handle to one data folder. Clones share everything; other processes may use the folder too.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

pub struct Shared {
    pub(crate) options: Options,
    pub(crate) store: Store,
    pub(crate) keeper: Arc<Keeper>,
    /// What to tell the user, if this process has rebuilt the database.
    rebuilt: Mutex<Option<String>>,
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

/// Also says whether the thread was in no other use of the store, whose locks a rebuild would wait for.
fn outermost<T>(run: impl FnOnce() -> T) -> (T, bool) {
    thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });
    let was_inside = IS_INSIDE.replace(true);
    let outcome = run();
    IS_INSIDE.set(was_inside);
    (outcome, !was_inside)
}

impl Engine {
    /// Rebuilds a database that is missing or damaged. One that is locked opens all the same, and
    /// every use fails until it is unlocked: see [`Self::encryption`].
    pub fn open(options: Options) -> Result<Self> {
        let keeper = Arc::new(Keeper::new(&options));
        let engine = Self(Arc::new(Shared {
            store: Store::new(&options.data_dir, keeper.clone())?,
            keeper,
            rebuilt: Mutex::default(),
            options,
            tokens: Tokens::default(),
            lists: Mutex::default(),
            watchlist: Mutex::default(),
            activity: Mutex::default(),
            signals: Signals::default(),
            events: broadcast::Sender::new(EVENT_BACKLOG),
        }));
        match engine.make_ready() {
            Err(error) if !error.is_locked() => Err(error),
            _ => Ok(engine),
        }
    }

    /// Opens the database, and finishes whatever a crash or a lock has kept from being done.
    pub(crate) fn make_ready(&self) -> Result<()> {
        match self.store.read(|_| Ok::<_, Error>(())) {
            Err(error) if error.calls_for_rebuild() => self.repair()?,
            outcome => outcome?,
        }
        // The store works half converted too, so a full disk need not keep the user out.
        if self.is_switching()
            && let Err(error) = self.keep_up(|upkeep| self.finish_switch(upkeep))
        {
            tracing::error!("the switch of encryption is unfinished: {}", error.for_log());
        }
        Ok(())
    }

    /// What came back, if this process has rebuilt the database since it was last asked.
    pub fn take_rebuilt(&self) -> Option<String> {
        self.rebuilt.lock().take()
    }

    fn repair(&self) -> Result<()> {
        if let Some(report) = outermost(|| self.rebuild()).0? {
            *self.rebuilt.lock() = Some(report);
        }
        self.signals.changed.notify_one();
        Ok(())
    }

    /// Runs any use of the store. If that finds it damaged, it is rebuilt for the next.
    pub(crate) fn with_store<T>(&self, run: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        match outermost(|| run(&self.store)) {
            (Err(error), true) if error.calls_for_rebuild() => {
                self.repair()?;
                Err(Error::Refused(format!("{error} It has been repaired. Try again.")))
            }
            (outcome, _) => outcome,
        }
    }

    pub(crate) fn keep_up<T>(&self, run: impl FnOnce(&Upkeep) -> Result<T>) -> Result<T> {
        self.with_store(|store| run(&store.upkeep()?)).inspect(|_| self.signals.changed.notify_one())
    }

    pub fn data_dir(&self) -> &Path {
        &self.options.data_dir
    }

    /// [`Event::Sync`] comes from any use of this engine. The other events need [`Engine::run`].
    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    /// The records whose visible form is not their base with the queue applied. Tests check that there are none.
    pub fn inconsistent_records(&self) -> Result<Vec<Id>> {
        self.read(|db| Ok(db.inconsistent_records()?))
    }

    pub fn today(&self) -> Date {
        self.zone().to_datetime(self.now()).date()
    }

    pub(crate) fn zone(&self) -> TimeZone {
        self.options.time_zone.clone().unwrap_or_else(TimeZone::system)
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
        self.with_store(|store| store.read(read))
    }

    /// As [`Self::read`], for a long read that others should not have to wait behind.
    pub(crate) fn read_aside<T>(&self, read: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.with_store(|store| store.read_aside(read))
    }

    pub(crate) fn emit(&self, event: impl Into<Event>) {
        // Having no subscriber is not an error: the command line has none.
        _ = self.events.send(event.into());
    }
}
