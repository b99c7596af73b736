//! The task list, read as it arrives.

use std::{sync::mpsc, thread};

use bytes::Bytes;
use clawtray_model::{Id, Kind, Record, Timestamp};
use http::Method;

use crate::{
    DateLine, Failure, Outage, Pulse, Remote,
    client::{PATIENCE, Reply},
    decode,
    read::TOMBSTONES,
    rows::Rows,
};

/// Batches start small, so that the first tasks show at once, and grow, since each costs a commit.
/// An edit waits for at most one.
const BATCH: (u64, u64) = (500, 4_000);
const BATCH_BYTES: usize = 8 << 20;
/// A list that runs this far past the server's own count of its tasks is not going to end.
const SURPLUS_ROWS: u64 = 10_000;

pub struct TaskList<'a> {
    remote: &'a Remote,
    reply: Option<(Reply, Rows)>,
    /// The old server lists one project at a time. These are still to come.
    projects: Vec<Id>,
    rows: u64,
    /// What went wrong, held back until the good rows before it have been handed over.
    fault: Option<Outage>,
    /// Taken after the server began to answer.
    pub pulse: Pulse,
    /// False on the old server, which lists every task whatever it is asked.
    pub can_be_incremental: bool,
}

/// Rows of the list, not yet read.
pub struct Batch {
    rows: Vec<Vec<u8>>,
    dates: Option<DateLine>,
}

impl Batch {
    /// Gives `take` the tasks, each as soon as another thread has read it. Unreadable rows are skipped.
    pub fn read<T>(&self, take: impl FnOnce(mpsc::IntoIter<Record>) -> T) -> T {
        let (sender, tasks) = mpsc::channel();
        let task = |row: &Vec<u8>| decode::record(Kind::Task, serde_json::from_slice(row).ok()?, self.dates);
        thread::scope(|scope| {
            scope.spawn(move || {
                self.rows.iter().filter_map(task).all(|task| sender.send(task.record).is_ok())
            });
            take(tasks.into_iter())
        })
    }
}

impl Remote {
    /// The tasks changed after `since`, or all of them, tombstones included.
    pub async fn tasks(&self, since: Option<Timestamp>, projects: &[Id]) -> Result<TaskList<'_>, Outage> {
        // Never together with a project, which gives 500. A timestamp prints with Z, so there is no + to escape.
        let since = since.map(|since| format!("&updated_since={since:.3}")).unwrap_or_default();
        let (reply, projects) = match self.open_list(&since).await {
            Ok(reply) => (Some(reply), Vec::new()),
            Err(Failure::Failed(error)) if error.starts_with("project_id") => (None, projects.to_vec()),
            Err(failure) => return Err(list_outage(failure)),
        };
        // The server may have restarted into snapshot mode since it was last probed.
        let pulse = self.probe().await?;
        Ok(TaskList {
            remote: self,
            can_be_incremental: reply.is_some(),
            reply,
            projects,
            rows: 0,
            fault: None,
            pulse,
        })
    }

    async fn open_list(&self, query: &str) -> Result<(Reply, Rows), Failure> {
        let route = format!("api/tasks/all?{TOMBSTONES}{query}");
        Ok((self.open(Method::GET, &route, Bytes::new(), PATIENCE).await?, Rows::default()))
    }
}

fn list_outage(failure: Failure) -> Outage {
    match failure {
        Failure::Unanswered(why) => Outage::interrupted(&why),
        other => other.into_outage(),
    }
}

impl TaskList<'_> {
    /// The next batch of tasks, or `None` once the list has ended properly.
    pub async fn next_batch(&mut self) -> Result<Option<Batch>, Outage> {
        let mut rows = Vec::new();
        if self.fault.is_none() {
            self.fault = self.fill(&mut rows).await.err().map(list_outage);
        }
        if rows.is_empty() {
            return self.fault.clone().map_or(Ok(None), Err);
        }
        Ok(Some(Batch { rows, dates: self.remote.date_line() }))
    }

    async fn fill(&mut self, batch: &mut Vec<Vec<u8>>) -> Result<(), Failure> {
        let bad =
            |why: &dyn std::fmt::Display| Failure::Unanswered(format!("the task list is broken, as {why}"));
        let size = self.rows.clamp(BATCH.0, BATCH.1) as usize;
        let mut bytes = 0;
        while batch.is_empty() || (batch.len() < size && bytes < BATCH_BYTES) {
            let Some((reply, rows)) = self.reply.as_mut().filter(|(_, rows)| !rows.ended()) else {
                let Some(project) = self.projects.pop() else { break };
                self.reply = match self.remote.open_list(&format!("&project_id={project}")).await {
                    Err(Failure::NotFound(_)) => None,
                    reply => Some(reply?),
                };
                continue;
            };
            let chunk = reply.chunk().await?.ok_or_else(|| bad(&"it was cut short"))?;
            bytes += chunk.len();
            let read = |row: &[u8]| {
                self.rows += 1;
                batch.push(row.to_vec());
            };
            rows.feed(&chunk, read).map_err(|why| bad(&why))?;
            if self.rows > self.pulse.tasks + SURPLUS_ROWS {
                return Err(bad(&"it is far longer than the server's count of its tasks"));
            }
        }
        Ok(())
    }
}
