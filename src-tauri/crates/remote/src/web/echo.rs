//! Finding what the user changed in what the page sent. Its forms send every field that they show,
//! and the old dashboard's checkbox sends the whole task, each as it was when the page got it.

use clawtray_model::{
    Fields, Record, Status, Task, Timestamp, fields::*, repeat::Rule, task::DEFAULT_CATEGORY,
    validate::MAX_LABEL,
};
use serde_json::Value;

use crate::{Agent, DateLine, read_date};

/// A form sends many more fields than this, and a button or a drag fewer.
const MOST_CHOSEN_FIELDS: usize = 3;
/// The old dashboard writes this on every save.
const CREATED_VIA: [&str; 3] = [METADATA, "openclaw", "created_via"];

/// The body of a create or an update.
pub struct Sent {
    body: Fields,
    dates: Option<DateLine>,
    /// The owners that the page's form can offer.
    owners: Vec<String>,
}

/// What an update comes to.
#[derive(Debug, PartialEq)]
pub struct Edit {
    /// The copy that the page was working from.
    pub seen: Task,
    pub set: Fields,
    /// Values that are in an older copy but not in the newest. Either the form was open since
    /// then or the user put them back, and nothing tells which. They are also in `set` if the
    /// form changed nothing else.
    pub doubtful: Fields,
}

impl Sent {
    pub(super) fn new(body: Fields) -> Self {
        Self { body, dates: None, owners: Vec::new() }
    }

    /// `agents` is the reply that the page got to [`crate::Extra::Agents`].
    pub fn set_context(&mut self, dates: Option<DateLine>, agents: Option<&[u8]>) {
        let agents: Vec<Value> =
            agents.and_then(|list| serde_json::from_slice(list).ok()).unwrap_or_default();
        self.owners = Agent::list(&agents, &[]).into_iter().map(|agent| agent.id).collect();
        self.dates = dates;
    }

    pub(super) fn names_a_field(&self) -> bool {
        !self.fields().is_empty()
    }

    pub fn is_whole_task(&self) -> bool {
        self.body.contains_key("id")
    }

    /// The stored fields that the body names, in their stored form. What can't be read is left as
    /// it came, to be refused with the reason.
    pub fn fields(&self) -> Fields {
        let mut blank = Record::from(Task::default()).fields();
        blank.remove(SHELF);
        let mut fields = Fields::new();
        fields.extend(self.body.get("text").map(|text| (TITLE.into(), text.clone())));
        fields.extend(
            read(&self.body, "completed").map(|is_done| {
                (STATUS.into(), json(if is_done { Status::Completed } else { Status::Backlog }))
            }),
        );
        fields.extend(self.category().map(|category| (LABELS.into(), json(Vec::from_iter(category)))));
        fields.extend(pick(&self.body, &blank));
        for (name, value) in &mut fields {
            let stored = match (name.as_str(), value.as_str()) {
                _ if value.is_null() => Some(blank[name].clone()),
                (TITLE, _) => None,
                (_, Some("")) => Some(blank[name].clone()),
                (START | DUE, Some(date)) => read_date(date, self.dates).map(json),
                (ESTIMATED_EFFORT | ACTUAL_EFFORT, Some(hours)) => hours.parse::<f64>().ok().map(json),
                _ => None,
            };
            if let Some(stored) = stored {
                *value = stored;
            }
        }
        fields
    }

    /// Set if the body has a category, even a blank one.
    fn category(&self) -> Option<Option<&str>> {
        self.body.get("category").map(|name| name.as_str().map(str::trim).filter(|name| !name.is_empty()))
    }

