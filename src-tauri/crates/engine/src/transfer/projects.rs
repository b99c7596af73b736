//! Which project an imported task goes to.

use std::collections::HashMap;

use clawtray_model::{
    Id, Invalid, Project, Record, Shelf,
    change::IMPORTED,
    fields::{PROJECT, json},
    record::{INBOX_NAME, PARENT_PROJECT},
    search::fold,
    task_object::id_of,
};

use super::links::untangle;
use crate::{Error, Result, work::Work};

pub struct Projects {
    /// From the id in the file to the id here.
    by_id: HashMap<Id, Id>,
    /// Those that were here before. Two of the file's own may share a name, and still are two.
    by_name: HashMap<String, Id>,
    inbox: Option<Id>,
}

impl Projects {
    /// Adds those of `listed` that are not here yet.
    pub fn new(work: &mut Work, listed: &[Project]) -> Result<Self> {
        let mut here = work.tx.projects()?;
        here.sort_by_key(|project| project.shelf == Shelf::Active);
        let mut projects = Self {
            by_id: here.iter().map(|project| (project.id, project.id)).collect(),
            by_name: here.iter().map(|project| (fold(project.name.trim()), project.id)).collect(),
            inbox: None,
        };
        let places: HashMap<Id, usize> = listed.iter().map(|project| project.id).zip(0..).collect();
        let parent = |at: usize| listed[at].parent().and_then(|id| places.get(&id).copied()).into_iter();
        for at in untangle(&Vec::from_iter(0..listed.len()), parent).order {
            let mut project = listed[at].clone();
            let parent = project.parent().and_then(|id| projects.by_id.get(&id));
            project.metadata.remove(PARENT_PROJECT);
            project.metadata.extend(parent.map(|id| (PARENT_PROJECT.to_owned(), json(id))));
            projects.find_or_add(work, project).map_err(|error| match error {
                Error::Invalid(why) => Error::Refused(format!("A project in the file can't be added. {why}")),
                other => other,
            })?;
        }
        Ok(projects)
    }

    /// The project with this id, or else this name, which is added if need be. `id` may be nil.
    pub fn find(&mut self, work: &mut Work, id: Id, name: Option<&str>) -> Result<Option<Id>> {
        let Some(name) = name else { return self.known(work, id) };
        let folded = fold(name.trim());
        if id.is_nil() && folded == fold(INBOX_NAME) {
            return self.inbox(work).map(Some);
        }
        let id = if id.is_nil() { id_of(&format!("project {folded}")) } else { id };
        self.find_or_add(work, Project { id, name: name.to_owned(), ..Project::default() }).map(Some)
    }

    pub fn inbox(&mut self, work: &mut Work) -> Result<Id> {
        Ok(*self.inbox.insert(self.inbox.map_or_else(|| work.inbox(), Ok)?))
    }

    fn known(&self, work: &Work, id: Id) -> Result<Option<Id>> {
        match self.by_id.get(&id) {
            Some(here) => Ok(Some(*here)),
            None => Ok(self.by_id.get(&work.tx.resolve(id)?).copied()),
        }
    }

    /// An added project keeps its id, so that a server which already has it is not given another.
    fn find_or_add(&mut self, work: &mut Work, mut project: Project) -> Result<Id> {
        let id = project.id;
        let here =
            match self.known(work, id)?.or_else(|| self.by_name.get(&fold(project.name.trim())).copied()) {
                Some(here) => here,
                None if id.is_nil() || work.tx.visible(id)?.is_some() => {
                    return Err(Invalid::value(PROJECT, format!("{id} can't be a project's id")).into());
                }
                None => {
                    project.metadata.insert(IMPORTED.into(), true.into());
                    work.create(Record::Project(project)).map(|()| id)?
                }
            };
        self.by_id.insert(id, here);
        Ok(here)
    }
}
