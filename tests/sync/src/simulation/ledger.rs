//! The oracle. It knows what people wrote and what crossed the wire, and nothing of how the engine works.
//!
//! Every value that anyone writes is a word found nowhere else, such as `~41`, so it can be followed
//! wherever it goes.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use clawtray_engine::model::Id;
use serde_json::Value;
use tokio::time::Instant;

/// How old a device's last read of a task may be when it sends a write, as documented.
const READ_STAYS_FRESH: Duration = Duration::from_secs(3);

/// A value, and the task that it is in. Names of projects and views go under the nil id.
pub type Mark = (Id, u32);

pub fn word(value: u32) -> String {
    format!("~{value}")
}

pub fn marks_in(subject: Id, value: &Value) -> Vec<Mark> {
    match value {
        Value::String(text) => {
            let numbers = text.split_whitespace().filter_map(|word| word.strip_prefix('~')?.parse().ok());
            numbers.map(|number| (subject, number)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| marks_in(subject, item)).collect(),
        Value::Object(map) => map.values().flat_map(|item| marks_in(subject, item)).collect(),
        _ => Vec::new(),
    }
}

/// Events are ordered by `serial`, since several can share a millisecond.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub serial: u64,
    pub time: Instant,
}

#[derive(Debug, Clone, Copy)]
pub enum Writer {
    Agent,
    Restore,
    /// A request is late if it runs after its device has stopped waiting for it.
    Device {
        device: usize,
        sent: Moment,
        is_late: bool,
    },
}

struct Version {
    serial: u64,
    writer: Writer,
    marks: Vec<Mark>,
}

/// A reply that a device read to its end, and that told it how these tasks stood.
pub struct Read {
    pub device: usize,
    pub tasks: Vec<Id>,
    /// It left out tasks that had not changed lately.
    pub is_incremental: bool,
    pub made: u64,
    pub received: Moment,
    /// The device crashed before it need have stored the reply, or could not check the server's health after it.
    pub may_be_lost: bool,
}

/// The documented ways for a value to go without a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    /// It was written between a device's last read of the task and the arrival of that device's write.
    Race,
    /// A late request or a restore removed it, and the task changed again before the device could look.
    CoveredUp,
    /// A restore removed it, and it was not a device's own value in a live task.
    Restored,
}

#[derive(Default)]
pub struct Ledger {
    serial: u64,
    values: u32,
    /// The device that wrote each value, or `None` for the agent.
    authors: BTreeMap<Mark, Option<usize>>,
    /// Someone was looking at these when they replaced them.
    superseded: BTreeSet<Mark>,
    ever_deleted: BTreeSet<Id>,
    versions: BTreeMap<Id, Vec<Version>>,
    pub reads: Vec<Read>,
}

impl Ledger {
    pub fn now(&mut self) -> Moment {
        self.serial += 1;
        Moment { serial: self.serial, time: Instant::now() }
    }

    pub fn new_word(&mut self) -> String {
        self.values += 1;
        word(self.values)
    }

    /// Notes the values of an acknowledged edit. Any that it only carried along keep their authors.
    pub fn wrote(&mut self, author: Option<usize>, marks: Vec<Mark>) {
        marks.into_iter().for_each(|mark| _ = self.authors.entry(mark).or_insert(author));
    }

    /// Notes that the device may have kept nothing of those of its reads that `is_lost` picks.
    pub fn lose_reads(&mut self, device: usize, is_lost: impl Fn(&Read) -> bool) {
        self.reads
            .iter_mut()
            .filter(|read| read.device == device)
            .for_each(|read| read.may_be_lost |= is_lost(read));
    }

    pub fn supersede(&mut self, marks: impl IntoIterator<Item = Mark>) {
        self.superseded.extend(marks);
    }

    pub fn deleted(&mut self, task: Id) {
        self.ever_deleted.insert(task);
    }

    /// Notes how a task stands on the server after a write. Null if it is gone.
    pub fn stored(&mut self, task: Id, writer: Writer, row: &Value) {
        let version = Version { serial: self.now().serial, writer, marks: marks_in(task, row) };
        self.versions.entry(task).or_default().push(version);
    }

    pub fn written(&self) -> usize {
        self.authors.len()
    }

    /// Accounts for every value that is neither superseded nor among those `kept`, or panics.
    pub fn audit(&self, kept: &BTreeSet<Mark>) -> Vec<Excuse> {
        let missing =
            self.authors.keys().filter(|mark| !kept.contains(mark) && !self.superseded.contains(mark));
        missing
            .map(|mark| {
                self.excuse(mark).unwrap_or_else(|| {
                    let author = self.authors[mark].map_or("the agent".into(), |n| format!("device {n}"));
                    panic!("{}, which {author} wrote in {}, is lost", word(mark.1), mark.0)
                })
            })
            .collect()
    }

    fn excuse(&self, mark: &Mark) -> Option<Excuse> {
        let versions = self.versions.get(&mark.0)?;
        self.excuse_removal(mark, versions, versions.len())
    }

    /// For the last time that the value went, of those before `versions[end]`.
    fn excuse_removal(&self, mark: &Mark, versions: &[Version], end: usize) -> Option<Excuse> {
        let last = versions[..end].iter().rposition(|version| version.marks.contains(mark))?;
        let first =
            versions[..last].iter().rposition(|version| !version.marks.contains(mark)).map_or(0, |n| n + 1);
        let landed = &versions[first];
        // What only a late request brought back had gone already, and goes again when that is put right.
        if let Writer::Device { is_late: true, .. } = landed.writer
            && let Some(excuse) = self.excuse_removal(mark, versions, first)
        {
            return Some(excuse);
        }
        let (removal, next) = (versions.get(last + 1)?, versions.get(last + 2));
        let reads = |device| {
            self.reads.iter().filter(move |read| read.device == device && read.tasks.contains(&mark.0))
        };
        let covered_up = |device, counts: fn(&Read) -> bool| {
            let unseen = removal.serial..next?.serial;
            let looked =
                reads(device).any(|read| counts(read) && !read.may_be_lost && unseen.contains(&read.made));
            (!looked).then_some(Excuse::CoveredUp)
        };
        match removal.writer {
            Writer::Agent => None,
            Writer::Restore => match self.authors[mark].filter(|_| !self.ever_deleted.contains(&mark.0)) {
                Some(author) => {
                    // Another device may have put it back, and its author never have known.
                    let knew = reads(author).any(|read| (landed.serial..removal.serial).contains(&read.made));
                    let keeper = match landed.writer {
                        Writer::Device { device, .. } if !knew => device,
                        _ => author,
                    };
                    covered_up(keeper, |read| !read.is_incremental)
                }
                None => Some(Excuse::Restored),
            },
            Writer::Device { device, sent, is_late } => {
                let is_before_sending = |read: &Read| read.received.serial < sent.serial;
                let had_looked = reads(device).any(|read| {
                    is_before_sending(read) && sent.time - read.received.time <= READ_STAYS_FRESH
                });
                let had_seen = reads(device).filter(|read| read.made > landed.serial).any(|read| {
                    is_before_sending(read)
                        || (is_late && !read.may_be_lost && read.received.serial < removal.serial)
                });
                let is_own =
                    matches!(landed.writer, Writer::Device { device: writer, .. } if writer == device);
                if had_looked && !had_seen && !is_own {
                    return Some(Excuse::Race);
                }
                covered_up(device, |_| true).filter(|_| is_late)
            }
        }
    }
}
