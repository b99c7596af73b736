//! Tasks in the shape that the server gives them.

use std::collections::{BTreeMap, HashMap};

use clawtray_model::{Fields, Id, Project, Record, Shelf, Status, Task, Timestamp, fields::*};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// One thing differs from the server's: dates are plain `YYYY-MM-DD`. Given its timestamps, one
/// dashboard's edit form clears the date and the other's moves it by a day.
pub fn task_row(task: &Task) -> Fields {
    let time = |time: Option<Timestamp>| json(time.map(|time| format!("{time:.3}")));
    let shelved = |shelf| time((task.shelf == shelf).then(|| task.shelved_at.unwrap_or(task.created_at)));
    let effort = |hours: Option<f64>| json(hours.map(|hours| hours.to_string()));
    let mut row = Record::from(task.clone()).fields();
    row.remove(SHELF);
    let rest = [
        ("id", json(task.id)),
        ("text", json(&task.title)),
        ("category", json(task.labels.first().map_or("", String::as_str))),
        (ESTIMATED_EFFORT, effort(task.estimated_effort)),
        (ACTUAL_EFFORT, effort(task.actual_effort)),
        // The server keeps this after a reopening, and its dashboard then shows the task as done.
        ("completed_at", time(task.completed_at.filter(|_| task.status.is_finished()))),
        ("archived_at", shelved(Shelf::Archived)),
        ("deleted_at", shelved(Shelf::Deleted)),
        ("execution_lock", time(task.locked_at)),
        ("execution_locked_by", json(&task.locked_by)),
        ("created_at", time(Some(task.created_at))),
        ("updated_at", time(task.updated_at.or(Some(task.created_at)))),
    ];
    row.extend(task.extra.clone());
    row.extend(rest.map(|(name, value)| (name.to_owned(), value)));
    row
}

/// Tasks as a list, or as a board. Serialising makes one row at a time, since a list can be long.
pub struct Rows<'a> {
    tasks: &'a [Task],
    projects: HashMap<Id, &'a Project>,
    asked: Option<Id>,
}

impl<'a> Rows<'a> {
    /// `asked` is the project that the page named. Sorts `tasks` as the server does.
    pub fn new(tasks: &'a mut [Task], projects: &'a [Project], asked: Option<Id>) -> Self {
        tasks.sort_by_key(|task| std::cmp::Reverse(task.priority));
        Self { tasks, projects: projects.iter().map(|project| (project.id, project)).collect(), asked }
    }

    fn name(&self, project: Id) -> Option<&str> {
        self.projects.get(&project).map(|project| project.name.as_str())
    }

    fn row(&self, task: &Task) -> Fields {
        let mut row = task_row(task);
        row.extend(
            ["project_name", "project_path"].map(|key| (key.into(), json(self.name(task.project_id)))),
        );
        row.extend(self.asked.map(|asked| ("project_rollup".into(), json(task.project_id != asked))));
        row
    }

    /// `known` is a board that the server gave for this project. Only that names its workflow's columns.
    pub fn board(&self, project: Id, known: Option<&[u8]>) -> Value {
        let known: Fields = known.and_then(|board| serde_json::from_slice(board).ok()).unwrap_or_default();
        let workflow: Vec<Status> = read(&known, "workflow").unwrap_or_else(|| Status::STANDARD.into());
        let column = |status: &Status| {
            self.tasks.iter().filter(|task| task.status == *status).map(|task| self.row(task)).collect()
        };
        let columns: BTreeMap<_, Vec<_>> =
            workflow.iter().map(|status| (status.as_str(), column(status))).collect();
        let name = self.name(project);
        let children = self.projects.values().filter(|child| child.parent() == Some(project)).count();
        json!({
            "project": {
                "id": project, "name": name, "project_path": name, "aggregated": false, "child_count": children,
            },
            "workflow": workflow,
            "columns": columns,
        })
    }

    /// `root`, with whichever of these tasks are below it and those that it depends on.
    pub fn graph(&self, root: &Task) -> Fields {
        let mut row = self.subtree(root, root.id);
        let dependencies = self.tasks.iter().filter(|task| root.dependency_ids.contains(&task.id));
        row.insert("dependencies".into(), dependencies.map(task_row).collect());
        row
    }

    /// The server allows cycles of parents. One that can be reached from `root` passes through it.
    fn subtree(&self, top: &Task, root: Id) -> Fields {
        let below = self.tasks.iter().filter(|task| task.parent_task_id == Some(top.id) && task.id != root);
        let mut row = task_row(top);
        row.insert("subtasks".into(), below.map(|task| self.subtree(task, root)).collect());
        row
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.tasks.iter().map(|task| self.row(task)))
    }
}
