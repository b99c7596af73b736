//! What the window keeps in IndexedDB and localStorage: a copy of the store, to recover from.
//!
//! The window asks for one bounded batch after another, and stores each with the cursor that came
//! with it. It looks inside no record, so with encryption on they reach it sealed.

use std::path::PathBuf;

use clawtray_model::{
    Change, Fields, Id, Record, TaskObject,
    fields::{json, one, read},
    task_object::object,
};
use clawtray_store::{Db, Revision, files::private_folder};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    Engine, Error, QueueItem, Result, ViewState, account::Account, recovery::Identity, sync::SyncState,
    vault::Sealer,
};

/// The folder of the browser storage that holds all this.
pub(crate) const WINDOW_STORAGE: &str = "webview";
const STATE_VERSION: u32 = 3;
const STATE_KEY: &str = "dashboard_state";
const BATCH_RECORDS: u32 = 200;
const BATCH_REPLIES: usize = 20;
/// localStorage holds 5 MiB, counts up to two bytes for each of these, and keeps the state twice.
const SAVED_STATE_BYTES: usize = 256 << 10;
const SAVED_CHANGES: u32 = 200;

/// How far a mirror has come.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct MirrorCursor {
    /// The store that it copies. A mirror of another is salvaged before it is written over.
    pub store: Id,
    /// The key that it is sealed under. A mirror under another is erased.
    pub key: Option<Id>,
    revision: Revision,
    /// The last task of a pass over all of them, while that lasts.
    filled: Option<Id>,
    /// The newest cached reply that it has.
    reply: i64,
}

#[derive(Debug, Serialize, TS)]
pub struct MirrorBatch {
    pub cursor: MirrorCursor,
    pub more: bool,
    /// [`MirrorWrites`] as JSON text, which the window passes to its worker unread.
    pub writes: String,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct MirrorWrites {
    /// Each lists, in `queued`, the items of `syncQueue` that stand or fall with it.
    tasks: Vec<Fields>,
    queue: Vec<Fields>,
    gone: Vec<Id>,
    /// Tasks with ids after the first and up to the second are gone too, unless they are in `tasks`.
    swept: Option<(Id, Id)>,
    replies: Vec<Fields>,
    /// The replies to keep, if that has changed.
    urls: Option<Vec<String>>,
}

/// Where the window keeps a record.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
pub enum MirrorShelf {
    #[serde(rename = "tasks")]
    Tasks,
    #[serde(rename = "syncQueue")]
    Queue,
    #[serde(rename = "apiCache")]
    Replies,
    #[serde(rename = "localStorage")]
    Local,
}

impl MirrorShelf {
    /// Its name, its key path, its indexes, and the fields that stay readable.
    fn layout(self) -> (&'static str, &'static str, &'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Tasks => ("tasks", "id", &["category", "completed", "updatedAt"], &["queued"]),
            Self::Queue => ("syncQueue", "id", &["timestamp", "operation"], &[]),
            Self::Replies => ("apiCache", "url", &["timestamp"], &[]),
            Self::Local => ("localStorage", "store", &[], &["version", "theme", "key"]),
        }
    }

    fn place_of(self, record: &Fields) -> String {
        let (name, key, ..) = self.layout();
        format!("{name}/{}", record.get(key).unwrap_or(&Value::Null))
    }
}

/// `record` as it is stored: with encryption on, sealed to its key and with blank index values.
fn conceal(sealer: Option<&Sealer>, shelf: MirrorShelf, record: Fields) -> Fields {
    let (Some(sealer), (_, key, indexes, readable)) = (sealer, shelf.layout()) else { return record };
    let kept =
        readable.iter().chain([&key]).filter_map(|name| Some(((*name).into(), record.get(*name)?.clone())));
    let mut outside: Fields = indexes.iter().map(|name| ((*name).into(), json(""))).chain(kept).collect();
    outside.insert("sealed".into(), json(sealer.seal(&shelf.place_of(&record), &record.into())));
    outside
}

/// `None` if it is sealed and does not open.
pub(crate) fn reveal(sealer: Option<&Sealer>, shelf: MirrorShelf, record: Fields) -> Option<Fields> {
    let Some(sealed) = read::<String>(&record, "sealed") else { return Some(record) };
    Some(object(Some(sealer?.open(&shelf.place_of(&record), &sealed)?)))
}

