//! Projects, and the Inbox that takes tasks which name none.

use clawtray_model::{
    Fields, Id, Kind, Project, Record, Shelf,
    fields::*,
    record::{INBOX, INBOX_NAME, PARENT_PROJECT},
    search::fold,
};
use serde::Deserialize;
use ts_rs::TS;

use crate::{Engine, Error, Result, work::Work};

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum ProjectEdit {
    Add { name: String, parent: Option<Id> },
    Rename { id: Id, name: String },
    Move { id: Id, parent: Option<Id> },
    Archive { id: Id },
    Restore { id: Id },
}

impl Engine {
    pub fn edit_project(&self, edit: &ProjectEdit) -> Result<Project> {
        self.edit(|work| {
            let (id, set) = match edit {
                ProjectEdit::Add { name, parent } => return work.add_project(self.new_id(), name, *parent),
                ProjectEdit::Rename { id, name } => (id, one(NAME, name.trim())),
                ProjectEdit::Move { id, parent } => {
                    let mut set = pick(&work.existing(*id, Kind::Project)?.fields(), &one(METADATA, ()));
                    put(
                        &mut set,
                        &[METADATA, PARENT_PROJECT],
                        json(parent.map(|id| work.tx.resolve(id)).transpose()?),
                    );
                    (id, set)
                }
                ProjectEdit::Archive { id } => (id, one(SHELF, Shelf::Archived)),
                ProjectEdit::Restore { id } => (id, one(SHELF, Shelf::Active)),
            };
            let project = work.update(&work.existing(*id, Kind::Project)?, &Fields::new(), &set)?;
            Ok(project.into_project().expect("its kind was checked"))
        })
    }

    /// The project with this name or id.
    pub fn find_project(&self, name_or_id: &str) -> Result<Id> {
        self.read(|db| find_project(db, name_or_id))
    }
}

/// Blank text, and the Inbox's name before there is one, give the nil id, which stands for the Inbox.
fn find_project(db: &clawtray_store::Db, name_or_id: &str) -> Result<Id> {
    if let Ok(id) = name_or_id.parse() {
        return Ok(db.resolve(id)?);
    }
    let wanted = fold(name_or_id.trim());
    if wanted.is_empty() {
        return Ok(Id::nil());
    }
    let all = db.projects()?;
    let matching = |test: &dyn Fn(&Project) -> bool| {
        all.iter().filter(|project| test(project)).map(|project| project.id).collect::<Vec<_>>()
    };
    let attempts = [
        matching(&|project| fold(&project.name) == wanted && project.shelf == Shelf::Active),
        matching(&|project| fold(&project.name) == wanted),
        matching(&|project| wanted.len() >= 4 && project.id.to_string().starts_with(&wanted)),
    ];
    match attempts.iter().find(|ids| !ids.is_empty()).map(Vec::as_slice) {
        Some([id]) => Ok(*id),
        Some(_) => {
            Err(Error::Refused(format!("Several projects match “{name_or_id}”. Give its id instead.")))
        }
        None if wanted == fold(INBOX_NAME) => Ok(Id::nil()),
        None => Err(Error::NotFound(format!("project called “{name_or_id}”"))),
    }
}

pub(crate) fn is_named_inbox(project: &Record) -> bool {
    project.kind() == Kind::Project
        && project.shelf() == Shelf::Active
        && project.name().eq_ignore_ascii_case(INBOX_NAME)
}

impl Work<'_> {
    pub(crate) fn find_project(&self, name_or_id: &str) -> Result<Id> {
        find_project(self.tx, name_or_id)
    }

    pub(crate) fn add_project(&mut self, id: Id, name: &str, parent: Option<Id>) -> Result<Project> {
        let parent = parent.map(|parent| self.tx.resolve(parent)).transpose()?;
        let metadata = parent.map(|parent| one(PARENT_PROJECT, parent)).unwrap_or_default();
        let project = Project { id, name: name.trim().to_owned(), metadata, ..Project::default() };
        let record = Record::Project(project.clone());
        self.check(&record.blank(), &record)?;
        self.create(record)?;
        Ok(project)
    }

    /// The Inbox's id. It is made when first needed, so that no server gains an empty one.
    pub(crate) fn inbox(&mut self) -> Result<Id> {
        let known = self.tx.resolve(INBOX)?;
        if self.tx.visible(known)?.is_some() {
            return Ok(known);
        }
        if let Some(named) = self.tx.projects()?.into_iter().map(Record::Project).find(is_named_inbox) {
            return Ok(named.id());
        }
        // One that vanished and was given up is made again under the name by which every device knows it.
        let made_as = (known != INBOX).then_some(INBOX);
        self.create(Record::Project(Project {
            id: known,
            name: INBOX_NAME.into(),
            made_as,
            ..Project::default()
        }))?;
        self.undo.pop();
        Ok(known)
    }
}
