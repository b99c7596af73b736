//! Turns the selected tasks into lines: group headings, and subtasks under their parents.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use jiff::civil::Date;

use super::{Facets, Grouping, Index, Key, Query};
use crate::{Id, Priority, Status};

#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    /// `key` is the group's status, priority, project id, owner, category or due bucket.
    Group {
        key: Box<str>,
        tasks: u32,
        collapsed: bool,
    },
    Task {
        key: Key,
        depth: u32,
        subtasks: u32,
        collapsed: bool,
    },
}

impl Line {
    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Group { .. } => None,
            Self::Task { key, .. } => Some(*key),
        }
    }
}

#[derive(Debug, Default)]
pub struct Layout {
    pub lines: Vec<Line>,
    /// How many tasks match, hidden ones included.
    pub tasks: usize,
}

/// A group, ordered as its heading is.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Group<'a> {
    Status(&'a Status),
    Priority(std::cmp::Reverse<Priority>),
    Project(usize, Id),
    Named(&'a str),
    Due(u8, &'static str),
    /// A day of the week ahead. These come after tomorrow, and before the rest.
    Day(Date),
    Later,
    Undated,
    Nobody,
}

impl<'a> Group<'a> {
    fn of(task: &'a Facets, grouping: Grouping, today: Date, projects: &HashMap<Id, usize>) -> Self {
        match grouping {
            Grouping::None => Self::Nobody,
            Grouping::Status => Self::Status(&task.status),
            Grouping::Priority => Self::Priority(std::cmp::Reverse(task.priority)),
            Grouping::Project => {
                Self::Project(projects.get(&task.project).copied().unwrap_or(usize::MAX), task.project)
            }
            Grouping::Owner => task.owner.as_deref().map_or(Self::Nobody, Self::Named),
            Grouping::Category => Self::Named(task.category()),
            Grouping::Due => match task.due.map(|due| (due.duration_since(today).as_hours() / 24, due)) {
                Some((..0, _)) => Self::Due(0, "overdue"),
                Some((0, _)) => Self::Due(1, "today"),
                Some((1, _)) => Self::Due(2, "tomorrow"),
                Some((2..=7, day)) => Self::Day(day),
                Some(_) => Self::Later,
                None => Self::Undated,
            },
        }
    }

    fn key(&self) -> Box<str> {
        match self {
            Self::Status(status) => status.as_str().into(),
            Self::Priority(priority) => priority.0.as_str().into(),
            Self::Project(_, id) => id.to_string().into(),
            Self::Named(name) => (*name).into(),
            Self::Due(_, name) => (*name).into(),
            Self::Day(day) => day.to_string().into(),
            Self::Later => "later".into(),
            Self::Undated => "none".into(),
            Self::Nobody => "".into(),
        }
    }
}

impl Layout {
    /// `projects` gives the order of project headings.
    pub fn new(index: &Index, selected: Vec<Key>, query: &Query, today: Date, projects: &[Id]) -> Self {
        let mut layout = Self { lines: Vec::with_capacity(selected.len()), tasks: selected.len() };
        let collapsed: HashSet<Key> =
            query.collapsed.iter().filter_map(|id| index.key_of(id.parse().ok()?)).collect();
        let mut nester = query.nested.then(|| Nester::new(index, collapsed));
        let mut lay_out = |members: &[Key], lines: &mut Vec<Line>| match &mut nester {
            Some(nester) => nester.lay_out(members, lines),
            None => lines.extend(members.iter().map(|&key| Line::Task {
                key,
                depth: 0,
                subtasks: 0,
                collapsed: false,
            })),
        };
        if query.grouping == Grouping::None {
            lay_out(&selected, &mut layout.lines);
            return layout;
        }
        let projects = projects.iter().copied().zip(0..).collect();
        let mut groups = HashMap::<Group, Vec<Key>>::default();
        for key in selected {
            groups.entry(Group::of(index.get(key), query.grouping, today, &projects)).or_default().push(key);
        }
        for (group, members) in BTreeMap::from_iter(groups) {
            let key = group.key();
            let collapsed = query.collapsed.iter().any(|hidden| **hidden == *key);
            layout.lines.push(Line::Group { key, tasks: members.len() as u32, collapsed });
            if !collapsed {
                lay_out(&members, &mut layout.lines);
            }
        }
        layout
    }
}

struct Nester<'a> {
    parents: &'a [Option<Key>],
    collapsed: HashSet<Key>,
    /// False only for those members of the current group that have no line yet.
    placed: Vec<bool>,
    /// Each task's subtasks, as a chain from the last to the first.
    last_subtask: Vec<Option<Key>>,
    previous: Vec<Option<Key>>,
}

impl<'a> Nester<'a> {
    fn new(index: &'a Index, collapsed: HashSet<Key>) -> Self {
        let (parents, size) = (index.parents(), index.capacity());
        Self {
            parents,
            collapsed,
            placed: vec![true; size],
            last_subtask: vec![None; size],
            previous: vec![None; size],
        }
    }

    fn lay_out(&mut self, members: &[Key], lines: &mut Vec<Line>) {
        members.iter().for_each(|key| self.placed[*key as usize] = false);
        let mut roots = Vec::with_capacity(members.len());
        for &key in members {
            match self.parents[key as usize].filter(|parent| !self.placed[*parent as usize]) {
                Some(parent) => self.previous[key as usize] = self.last_subtask[parent as usize].replace(key),
                None => roots.push(key),
            }
        }
        // The server allows parent cycles, which have no root. Going on to all members shows them too.
        let mut stack = Vec::new();
        for &root in roots.iter().chain(members) {
            stack.push((root, 0, true));
            while let Some((key, depth, shown)) = stack.pop() {
                if std::mem::replace(&mut self.placed[key as usize], true) {
                    continue;
                }
                let last = self.last_subtask[key as usize];
                let (collapsed, below) = (last.is_some() && self.collapsed.contains(&key), stack.len());
                let subtasks = std::iter::successors(last, |subtask| self.previous[*subtask as usize]);
                stack.extend(subtasks.map(|subtask| (subtask, depth + 1, shown && !collapsed)));
                if shown {
                    lines.push(Line::Task { key, depth, subtasks: (stack.len() - below) as u32, collapsed });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::{
        Task,
        listing::{Filter, Sort, Viewer},
    };

    const TODAY: Date = date(2027, 1, 10);

    fn task(n: u128, title: &str, parent: Option<u128>) -> Task {
        Task {
            id: Id::from_u128(n),
            title: title.into(),
            parent_task_id: parent.map(Id::from_u128),
            ..Task::default()
        }
    }

    fn index(tasks: &[Task]) -> Index {
        let mut index = Index::default();
        tasks.iter().zip(0..).for_each(|(task, key)| index.put(key, Some(Facets::of(task))));
        index
    }

    fn shown(index: &mut Index, query: &Query) -> Vec<String> {
        let selected = index.select(query, &Viewer { name: "Me".into(), today: TODAY }, None, None);
        let lines = Layout::new(index, selected, query, TODAY, &[]).lines;
        let text = |line| match line {
            Line::Group { key, tasks, .. } => format!("[{key} {tasks}]"),
            Line::Task { key, depth, .. } => "-".repeat(depth as usize) + &index.get(key).sort_title,
        };
        lines.into_iter().map(text).collect()
    }

    #[test]
    fn subtasks_nest_and_a_parent_cycle_still_shows_every_task() {
        let tasks = [task(1, "b", None), task(2, "a", Some(1)), task(3, "x", Some(4)), task(4, "y", Some(3))];
        let mut query = Query { nested: true, sort: Sort::Alpha, ..Query::default() };
        assert_eq!(shown(&mut index(&tasks), &query), ["b", "-a", "x", "-y"]);
        query.collapsed = vec![Id::from_u128(1).to_string()];
        assert_eq!(shown(&mut index(&tasks), &query), ["b", "x", "-y"]);
    }

    #[test]
    fn groups_come_in_their_natural_order() {
        let due = |n, title, day| Task { due_date: Some(date(2027, 1, day)), ..task(n, title, None) };
        let mut index =
            index(&[task(1, "a", None), due(2, "b", 11), due(3, "c", 9), due(4, "d", 13), due(5, "e", 18)]);
        let query = Query { grouping: Grouping::Due, ..Query::default() };
        assert_eq!(
            shown(&mut index, &query),
            [
                "[overdue 1]",
                "c",
                "[tomorrow 1]",
                "b",
                "[2027-01-13 1]",
                "d",
                "[later 1]",
                "e",
                "[none 1]",
                "a"
            ]
        );
    }

    #[test]
    fn an_order_stays_sorted_as_tasks_change() {
        let mut index = index(&[task(1, "b", None), task(2, "É", None), task(3, "f", None)]);
        let query = Query { sort: Sort::Alpha, ..Query::default() };
        assert_eq!(shown(&mut index, &query), ["b", "e", "f"]);
        index.put(2, Some(Facets::of(&task(3, "a", None))));
        index.put(0, None);
        assert_eq!(shown(&mut index, &query), ["a", "e"]);
    }

    #[test]
    fn a_category_takes_tasks_with_that_label_and_general_those_with_none() {
        let with = |n, title, labels: &[&str]| Task {
            labels: labels.iter().map(|label| (*label).into()).collect(),
            ..task(n, title, None)
        };
        let mut index = index(&[with(1, "a", &["ops"]), with(2, "b", &["docs", "ops"]), with(3, "c", &[])]);
        let query = |name: &str| Query { category: Some(name.into()), sort: Sort::Alpha, ..Query::default() };
        assert_eq!(shown(&mut index, &query("ops")), ["a", "b"]);
        assert_eq!(shown(&mut index, &query("General")), ["c"]);
    }

    #[test]
    fn needs_you_takes_open_tasks_in_review_blocked_failed_overdue_or_yours() {
        let with = |n, status: &str| Task { status: status.to_owned().into(), ..task(n, status, None) };
        let late = Some(date(2027, 1, 9));
        let tasks = [
            with(1, "review"),
            with(2, "blocked"),
            with(3, "failed"),
            Task { due_date: late, ..with(4, "ready") },
            Task { owner: Some("me".into()), ..with(5, "in_progress") },
            Task { due_date: late, ..with(6, "completed") },
            Task { due_date: Some(TODAY), ..with(7, "backlog") },
        ];
        let query = Query { filter: Filter::NeedsYou, sort: Sort::Oldest, ..Query::default() };
        assert_eq!(
            shown(&mut index(&tasks), &query),
            ["review", "blocked", "failed", "ready", "in_progress"]
        );
    }
}