fn fields(value: impl Serialize) -> Fields {
    object(Some(json(value)))
}

/// The web dashboard's queue item, with what it takes to queue the change again.
fn queue_record(change: &Change, name: &str) -> Fields {
    let mut item = fields(QueueItem::new(change, name));
    item.extend(fields(serde_json::json!({"change": change, "seq": change.seq, "name": name})));
    item
}

impl MirrorWrites {
    /// Adds a record's unsent changes, and gives their ids.
    fn add_changes(&mut self, db: &Db, record: &Record) -> Result<Vec<String>> {
        let changes = db.changes_of(record.id())?;
        self.queue.extend(changes.iter().map(|change| queue_record(change, record.name())));
        Ok(changes.into_iter().map(|change| change.id).collect())
    }

    fn add_task(&mut self, db: &Db, id: Id) -> Result<()> {
        let Some(task) = db.task(id)? else {
            self.gone.push(id);
            return Ok(());
        };
        let queued = self.add_changes(db, &task.clone().into())?;
        let mut record = fields(TaskObject::from(task));
        // With nothing queued, the task as shown is the server's copy.
        if !queued.is_empty() {
            record.extend(one("base", db.base(id)?));
        }
        record.extend(one("queued", queued));
        self.tasks.push(record);
        Ok(())
    }

    /// Projects and saved views are few, and go with the state.
    fn add_state(&mut self, db: &Db, mut state: Fields) -> Result<()> {
        let (mut queued, mut base) = (Vec::new(), Vec::new());
        for record in
            db.projects()?.into_iter().map(Record::Project).chain(db.views()?.into_iter().map(Record::View))
        {
            queued.extend(self.add_changes(db, &record)?);
            base.extend(db.base(record.id())?);
        }
        state.extend(one("base", base));
        self.tasks.push(fields(serde_json::json!({"id": STATE_KEY, "state": state, "queued": queued})));
        Ok(())
    }

    /// Says whether there are more.
    fn add_replies(&mut self, db: &Db, cursor: &mut MirrorCursor) -> Result<bool> {
        let urls = db.cached_urls()?;
        let newest = urls.last().map_or(0, |(number, _)| *number);
        if newest == cursor.reply {
            return Ok(false);
        }
        let after = if newest < cursor.reply { 0 } else { cursor.reply.max(0) };
        cursor.reply = after;
        for (number, url) in urls.iter().filter(|(number, _)| *number > after).take(BATCH_REPLIES) {
            let reply = db.cached(url)?.map(|reply| {
                fields(serde_json::json!({"url": url, "data": reply.body, "timestamp": reply.fetched_ms}))
            });
            self.replies.extend(reply);
            cursor.reply = *number;
        }
        self.urls = Some(urls.into_iter().map(|(_, url)| url).collect());
        Ok(cursor.reply < newest)
    }
}

/// The part of the State Schema that is small whatever the store holds, and the server it belongs to.
fn small_state(db: &Db) -> Result<Fields> {
    let mut state = fields(db.document::<ViewState>()?);
    state.extend(fields(serde_json::json!({
        "version": STATE_VERSION,
        "lastSyncTime": db.document::<SyncState>()?.last_sync,
        "account": db.document::<Account>()?,
    })));
    Ok(state)
}

fn start(db: &Db, sealer: Option<&Sealer>) -> Result<MirrorCursor> {
    let (Identity(store), key) = (db.document()?, sealer.map(|sealer| sealer.id));
    Ok(MirrorCursor { store, key, revision: db.revision()?, filled: Some(Id::nil()), reply: -1 })
}

impl Engine {
    /// Where the app's own windows are to keep their storage. The browser would let others read it.
    pub fn window_storage(&self) -> PathBuf {
        let folder = self.data_dir().join(WINDOW_STORAGE);
        if let Err(error) = private_folder(&folder) {
            tracing::warn!("the window may be unable to store anything: {error}");
        }
        folder
    }

    /// The cursor of a mirror that has nothing yet.
    pub fn mirror_start(&self) -> Result<MirrorCursor> {
        let sealer = self.sealer()?;
        self.read(|db| start(db, sealer.as_ref()))
    }

