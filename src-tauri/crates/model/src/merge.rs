//! Three-way merge, field by field. The server detects no conflicts, so this is where they are found.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Fields, fields::*};

/// A line merge takes time quadratic in the number of lines, so longer texts clash whole.
const MAX_MERGED_LINES: usize = 5_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Yours,
    Theirs,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Yours => Self::Theirs,
            Self::Theirs => Self::Yours,
        }
    }
}

/// One value that both sides changed, differently.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clash {
    /// The field, then any keys inside it.
    pub path: Vec<String>,
    pub before: Value,
    pub yours: Value,
    pub theirs: Value,
    /// Unset until the clash is settled.
    pub kept: Option<Side>,
}

impl Clash {
    pub fn of_field(field: &str, before: Value, yours: Value, theirs: Value) -> Self {
        Self { path: vec![field.to_owned()], before, yours, theirs, kept: None }
    }

    pub fn value(&self, side: Side) -> &Value {
        match side {
            Side::Yours => &self.yours,
            Side::Theirs => &self.theirs,
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Merged {
    /// The new value of each field in `yours`.
    pub fields: Fields,
    pub clashes: Vec<Clash>,
}

/// Carries the edit from `before` to `yours` over to `theirs`. `winner` takes each clash.
pub fn merge(before: &Fields, yours: &Fields, theirs: &Fields, winner: Side) -> Merged {
    let mut merger = Merger { winner, path: Vec::new(), clashes: Vec::new() };
    let fields = yours
        .iter()
        .filter_map(|(name, value)| {
            let merged = merger.entry(name, before.get(name), Some(value), theirs.get(name))?;
            Some((name.clone(), merged))
        })
        .collect();
    Merged { fields, clashes: merger.clashes }
}

struct Merger {
    winner: Side,
    path: Vec<String>,
    clashes: Vec<Clash>,
}

/// A value, or the absence of its key.
type Slot<'a> = Option<&'a Value>;

impl Merger {
    fn entry(&mut self, key: &str, before: Slot, yours: Slot, theirs: Slot) -> Option<Value> {
        let equal = |a: Slot, b: Slot| a.zip(b).map_or(a == b, |(a, b)| same(a, b));
        if equal(before, yours) || equal(yours, theirs) {
            return theirs.cloned();
        }
        if equal(before, theirs) {
            return yours.cloned();
        }
        self.path.push(key.to_owned());
        let merged = self.combine(before, yours, theirs).or_else(|| self.clash(before, yours, theirs));
        self.path.pop();
        merged
    }

    /// Both sides' edits in one value, where the field's type allows it.
    fn combine(&mut self, before: Slot, yours: Slot, theirs: Slot) -> Option<Value> {
        let field = (self.path.len() == 1).then(|| self.path[0].as_str());
        match (field, yours?, theirs?) {
            (Some(LABELS | DEPENDENCIES), Value::Array(yours), Value::Array(theirs)) => {
                let mut merged = merge_sets(before?.as_array()?, yours, theirs);
                if field == Some(DEPENDENCIES) {
                    merged.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
                }
                Some(merged.into())
            }
            (Some(DESCRIPTION), Value::String(yours), Value::String(theirs)) => {
                merge_lines(before?.as_str()?, yours, theirs).map(Value::String)
            }
            (_, Value::Object(yours), Value::Object(theirs)) => {
                let keys: BTreeSet<&String> = yours.keys().chain(theirs.keys()).collect();
                let entries = keys.into_iter().filter_map(|key| {
                    let before = before.and_then(|before| before.get(key));
                    Some((key.clone(), self.entry(key, before, yours.get(key), theirs.get(key))?))
                });
                Some(Value::Object(entries.collect()))
            }
            _ => None,
        }
    }

    fn clash(&mut self, before: Slot, yours: Slot, theirs: Slot) -> Option<Value> {
        let owned = |slot: Slot| slot.cloned().unwrap_or_default();
        self.clashes.push(Clash {
            path: self.path.clone(),
            before: owned(before),
            yours: owned(yours),
            theirs: owned(theirs),
            kept: Some(self.winner),
        });
        match self.winner {
            Side::Yours => yours.cloned(),
            Side::Theirs => theirs.cloned(),
        }
    }
}

/// The first label is the task's category, so it is theirs unless you have changed it.
fn merge_sets(before: &[Value], yours: &[Value], theirs: &[Value]) -> Vec<Value> {
    let [had, you_have, they_have] = [before, yours, theirs].map(HashSet::<&Value>::from_iter);
    let kept = yours.iter().filter(|item| they_have.contains(item) || !had.contains(item));
    let added = theirs.iter().filter(|item| !had.contains(item) && !you_have.contains(item));
    let mut merged: Vec<Value> = kept.chain(added).cloned().collect();
    if before.first().is_none_or(|first| yours.first() == Some(first))
        && let Some(place) = merged.iter().position(|item| Some(item) == theirs.first())
    {
        merged[..=place].rotate_right(1);
    }
    merged
}

fn merge_lines(before: &str, yours: &str, theirs: &str) -> Option<String> {
    if [before, yours, theirs].iter().any(|text| text.lines().count() > MAX_MERGED_LINES) {
        return None;
    }
    // With every line terminated, adding one at the end does not also change the one before it.
    let [before, yours, theirs] = [before, yours, theirs].map(|text| format!("{text}\n"));
    let mut merged = diffy::merge(&before, &yours, &theirs).ok()?;
    merged.pop();
    Some(merged)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    fn merged(field: &str, before: Value, yours: Value, theirs: Value) -> (Value, Vec<Clash>) {
        let result = merge(&one(field, before), &one(field, yours), &one(field, theirs), Side::Yours);
        (result.fields[field].clone(), result.clashes)
    }

    #[test]
    fn labels_merge_as_sets() {
        let result = merged(LABELS, json!(["a", "b", "c"]), json!(["y", "a", "b"]), json!(["b", "c", "t"]));
        assert_eq!(result, (json!(["y", "b", "t"]), vec![]));
    }

    #[test]
    fn adding_a_label_leaves_the_category_to_them() {
        assert_eq!(merged(LABELS, json!([]), json!(["y"]), json!(["a"])).0, json!(["a", "y"]));
        assert_eq!(merged(LABELS, json!(["a"]), json!(["a", "y"]), json!(["b"])).0, json!(["b", "y"]));
    }

    #[test]
    fn metadata_merges_by_nested_key() {
        let (value, clashes) = merged(
            METADATA,
            json!({"gone": 1, "openclaw": {"model": "a", "runtime": 1}}),
            json!({"openclaw": {"model": "b", "runtime": 1}}),
            json!({"gone": 1, "new": 2, "openclaw": {"model": "c", "runtime": 2}}),
        );
        assert_eq!(value, json!({"new": 2, "openclaw": {"model": "b", "runtime": 2}}));
        assert_eq!(clashes.len(), 1);
        assert_eq!(clashes[0].path, ["metadata", "openclaw", "model"]);
        assert_eq!((&clashes[0].yours, &clashes[0].theirs), (&json!("b"), &json!("c")));
    }

    #[test]
    fn descriptions_merge_by_line() {
        let result = merged(DESCRIPTION, json!("a\nb"), json!("A\nb"), json!("a\nb\nagent's note"));
        assert_eq!(result, (json!("A\nb\nagent's note"), vec![]));
    }

    #[test]
    fn the_same_line_changed_twice_is_a_clash_that_keeps_both_texts() {
        let (value, clashes) = merged(DESCRIPTION, json!("a"), json!("b"), json!("c"));
        assert_eq!((value, &clashes[0].before, &clashes[0].theirs), (json!("b"), &json!("a"), &json!("c")));
    }

    #[test]
    fn a_whole_number_equals_its_decimal_form() {
        assert_eq!(merged(ESTIMATED_EFFORT, json!(2), json!(3), json!(2.0)), (json!(3), vec![]));
    }

    fn metadata() -> impl Strategy<Value = Fields> {
        let leaf = (0..3).prop_map(Value::from);
        let value = leaf.prop_recursive(2, 8, 3, |inner| {
            prop::collection::btree_map("[ab]", inner, 0..3)
                .prop_map(|map| Value::Object(map.into_iter().collect()))
        });
        prop::collection::btree_map("[abc]", value, 0..4).prop_map(|map| one(METADATA, map))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn sides_are_treated_alike(before in metadata(), a in metadata(), b in metadata()) {
            let (ab, ba) = (merge(&before, &a, &b, Side::Yours), merge(&before, &b, &a, Side::Theirs));
            prop_assert_eq!(ab.fields, ba.fields);
            prop_assert_eq!(ab.clashes.len(), ba.clashes.len());
        }

        #[test]
        fn the_clashes_alone_turn_one_outcome_into_the_other(before in metadata(), a in metadata(), b in metadata()) {
            let mut won = merge(&before, &a, &b, Side::Yours);
            for clash in won.clashes {
                put(&mut won.fields, &clash.path, clash.theirs);
            }
            prop_assert_eq!(won.fields, merge(&before, &a, &b, Side::Theirs).fields);
        }
    }
}
