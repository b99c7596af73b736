//! Splits a change into the requests that the server can carry out. Each step is given as the field
//! values that it will leave on the server, so that its outcome can be checked after a lost reply.

use std::collections::BTreeSet;

use clawtray_model::{Fields, Id, Kind, Record, Shelf, Status, fields::*, record::PARENT_PROJECT};

/// Create treats this text as an empty value, and drops it.
const DROPPED: &str = "[]";

/// What of `record` a create stores faithfully. The rest follows as an edit.
pub fn creatable(record: &Record) -> Record {
    let mut record = record.clone();
    match &mut record {
        Record::Task(task) => {
            task.shelf = Shelf::Active;
            task.actual_effort = None;
            task.owner.take_if(|owner| owner == DROPPED);
            if task.description == DROPPED {
                task.description.clear();
            }
            if task.title == DROPPED || task.title.is_empty() {
                task.title = "Untitled".into();
            }
            // With an unfinished dependency the server would store `blocked` without saying so.
            if task.status == Status::InProgress && !task.dependency_ids.is_empty() {
                task.status = Status::Backlog;
            }
        }
        // The project list hides projects by name, description and metadata. After a lost reply, a
        // hidden one could never be found again.
        Record::Project(project) => {
            project.shelf = Shelf::Active;
            project.description.clear();
            project.metadata.retain(|key, _| key == PARENT_PROJECT);
            let name = project.name.to_lowercase();
            if ["test", "seed", "fixture", "my new project"].iter().any(|word| name.contains(word)) {
                project.name = "New project".into();
            }
        }
        Record::View(view) => view.shelf = Shelf::Active,
    }
    record
}

/// Whether the server replaces the field whole though we merge inside it, so it needs a fresh copy first.
pub fn is_written_whole(field: &str) -> bool {
    matches!(field, LABELS | METADATA | FILTERS)
}

/// The next request's share of `wanted`, which holds only values that differ from `current`'s.
pub fn next_write(current: &Record, wanted: &Fields) -> Fields {
    let shelf: Option<Shelf> = read(wanted, SHELF);
    let Some(task) = current.as_task() else {
        let deletes_view = current.kind() == Kind::View && shelf.is_some();
        return if deletes_view { one(SHELF, shelf) } else { wanted.clone() };
    };
    // A deleted task cannot be archived, and a hidden one cannot have its dependencies changed.
    if task.shelf != Shelf::Active && shelf.is_some_and(|shelf| shelf != Shelf::Deleted) {
        return one(SHELF, Shelf::Active);
    }

    // A status that may be refused goes by itself, so as not to take other fields down with it.
    let risky_status = matches!(read(wanted, STATUS), Some(Status::InProgress | Status::Other(_)));
    let mut plain = wanted.clone();
    plain.retain(|name, _| match name.as_str() {
        PARENT | DEPENDENCIES | SHELF => false,
        STATUS => !risky_status,
        _ => true,
    });
    if !plain.is_empty() {
        return plain;
    }
    if let Some(parent) = read::<Option<Id>>(wanted, PARENT) {
        // The server takes a move up the tree for a cycle, unless the old parent is cleared first.
        return one(PARENT, parent.filter(|_| task.parent_task_id.is_none()));
    }
    if let Some(goal) = read::<BTreeSet<Id>>(wanted, DEPENDENCIES) {
        // One at a time: the server stops after the first addition in a request.
        let mut next = task.dependency_ids.clone();
        match task.dependency_ids.difference(&goal).next() {
            Some(unwanted) => _ = next.remove(unwanted),
            None => next.extend(goal.difference(&task.dependency_ids).next()),
        }
        return one(DEPENDENCIES, next);
    }
    if risky_status { one(STATUS, &wanted[STATUS]) } else { one(SHELF, shelf) }
}
