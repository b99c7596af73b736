//! Changes that the server has not confirmed.

use clawtray_model::{Change, ChangeState, Id};
use rusqlite::{Row, params};

use crate::{Db, Result, Tx, db::Json};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct QueueCounts {
    /// Those that have neither failed nor met a conflict.
    pub pending: u32,
    pub failed: u32,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Backlog {
    pub changes: u32,
    pub has_failed: bool,
    pub has_conflict: bool,
}

fn state_name(state: &ChangeState) -> &'static str {
    match state {
        ChangeState::Waiting => "waiting",
        ChangeState::Sending => "sending",
        ChangeState::BackingOff { .. } => "backing_off",
        ChangeState::Failed { .. } => "failed",
        ChangeState::Conflict => "conflict",
    }
}

pub(crate) fn change(row: &Row) -> rusqlite::Result<Change> {
    Ok(Change { seq: row.get(0)?, ..row.get::<_, Json<Change>>(1)?.0 })
}

impl Db<'_> {
    pub fn change(&self, seq: i64) -> Result<Option<Change>> {
        self.row("SELECT seq, body FROM queue WHERE seq = ?", [seq], change)
    }

    /// Up to `limit` changes entered after `seq`, in order.
    pub fn changes_after(&self, seq: i64, limit: u32) -> Result<Vec<Change>> {
        self.rows(
            "SELECT seq, body FROM queue WHERE seq > ? ORDER BY seq LIMIT ?",
            params![seq, limit],
            change,
        )
    }

    /// The last `limit` changes, newest first.
    pub fn newest_changes(&self, limit: u32) -> Result<Vec<Change>> {
        self.rows("SELECT seq, body FROM queue ORDER BY seq DESC LIMIT ?", [limit], change)
    }

    /// One record's changes, in the order they apply. A create comes first even if it was queued last,
    /// as it is for a task that vanished from the server.
    pub fn changes_of(&self, subject: Id) -> Result<Vec<Change>> {
        self.rows(
            "SELECT seq, body FROM queue WHERE subject = ? ORDER BY creates DESC, seq",
            [subject],
            change,
        )
    }

    /// The change that will bring `subject` to the server, if it is not there yet.
    pub fn create_of(&self, subject: Id) -> Result<Option<Change>> {
        self.row("SELECT seq, body FROM queue WHERE subject = ? AND creates", [subject], change)
    }

    /// What `subject`'s changes are waiting for, without reading them.
    pub fn backlog_of(&self, subject: Id) -> Result<Backlog> {
        let sql = "SELECT count(*), total(state = 'failed') > 0, total(state = 'conflict') > 0
                   FROM queue WHERE subject = ?";
        let read = |row: &Row| {
            Ok(Backlog { changes: row.get(0)?, has_failed: row.get(1)?, has_conflict: row.get(2)? })
        };
        Ok(self.row(sql, [subject], read)?.unwrap_or_default())
    }

    /// The changes that are marked as being sent.
    pub fn sending(&self) -> Result<Vec<Change>> {
        self.in_state("sending")
    }

    pub fn backing_off(&self) -> Result<Vec<Change>> {
        self.in_state("backing_off")
    }

    pub fn failed(&self) -> Result<Vec<Change>> {
        self.in_state("failed")
    }

    fn in_state(&self, state: &str) -> Result<Vec<Change>> {
        self.rows(
            "SELECT seq, body FROM queue WHERE state != 'waiting' AND state = ? ORDER BY seq",
            [state],
            change,
        )
    }

    /// Whether the create of any task, view or project still needs `project`.
    pub fn is_needed(&self, project: Id) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM queue WHERE creates AND subject != ? AND instr(body, ?))";
        Ok(self.count(sql, params![project, format!("\"{project}\"")])? > 0)
    }

    /// The `seq` of the last change ever queued.
    pub fn last_seq(&self) -> Result<i64> {
        Ok(self.value("SELECT seq FROM sqlite_sequence WHERE name = 'queue'", [])?.unwrap_or_default())
    }

    /// Up to two changes whose `id` starts this way. This reads the whole queue.
    pub fn changes_named(&self, id_prefix: &str) -> Result<Vec<Change>> {
        self.rows(
            "SELECT seq, body FROM queue WHERE instr(body ->> 'id', ?) = 1 LIMIT 2",
            [id_prefix],
            change,
        )
    }

    pub fn queue_length(&self) -> Result<u32> {
        self.count("SELECT n FROM counters WHERE name = 'queue'", [])
    }

    pub fn queue_counts(&self) -> Result<QueueCounts> {
        let in_state =
            |state| self.count("SELECT count(*) FROM queue WHERE state != 'waiting' AND state = ?", [state]);
        let total = self.queue_length()?;
        let failed = in_state("failed")?;
        Ok(QueueCounts { pending: total - failed - in_state("conflict")?, failed })
    }
}

impl Tx<'_> {
    /// Appends `change`, and sets its `seq`.
    pub fn enqueue(&self, change: &mut Change) -> Result<()> {
        let sql = "INSERT INTO queue (subject, creates, state, body) VALUES (?, ?, ?, ?)";
        self.run(
            sql,
            params![change.subject, change.is_create(), state_name(&change.state), Json(&*change)],
        )?;
        change.seq = self.0.last_insert_rowid();
        if change.is_create() {
            return self.rebuild(change.subject);
        }
        // Applying just this one keeps an edit's cost apart from how many are waiting.
        let stored = self.stored(change.subject)?;
        let edited = change.apply(stored.visible().cloned());
        self.store(change.subject, &stored, stored.base.as_ref(), edited.as_ref())
    }

    pub fn save_change(&self, change: &Change) -> Result<()> {
        let sql = "UPDATE queue SET creates = ?, state = ?, body = ? WHERE seq = ?";
        self.run(sql, params![change.is_create(), state_name(&change.state), Json(change), change.seq])?;
        self.rebuild(change.subject)
    }

    /// Removes changes to one record.
    pub fn dequeue(&self, changes: &[Change]) -> Result<()> {
        for change in changes {
            self.run("DELETE FROM queue WHERE seq = ?", [change.seq])?;
        }
        changes.first().map_or(Ok(()), |change| self.rebuild(change.subject))
    }
}
