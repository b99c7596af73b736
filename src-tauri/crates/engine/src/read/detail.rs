//! Everything that the detail pane shows of one task.

use clawtray_model::{Id, Shelf, Task, TaskObject};
use serde::Serialize;
use ts_rs::TS;

use super::TaskRow;
use crate::{ConflictItem, Engine, QueueItem, Result};

/// The rest are in the list, nested under the task.
const MAX_SUBTASKS: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    pub task: TaskObject,
    pub row: TaskRow,
    pub parent: Option<TaskRow>,
    /// The first 200 that are not deleted.
    pub subtasks: Vec<TaskRow>,
    pub subtask_count: usize,
    pub dependencies: Vec<TaskRow>,
    pub on_server: bool,
    pub changes: Vec<QueueItem>,
    /// Those that are open or not yet reviewed.
    pub conflicts: Vec<ConflictItem>,
}

impl Engine {
    /// `None` if there is no such task.
    pub fn detail(&self, id: Id) -> Result<Option<Detail>> {
        self.read(|db| {
            let Some(task) = db.task(id)? else { return Ok(None) };
            let row = |task: Task| TaskRow::new(db, task);
            let row_of = |id: Id| db.task(id)?.map(row).transpose();
            let mut subtasks = db.subtasks(id)?;
            subtasks.retain(|subtask| subtask.shelf != Shelf::Deleted);
            Ok(Some(Detail {
                row: row(task.clone())?,
                parent: task.parent_task_id.map(row_of).transpose()?.flatten(),
                subtask_count: subtasks.len(),
                subtasks: subtasks.into_iter().take(MAX_SUBTASKS).map(row).collect::<Result<_>>()?,
                dependencies: task
                    .dependency_ids
                    .iter()
                    .filter_map(|id| row_of(*id).transpose())
                    .collect::<Result<_>>()?,
                on_server: db.base(id)?.is_some(),
                changes: db
                    .changes_of(id)?
                    .iter()
                    .map(|change| QueueItem::new(change, &task.title))
                    .collect(),
                conflicts: db
                    .conflicts_of(id)?
                    .into_iter()
                    .filter(|conflict| !conflict.reviewed)
                    .map(Into::into)
                    .collect(),
                task: task.into(),
            }))
        })
    }
}
