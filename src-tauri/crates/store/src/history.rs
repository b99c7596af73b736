//! The undo and redo stacks. A step is one edit by the user, with an entry for each thing it did.

use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Db, Result, Tx, db::Json};

const KEPT_STEPS: i64 = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Tx<'_> {
    /// Puts a step on the undo stack, and empties the redo stack.
    pub fn push_step(&self, entries: &[impl Serialize]) -> Result<()> {
        let step = self.next_step(Direction::Undo)?.unwrap_or_default() + 1;
        self.run("DELETE FROM history WHERE step >= ?", [step])?;
        self.run("DELETE FROM history WHERE step <= ?", [step - KEPT_STEPS])?;
        for (n, entry) in (0_i64..).zip(entries) {
            self.run("INSERT INTO history VALUES (?, ?, 0, ?)", params![step, n, Json(entry)])?;
        }
        Ok(())
    }

    /// Moves the top step of one stack to the other, and gives its entries in the order they were made.
    pub fn take_step<T: DeserializeOwned>(&self, direction: Direction) -> Result<Vec<T>> {
        let step = self.next_step(direction)?;
        self.run(
            "UPDATE history SET undone = ? WHERE step = ?",
            params![direction == Direction::Undo, step],
        )?;
        self.jsons("SELECT body FROM history WHERE step = ? ORDER BY n", [step])
    }
}

impl Db<'_> {
    /// The number of the step that undo or redo would take.
    pub fn next_step(&self, direction: Direction) -> Result<Option<i64>> {
        let done = self.value("SELECT step FROM history WHERE NOT undone ORDER BY step DESC LIMIT 1", [])?;
        match direction {
            Direction::Undo => Ok(done),
            Direction::Redo => {
                self.value("SELECT min(step) FROM history WHERE step > ?", [done.unwrap_or(0)])
            }
        }
    }
}
