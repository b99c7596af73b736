//! Projects in the order of the sidebar.

use std::collections::{HashMap, HashSet};

use clawtray_model::{Id, Project, Shelf, record::INBOX, search::fold};
use clawtray_store::Db;
use serde::Serialize;
use ts_rs::TS;

use crate::{Engine, Result, edit::is_named_inbox};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ProjectNode {
    pub id: Id,
    pub name: String,
    pub depth: usize,
    pub archived: bool,
    pub inbox: bool,
}

/// Depth first: the Inbox, then by name. Projects in a cycle of parents still appear.
pub(crate) fn project_tree(db: &Db) -> Result<Vec<ProjectNode>> {
    let (mut projects, inbox) = (db.projects()?, db.resolve(INBOX)?);
    let is_inbox = |project: &Project| {
        project.id == inbox || is_named_inbox(&clawtray_model::Record::Project(project.clone()))
    };
    projects.sort_by_cached_key(|project| (!is_inbox(project), fold(&project.name)));
    let ids: HashSet<Id> = projects.iter().map(|project| project.id).collect();
    let mut children = HashMap::<Option<Id>, Vec<&Project>>::new();
    for project in &projects {
        children.entry(project.parent().filter(|parent| ids.contains(parent))).or_default().push(project);
    }

    let starts = children.get(&None).into_iter().flatten().copied().chain(&projects);
    let mut stack: Vec<_> = starts.rev().map(|project| (project, 0)).collect();
    let (mut tree, mut placed) = (Vec::new(), HashSet::new());
    while let Some((project, depth)) = stack.pop() {
        if placed.insert(project.id) {
            let archived = project.shelf != Shelf::Active;
            tree.push(ProjectNode {
                id: project.id,
                name: project.name.clone(),
                depth,
                archived,
                inbox: is_inbox(project),
            });
            stack.extend(
                children.get(&Some(project.id)).into_iter().flatten().rev().map(|child| (*child, depth + 1)),
            );
        }
    }
    Ok(tree)
}

/// `root` and every project beneath it.
pub(crate) fn subtree(tree: &[ProjectNode], root: Id) -> Vec<Id> {
    let mut nodes = tree.iter().skip_while(|node| node.id != root);
    let depth = nodes.next().map_or(0, |root| root.depth);
    std::iter::once(root).chain(nodes.take_while(|node| node.depth > depth).map(|node| node.id)).collect()
}

impl Engine {
    pub fn projects(&self) -> Result<Vec<ProjectNode>> {
        self.read(project_tree)
    }
}
