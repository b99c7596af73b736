//! Repeating tasks. The server makes no next occurrence, so completing one does.

use jiff::{Span, Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Id, Task,
    change::SUCCESSOR,
    fields::{one, put},
};

/// Where a task that had to settle for a month's last day remembers the day it really wants.
const WANTED_DAY: &str = "clawtray_repeat_day";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    Daily,
    Weekly,
    Monthly,
    Yearly,
}

impl Rule {
    pub fn parse(name: &str) -> Option<Self> {
        Self::deserialize(Value::from(name.trim().to_lowercase())).ok()
    }

    fn step(self) -> Span {
        match self {
            Self::Daily => Span::new().days(1),
            Self::Weekly => Span::new().weeks(1),
            Self::Monthly => Span::new().months(1),
            Self::Yearly => Span::new().years(1),
        }
    }
}

/// The occurrence after `task`, counted from its due date, or from `today` if it has none.
///
/// Its id follows from `task`'s, so two devices that both complete `task` make one successor.
pub fn successor(task: &Task, today: Date, now: Timestamp) -> Option<Task> {
    let rule = Rule::parse(task.recurrence_rule.as_deref()?)?;
    let from = task.due_date.unwrap_or(today);
    let mut due = from.checked_add(rule.step()).ok()?;
    let mut metadata = task.metadata.clone();
    let remembered = metadata.remove(WANTED_DAY).and_then(|day| i8::deserialize(day).ok());
    if matches!(rule, Rule::Monthly | Rule::Yearly) {
        // A due date that was moved off the month's end starts a new series.
        let wanted = remembered.filter(|_| from == from.last_of_month()).unwrap_or_default().max(from.day());
        due = due.with().day(wanted.min(due.days_in_month())).build().ok()?;
        if due.day() < wanted {
            metadata.insert(WANTED_DAY.to_owned(), wanted.into());
        }
    }
    if metadata.get("openclaw").is_some_and(Value::is_object) {
        put(&mut metadata, &["openclaw", "runtime"], Value::Null);
    }
    Some(Task {
        id: Id::new_v5(&task.id, b"next occurrence"),
        title: task.title.clone(),
        description: task.description.clone(),
        priority: task.priority,
        owner: task.owner.clone(),
        project_id: task.project_id,
        parent_task_id: task.parent_task_id,
        labels: task.labels.clone(),
        start_date: task.start_date.and_then(|start| start.checked_add(due - from).ok()),
        due_date: Some(due),
        estimated_effort: task.estimated_effort,
        recurrence_rule: task.recurrence_rule.clone(),
        metadata,
        created_at: now,
        extra: one(SUCCESSOR, true),
        ..Task::default()
    })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn series(rule: &str, first: Date, count: usize) -> Vec<String> {
        let task = Task { recurrence_rule: Some(rule.into()), due_date: Some(first), ..Task::default() };
        std::iter::successors(Some(task), |task| successor(task, date(2040, 6, 6), Timestamp::UNIX_EPOCH))
            .skip(1)
            .take(count)
            .map(|task| task.due_date.unwrap().to_string())
            .collect()
    }

    #[test]
    fn month_ends_do_not_drift() {
        assert_eq!(
            series("monthly", date(2027, 1, 31), 4),
            ["2027-02-28", "2027-03-31", "2027-04-30", "2027-05-31"]
        );
        assert_eq!(series("monthly", date(2028, 1, 30), 2), ["2028-02-29", "2028-03-30"]);
        assert_eq!(series("monthly", date(2027, 2, 28), 1), ["2027-03-28"]);
    }

    #[test]
    fn a_leap_day_comes_back() {
        assert_eq!(
            series("yearly", date(2028, 2, 29), 4),
            ["2029-02-28", "2030-02-28", "2031-02-28", "2032-02-29"]
        );
    }

    #[test]
    fn days_and_weeks_count_from_the_due_date() {
        assert_eq!(series("daily", date(2027, 12, 31), 1), ["2028-01-01"]);
        assert_eq!(series("weekly", date(2028, 2, 24), 1), ["2028-03-02"]);
    }

    #[test]
    fn a_rule_we_do_not_know_makes_no_successor() {
        assert!(series("0 9 * * 1", date(2027, 1, 1), 1).is_empty());
    }
}
