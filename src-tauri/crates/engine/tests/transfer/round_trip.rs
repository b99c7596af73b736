//! Our own exports, read back.

use clawtray_engine::{ExportFormat, ProjectEdit};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::desk::{Desk, counts, fields, id};

fn full_desk() -> Desk {
    let desk = Desk::new();
    let add =
        |name: &str, parent| desk.edit_project(&ProjectEdit::Add { name: name.into(), parent }).unwrap().id;
    let home = add("Home", None);
    let [twin, empty] = [add("Home", Some(home)), add("Empty", Some(home))];
    desk.edit_project(&ProjectEdit::Archive { id: empty }).unwrap();
    let first = desk.add_task(&fields(json!({"title": "Typed", "project": home}))).unwrap().id;
    desk.add_task(&fields(json!({"title": "In the Inbox"}))).unwrap();
    desk.load(json!([
        {
            "id": id(1), "title": "long ".repeat(400), "description": " a\r\n\"b\", c\n", "status": "Painting",
            "priority": "low", "owner": "@ana", "labels": ["x, y", "z"], "project_id": twin,
            "start_date": "2027-01-01", "due_date": "2027-02-28", "recurrence_rule": "0 9 * * 1",
            "estimated_effort": 0.1, "actual_effort": -2, "metadata": {"a": [1, {"b": null}]},
            "dependency_ids": [first], "createdAt": "2027-02-01T01:02:03.004Z", "updatedAt": "2027-02-02T00:00:00Z",
        },
        {"title": "Done", "parent": first, "completed": true, "completed_at": "2027-01-03T00:00:00Z", "archived": true},
        {"title": "Gone", "deleted_at": "2027-01-04T00:00:00Z"},
    ]));
    desk
}

#[test]
fn an_export_reads_back_whole_into_an_empty_store() {
    let desk = full_desk();
    for format in [ExportFormat::Json, ExportFormat::Csv] {
        let (copy, file) = (Desk::new(), desk.dump(format));
        let report = copy.load(&file);
        assert_eq!((counts(&report), report.warnings), ([5, 0, 0], vec![]));
        assert_eq!(copy.all_tasks().unwrap(), desk.all_tasks().unwrap());
        assert_eq!(copy.dump(format), file);
        assert_eq!(counts(&desk.load(&file)), [0, 0, 5]);
    }
    assert_eq!(desk.column("projects")[0].as_array().unwrap().len(), 4);
    assert_eq!(desk.task(id(1)).unwrap().title.len(), 2_000);
}

#[test]
fn an_empty_store_exports_a_file_that_imports_as_nothing() {
    for format in [ExportFormat::Json, ExportFormat::Csv] {
        assert_eq!(counts(&Desk::new().load(Desk::new().dump(format))), [0, 0, 0]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 8, ..ProptestConfig::default() })]

    #[test]
    fn no_cell_runs_as_a_formula_and_each_reads_back_as_it_was(
        texts in prop::collection::vec(r#"['=+\-@ \t\r\n",;\[\]a]{1,5}"#, 100),
    ) {
        let (desk, copy) = (Desk::new(), Desk::new());
        let task = |text| json!({"title": format!("{text}x"), "description": text, "owner": text, "labels": [text]});
        desk.load(json!(Vec::from_iter(texts.iter().map(task))));
        let file = desk.dump(ExportFormat::Csv);
        for row in csv::Reader::from_reader(file.as_bytes()).records() {
            for cell in &row.unwrap() {
                prop_assert!(!cell.starts_with(['\t', '\r']) && !cell.trim().starts_with(['=', '+', '-', '@']), "{cell:?}");
            }
        }
        copy.load(file);
        prop_assert_eq!(copy.all_tasks().unwrap(), desk.all_tasks().unwrap());
    }
}
