//! Files and rows that are refused.

use clawtray_engine::{Error, ErrorCode, ImportOptions};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::desk::{Desk, SKIP, counts, id};

#[test]
fn a_bad_row_is_named_by_its_line_and_stops_everything_unless_skipped() {
    let desk = Desk::new();
    let file = "Title,Category,Due\r\n\"two\r\nlines\",a,\r\n\r\nNotes,Docs, public,\r\nLate,,soon\r\n,a,\r\nFine,,\r\n";
    let error = desk.try_load(file, ImportOptions::default()).unwrap_err();
    assert_eq!(error.code(), Some(ErrorCode::BadRows));
    for cause in ["Line 5: It has 4 values", "Line 6: The due date is not valid: “soon”", "Line 7: The title"]
    {
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(!desk.has_tasks().unwrap());

    let report = desk.try_load(file, SKIP).unwrap();
    assert_eq!((report.added, Vec::from_iter(report.skipped.iter().map(|row| row.line))), (2, vec![5, 6, 7]));
}

#[test]
fn a_row_found_bad_while_writing_takes_the_others_back() {
    let desk = Desk::new();
    let file = format!("ID,Title,Project\n{0},One,Shed\n{0},Other,Shed", id(1));
    assert!(desk.refusal(file).contains("Line 3: It has the same id as line 2"));
    assert_eq!(desk.queue(9).unwrap(), []);
}

#[test]
fn each_refusal_names_its_cause() {
    let nested =
        |depth| format!("[\n{{\"title\": \"a\", \"metadata\": {}{}}}]", "[".repeat(depth), "]".repeat(depth));
    for (file, cause) in [
        ("", "column called Title"),
        ("Colour,Size\nred,1", "column called Title"),
        ("Title,Owner\n\"Open,a\nNext,b\n", "Line 2: A quote is opened and never closed"),
        ("Title,Status\na,Perhaps", "“Perhaps” is not a known status"),
        ("Title;Effort\na;1,500", "“1,500” is not a plain number"),
        ("Title,Due\na,2027-02-30", "“2027-02-30” is not a date"),
        ("Title\na\0b", "NUL"),
        ("[{\"title\": \"a\"},\n7]", "Line 2: A task must be an object"),
        ("[{\"title\": [\"a\"]}]", "not a single value"),
        ("[{\"title\": \"a\"},\n{\"title\"", "line 2"),
        ("{\"theme\": \"dark\"}", "missing field `tasks`"),
        (&nested(40), "nested more than 32 deep"),
        (&nested(100_000), "Line 2: It can't be read: recursion limit"),
    ] {
        let refusal = Desk::new().refusal(file);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(Desk::new().refusal(b"Title\nM\xfcller").contains("not UTF-8"));
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    let error = Desk::new().import(file.path(), &SKIP, drop).unwrap_err();
    assert!(error.to_string().contains("256 MiB"), "{error}");
}

fn damaged_file() -> impl Strategy<Value = String> {
    let value = r#"[1-3]|[0-9]{1,13}|[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}( 9:30)?|9999-12-31T23:00:00Z|done|\PC{0,4}|"#;
    let column =
        "id|parent|dependencies|due|created|updated|status|effort|project|project_id|metadata|projects";
    let table = (column, column, prop::collection::vec([value; 2], 0..6), any::<bool>());
    let whole = table.prop_map(|(a, b, rows, is_json)| {
        if is_json {
            json!(Vec::from_iter(rows.iter().map(|[x, y]| json!({"title": "é", &a: x, &b: y})))).to_string()
        } else {
            rows.iter().fold(format!("title,{a},{b}"), |file, [x, y]| format!("{file}\né,{x},{y}"))
        }
    });
    let damage = prop::collection::vec((any::<prop::sample::Index>(), "[\",;\r\n\\[\\]{}\0\u{feff}]?"), 0..3);
    (whole, damage).prop_map(|(mut file, damage)| {
        for (at, text) in damage {
            file.insert_str(file.floor_char_boundary(at.index(file.len())), &text);
        }
        file
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 20, ..ProptestConfig::default() })]

    #[test]
    fn any_file_is_refused_whole_or_imported_once(files in prop::collection::vec(damaged_file(), 25)) {
        let desk = Desk::new();
        for file in files {
            let had = desk.all_tasks().unwrap().len();
            let added = match desk.try_load(&file, SKIP) {
                Err(Error::Store(error)) => panic!("{error}"),
                Err(_) => 0,
                Ok(report) => {
                    prop_assert_eq!(&counts(&desk.try_load(&file, SKIP).unwrap())[..2], [0, 0]);
                    report.added as usize
                }
            };
            prop_assert_eq!(desk.all_tasks().unwrap().len(), had + added);
        }
        prop_assert!(desk.inconsistent_records().unwrap().is_empty());
    }
}
