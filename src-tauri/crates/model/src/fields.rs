//! Named values: the form in which changes are stored, merged and sent.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

pub type Fields = serde_json::Map<String, Value>;

pub const TITLE: &str = "title";
pub const NAME: &str = "name";
pub const DESCRIPTION: &str = "description";
pub const STATUS: &str = "status";
pub const PRIORITY: &str = "priority";
pub const OWNER: &str = "owner";
pub const PROJECT: &str = "project_id";
pub const PARENT: &str = "parent_task_id";
pub const DEPENDENCIES: &str = "dependency_ids";
pub const LABELS: &str = "labels";
pub const START: &str = "start_date";
pub const DUE: &str = "due_date";
pub const ESTIMATED_EFFORT: &str = "estimated_effort";
pub const ACTUAL_EFFORT: &str = "actual_effort";
pub const REPEAT: &str = "recurrence_rule";
pub const METADATA: &str = "metadata";
pub const FILTERS: &str = "filters";
pub const SORT: &str = "sort";
pub const SHELF: &str = "shelf";

/// A field's name in a sentence.
pub fn label(field: &str) -> &str {
    match field {
        PROJECT => "project",
        PARENT => "parent task",
        DEPENDENCIES => "dependencies",
        START => "start date",
        DUE => "due date",
        ESTIMATED_EFFORT => "estimated effort",
        ACTUAL_EFFORT => "actual effort",
        REPEAT => "repeat rule",
        SHELF => "state",
        other => other,
    }
}

/// The names of `fields`, for a sentence: "title, due date".
pub fn labels<'a>(fields: impl IntoIterator<Item = &'a String>) -> String {
    fields.into_iter().map(|field| label(field)).collect::<Vec<_>>().join(", ")
}

/// The JSON form of one of our own types, none of which can fail to serialise.
pub fn json(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("model types are plain JSON")
}

/// A map of one field.
pub fn one(field: &str, value: impl Serialize) -> Fields {
    Fields::from_iter([(field.to_owned(), json(value))])
}

/// `field` as a `T`, if it is present and is one.
pub fn read<T: DeserializeOwned>(fields: &Fields, field: &str) -> Option<T> {
    T::deserialize(fields.get(field)?).ok()
}

/// Equality as JavaScript sees it, since every value passes through a JavaScript server: 2 is 2.0.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => a.len() == b.len() && a.iter().all(|(k, v)| holds(b, k, v)),
        _ => a == b,
    }
}

pub fn holds(fields: &Fields, field: &str, value: &Value) -> bool {
    fields.get(field).is_some_and(|held| same(held, value))
}

/// The entries of `to` that `from` does not hold.
pub fn changed(from: &Fields, to: &Fields) -> Fields {
    to.iter().filter(|(k, v)| !holds(from, k, v)).map(|(k, v)| (k.clone(), v.clone())).collect()
}

/// The entries of `from` under the names that `names` has.
pub fn pick(from: &Fields, names: &Fields) -> Fields {
    names.keys().filter_map(|name| Some((name.clone(), from.get(name)?.clone()))).collect()
}

/// Sets a field, or a key nested inside one. A null removes a nested key.
pub fn put(fields: &mut Fields, path: &[impl AsRef<str>], value: Value) {
    let Some((last, parents)) = path.split_last() else { return };
    let mut map = fields;
    for (depth, key) in parents.iter().enumerate() {
        // An empty object made on the way to nothing would later look like one that someone removed.
        if depth > 0 && value.is_null() && !map.get(key.as_ref()).is_some_and(Value::is_object) {
            return;
        }
        let slot = map.entry(key.as_ref()).or_insert(Value::Null);
        if !slot.is_object() {
            *slot = Value::Object(Fields::new());
        }
        map = slot.as_object_mut().expect("just made an object");
    }
    if value.is_null() && !parents.is_empty() {
        map.remove(last.as_ref());
    } else {
        map.insert(last.as_ref().to_owned(), value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_a_key_that_is_not_there_changes_nothing() {
        let mut fields = one(METADATA, Fields::new());
        put(&mut fields, &[METADATA, "openclaw", "preferred_model"], Value::Null);
        assert_eq!(fields, one(METADATA, Fields::new()));
    }
}
