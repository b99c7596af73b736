//! Cuts a JSON array into its elements as the bytes arrive, so that a list of any length takes
//! little memory, and a row that does not parse costs only itself.

use crate::client::MAX_REPLY;

/// A row over [`MAX_REPLY`] is skipped. One that goes on past this is not going to end.
const MAX_SKIPPED: usize = 4 * MAX_REPLY;

#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub(crate) enum BadList {
    #[error("it is not a list")]
    NotAList,
    #[error("one of its rows is larger than {} MiB", MAX_SKIPPED >> 20)]
    RowTooLarge,
}

#[derive(Debug, Default)]
pub(crate) struct Rows {
    row: Vec<u8>,
    /// How long the row is so far, whether or not it is being kept.
    length: usize,
    /// 0 outside the array, 1 between its rows.
    depth: usize,
    in_string: bool,
    escaped: bool,
    ended: bool,
}

impl Rows {
    /// Whether the closing bracket has come.
    pub fn ended(&self) -> bool {
        self.ended
    }

    /// Calls `found` with each row that `chunk` completes.
    pub fn feed(&mut self, chunk: &[u8], mut found: impl FnMut(&[u8])) -> Result<(), BadList> {
        let (mut start, mut next) = (0, 0);
        while next < chunk.len() {
            if self.in_string && !self.escaped {
                let Some(plain) = memchr::memchr2(b'"', b'\\', &chunk[next..]) else { break };
                next += plain;
            }
            let (at, byte) = (next, chunk[next]);
            next += 1;
            if self.in_string {
                self.in_string = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
                continue;
            }
            match (self.depth, byte) {
                (0, b'[') => (self.depth, start, self.row) = (1, at + 1, Vec::new()),
                (0, _) if !byte.is_ascii_whitespace() => return Err(BadList::NotAList),
                (1, b',' | b']') => {
                    self.keep(&chunk[start..at])?;
                    if !self.row.trim_ascii().is_empty() || byte == b',' {
                        found(&self.row);
                    }
                    self.row.clear();
                    (start, self.length) = (at + 1, 0);
                    if byte == b']' {
                        self.ended = true;
                        return Ok(());
                    }
                }
                (_, b'"') => self.in_string = true,
                (_, b'{' | b'[') => self.depth += 1,
                (2.., b'}' | b']') => self.depth -= 1,
                _ => {}
            }
        }
        self.keep(&chunk[start..])
    }

    fn keep(&mut self, part: &[u8]) -> Result<(), BadList> {
        self.length += part.len();
        if self.length > MAX_REPLY {
            self.row.clear();
        } else {
            self.row.extend_from_slice(part);
        }
        if self.length > MAX_SKIPPED { Err(BadList::RowTooLarge) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use clawtray_model::Kind;
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::Value;

    use super::*;

    fn json() -> impl Strategy<Value = Value> {
        let text = prop_oneof![
            r#"[\\",\[\]{}é]{0,6}"#,
            Just("2027-01-14T11:00:00Z".into()),
            Just("9999-12-31T23:00:00Z".into())
        ];
        let leaf =
            prop_oneof![Just(Value::Null), any::<i32>().prop_map(Value::from), text.prop_map(Value::from)];
        leaf.prop_recursive(3, 24, 6, |inner| {
            let key = "title|name|labels|due_date|metadata|filters|status|deleted_at|dependency_ids|estimated_effort";
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::btree_map(key, inner, 0..6).prop_map(|map| Value::Object(map.into_iter().collect())),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_rows_are_the_same_wherever_the_chunks_break(list in prop::collection::vec(json(), 0..6), size in 1..40_usize) {
            let (mut rows, mut found) = (Rows::default(), Vec::<Value>::new());
            for chunk in serde_json::to_vec_pretty(&list).unwrap().chunks(size) {
                rows.feed(chunk, |row| found.push(serde_json::from_slice(row).unwrap())).unwrap();
            }
            prop_assert!(rows.ended());
            prop_assert_eq!(found, list);
        }

        #[test]
        fn rubbish_yields_no_more_than_was_fed(rubbish in r#"\[[\\",\[\]{} a]{0,60}"#) {
            let mut yielded = 0;
            let _ = Rows::default().feed(rubbish.as_bytes(), |row| yielded += row.len());
            prop_assert!(yielded < rubbish.len());
        }

        #[test]
        fn whatever_decodes_can_be_stored_and_read_back(mut row in json()) {
            if let Some(fields) = row.as_object_mut() {
                fields.extend(["id", "project_id"].map(|key| (key.into(), "00000000-0000-4000-8000-000000000001".into())));
            }
            for kind in [Kind::Task, Kind::Project, Kind::View] {
                if let Some(listed) = crate::decode::record(kind, row.clone(), None) {
                    let stored = serde_json::to_string(&listed.record).unwrap();
                    prop_assert_eq!(listed.record, serde_json::from_str(&stored).unwrap());
                }
            }
        }
    }
}
