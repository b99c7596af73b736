//! The page's task reads, answered with waiting changes applied. Each copy given out is noted first.

use std::collections::HashSet;

use clawtray_model::{Id, Record, Task, fields::json};
use clawtray_remote::web::{Rows, Shown, TaskRead, task_row};
use clawtray_store::Db;

use crate::{
    Engine, Error, Result,
    read::{project_tree, subtree},
};

/// Few enough for an edit not to wait long behind one transaction.
const NOTED_AT_ONCE: usize = 2_000;

impl Engine {
    /// The JSON that the server would give. For a board, `known` is the last one that it did give.
    pub fn web_read(&self, read: &TaskRead, known: Option<&[u8]>) -> Result<Vec<u8>> {
        let (body, unnoted) = self.read_aside(|db| {
            let (body, tasks) = answer(db, read, known)?;
            let mut unnoted = Vec::new();
            for task in tasks.into_iter().map(Record::from) {
                if !db.is_served(&task)? {
                    unnoted.push(task);
                }
            }
            Ok::<_, Error>((body, unnoted))
        })?;
        for tasks in unnoted.chunks(NOTED_AT_ONCE) {
            self.with_store(|store| {
                Ok(store.write(|tx| tx.note_served(tasks, self.now().as_millisecond()))?)
            })?;
        }
        Ok(body)
    }
}

/// The reply, and the tasks in it.
fn answer(db: &Db, read: &TaskRead, known: Option<&[u8]>) -> Result<(Vec<u8>, Vec<Task>)> {
    let projects = db.projects()?;
    let tasks_of = |projects: Option<&[Id]>, shown: Shown| {
        db.tasks_of(projects).map(|tasks| tasks.into_iter().filter(|task| shown.includes(task)).collect())
    };
    let mut tasks: Vec<Task>;
    let body = match *read {
        TaskRead::List(ref listing) => {
            let asked = listing.project.map(|id| db.resolve(id)).transpose()?;
            let tree = if listing.with_child_projects { project_tree(db)? } else { Vec::new() };
            let scope = asked.map(|id| subtree(&tree, id));
            tasks = tasks_of(scope.as_deref(), listing.shown)?;
            serde_json::to_vec(&Rows::new(&mut tasks, &projects, asked))
        }
        TaskRead::Board { project } => {
            tasks = tasks_of(Some(&[project]), Shown::default())?;
            serde_json::to_vec(&Rows::new(&mut tasks, &projects, None).board(project, known))
        }
        TaskRead::One { id, shown, with_graph } => {
            let task = db.task(id)?.filter(|task| shown.includes(task));
            let task = task.ok_or_else(|| Error::NotFound(format!("task with the id {id}")))?;
            tasks = if with_graph { relatives(db, &task)? } else { vec![task.clone()] };
            let row =
                if with_graph { Rows::new(&mut tasks, &[], None).graph(&task) } else { task_row(&task) };
            serde_json::to_vec(&json(row))
        }
    };
    Ok((body.expect("rows are plain JSON"), tasks))
}

/// `task`, every task below it, and those that it depends on.
fn relatives(db: &Db, task: &Task) -> Result<Vec<Task>> {
    let (mut found, mut next) = (vec![task.clone()], 0);
    while let Some(parent) = found.get(next).map(|parent| parent.id) {
        found.extend(db.subtasks(parent)?.into_iter().filter(|subtask| subtask.id != task.id));
        next += 1;
    }
    let below: HashSet<Id> = found.iter().map(|task| task.id).collect();
    for &id in task.dependency_ids.iter().filter(|id| !below.contains(id)) {
        found.extend(db.task(id)?);
    }
    Ok(found)
}