    /// The next batch, or `None` if the cursor is of another store or key. What has just changed goes
    /// ahead of a long first fill.
    pub fn mirror(&self, mut cursor: MirrorCursor) -> Result<Option<MirrorBatch>> {
        let (sealer, mut writes) = (self.sealer()?, MirrorWrites::default());
        let outcome = self.read_aside(|db| {
            let fresh = start(db, sealer.as_ref())?;
            if (cursor.store, cursor.key) != (fresh.store, fresh.key) {
                return Ok(None);
            }
            let last = fresh.revision.min(cursor.revision.saturating_add(BATCH_RECORDS.into()));
            let mut ids = Vec::new();
            match db.touched_between(cursor.revision, last)? {
                Some(touched) => {
                    (cursor.revision, ids) = (last, touched.iter().map(|touched| touched.id).collect())
                }
                None => cursor = fresh.clone(),
            }
            let is_first = cursor.filled == fresh.filled;
            if let Some(after) = cursor.filled.filter(|_| ids.is_empty()) {
                ids = db.task_ids_after(after, BATCH_RECORDS)?;
                cursor.filled = ids.get(BATCH_RECORDS as usize - 1).copied();
                writes.swept = Some((after, cursor.filled.unwrap_or(Id::max())));
            }
            ids.into_iter().try_for_each(|id| writes.add_task(db, id))?;
            let more = cursor.revision < fresh.revision
                || cursor.filled.is_some()
                || writes.add_replies(db, &mut cursor)?;
            Ok(Some((more, is_first || !more)))
        })?;
        let Some((more, with_state)) = outcome else { return Ok(None) };
        if with_state {
            let overview = self.overview()?;
            self.read_aside(|db| {
                let mut state = small_state(db)?;
                state.extend(one("categories", Vec::from_iter(overview.counts.categories.keys())));
                state.extend(one("savedViews", &overview.views));
                writes.add_state(db, state)
            })?;
        }
        let shelves = [
            (MirrorShelf::Tasks, &mut writes.tasks),
            (MirrorShelf::Queue, &mut writes.queue),
            (MirrorShelf::Replies, &mut writes.replies),
        ];
        for (shelf, records) in shelves {
            *records = records.drain(..).map(|record| conceal(sealer.as_ref(), shelf, record)).collect();
        }
        Ok(Some(MirrorBatch { cursor, more, writes: json(writes).to_string() }))
    }

    /// What goes in localStorage: preferences, and the newest unsent changes that fit.
    pub fn saved_state(&self) -> Result<String> {
        let sealer = self.sealer()?;
        self.read_aside(|db| {
            let (mut state, MirrorCursor { store, key, .. }) =
                (small_state(db)?, start(db, sealer.as_ref())?);
            if json(&state).to_string().len() > SAVED_STATE_BYTES {
                state.remove("search");
            }
            let (mut queue, mut room) = (Vec::new(), SAVED_STATE_BYTES);
            for change in db.newest_changes(SAVED_CHANGES)? {
                let item = queue_record(&change, &db.name_of(change.subject)?);
                if let Some(left) = room.checked_sub(json(&item).to_string().len()) {
                    room = left;
                    queue.push(item);
                }
            }
            queue.reverse();
            state.extend(fields(serde_json::json!({"store": store, "key": key, "syncQueue": queue})));
            Ok(json(conceal(sealer.as_ref(), MirrorShelf::Local, state)).to_string())
        })
    }

    /// `record` as the window is to store it: sealed, if encryption is on.
    pub fn conceal(&self, shelf: MirrorShelf, record: Fields) -> Result<Fields> {
        Ok(conceal(self.sealer()?.as_ref(), shelf, record))
    }

    pub fn reveal(&self, shelf: MirrorShelf, records: Vec<Fields>) -> Result<Vec<Fields>> {
        let sealer = self.sealer()?;
        let revealed = records.into_iter().map(|record| reveal(sealer.as_ref(), shelf, record));
        revealed.collect::<Option<_>>().ok_or_else(|| {
            Error::Refused("The record was altered, moved, or sealed under another key.".into())
        })
    }
}