    /// `copies` are those that the page was given, oldest first, and `newest` is the one after them.
    pub fn edit(&self, copies: &[Task], newest: &Task) -> Edit {
        let from_newest = Edit { seen: newest.clone(), set: self.changes(newest), doubtful: Fields::new() };
        if self.fields().len() <= MOST_CHOSEN_FIELDS && !self.is_whole_task() {
            return from_newest;
        }
        let stamp = read::<Timestamp>(&self.body, "updated_at");
        let is_named = |copy: &Task| stamp == Some(copy.updated_at.unwrap_or(copy.created_at));
        let candidates =
            [newest].into_iter().chain(copies.iter().rev()).map(|copy| (copy, self.changes(copy)));
        let (seen, set) =
            candidates.min_by_key(|(copy, set)| (!is_named(copy), set.len())).expect("there is the newest");
        let mut doubtful = from_newest.set.clone();
        doubtful.retain(|field, _| !set.contains_key(field) && !self.is_whole_task());
        // Nobody saves or ticks in order to change nothing.
        if set.is_empty() && !is_named(seen) {
            return Edit { doubtful, ..from_newest };
        }
        Edit { seen: seen.clone(), set, doubtful }
    }

    /// What the user changed, if the page was showing `seen`.
    fn changes(&self, seen: &Task) -> Fields {
        let (mut fields, shown) = (self.fields(), Record::from(seen.clone()).fields());
        if let Some(labels) = self.labels_after_category(seen) {
            fields.insert(LABELS.into(), json(labels));
        }
        let via = |fields: &Fields| fields.get(METADATA)?.pointer("/openclaw/created_via").cloned();
        if via(&fields).is_some() && via(&fields) != via(&shown) {
            put(&mut fields, &CREATED_VIA, via(&shown).unwrap_or_default());
            if let Some(metadata) = fields[METADATA].as_object_mut() {
                metadata
                    .retain(|key, value| *value != json(Fields::new()) || seen.metadata.contains_key(key));
            }
        }
        let mut changes = changed(&shown, &fields);
        changes.retain(|field, value| !self.is_lost_in_the_page(seen, field, value, &shown[field]));
        changes
    }

    /// A form shows only the first label, as the category, and sends that as the only one.
    fn labels_after_category(&self, seen: &Task) -> Option<Vec<String>> {
        let category = self.category().filter(|_| !self.is_whole_task())?;
        if self.body.get(LABELS).is_some_and(|labels| *labels != json(Vec::from_iter(category))) {
            return None;
        }
        let cut: String = seen.category().trim().chars().take(MAX_LABEL).collect();
        if [seen.category(), &cut].contains(&category.unwrap_or(DEFAULT_CATEGORY)) {
            return Some(seen.labels.clone());
        }
        let others = seen.labels.iter().skip(1).map(String::as_str).filter(|label| Some(*label) != category);
        Some(category.into_iter().chain(others).map(str::to_owned).collect())
    }

    /// Whether `sent` is only what the page makes of `shown`, by trimming it or having no option for it.
    fn is_lost_in_the_page(&self, seen: &Task, field: &str, sent: &Value, shown: &Value) -> bool {
        let is_form = self.category().is_some() && !self.is_whole_task();
        let text = |value: &Value| value.as_str().map(|text| text.trim().replace("\r\n", "\n"));
        match field {
            TITLE | DESCRIPTION => text(sent) == text(shown),
            DEPENDENCIES => serde_json::from_value(sent.clone()).is_ok_and(|ids| seen.dependency_ids == ids),
            // The rest are faults of the current dashboard's form. Only the old one's has efforts.
            _ if !is_form || self.body.contains_key(ESTIMATED_EFFORT) => false,
            OWNER => sent.is_null() && seen.owner.as_ref().is_some_and(|owner| !self.owners.contains(owner)),
            STATUS => match seen.status {
                _ if seen.is_archived() => *sent == json(Status::Archived),
                Status::Other(_) => *sent == json(Status::Backlog),
                _ => false,
            },
            REPEAT => sent.is_null() && seen.recurrence_rule.as_deref().and_then(Rule::parse).is_none(),
            _ => false,
        }
    }
}
