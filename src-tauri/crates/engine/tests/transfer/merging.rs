//! Importing over what is already here.

use clawtray_engine::{ExportFormat, TaskEdit};
use serde_json::json;

use crate::desk::{Desk, counts, fields, id};

#[test]
fn importing_twice_adds_nothing_but_identical_rows_stay_two() {
    let desk = Desk::new();
    let file = "Title,Project\nWater,Garden\nWater,Garden\nRake,";
    assert_eq!(counts(&desk.load(file)), [3, 0, 0]);
    let before = desk.dump(ExportFormat::Json);
    assert_eq!(counts(&desk.load(file)), [0, 0, 3]);
    assert_eq!(desk.dump(ExportFormat::Json), before);
}

#[test]
fn row_numbers_in_two_files_are_not_the_same_task() {
    let desk = Desk::new();
    desk.load("ID,Title\n1,Water");
    assert_eq!(counts(&desk.load("ID,Title\n1,Pay rent")), [1, 0, 0]);
}

#[test]
fn only_a_provably_newer_row_updates_and_only_in_its_own_columns() {
    let desk = Desk::new();
    desk.load(json!([{
        "id": id(1), "title": "Old", "description": "Kept", "labels": ["a", "b"], "status": "review",
        "updatedAt": "2027-01-02T00:00:00Z",
    }]));
    let file = |updated| format!("ID,Text,Category,Completed,Updated At\n{},New,c,false,{updated}", id(1));
    for unproven in ["", "2027-01-01T00:00:00Z", "2027-01-02T00:00:00Z", "2027-01-03 00:00"] {
        assert_eq!(counts(&desk.load(file(unproven))), [0, 0, 1], "{unproven}");
    }
    assert_eq!(counts(&desk.load(file("2027-01-03T00:00:00Z"))), [0, 1, 0]);
    let task = desk.titled("New");
    assert_eq!(json!([task.description, task.labels, task.status]), json!(["Kept", ["c", "b"], "review"]));
    assert!(desk.inconsistent_records().unwrap().is_empty());
}

#[test]
fn a_newer_row_does_not_undo_an_edit_that_it_knows_nothing_of() {
    let desk = Desk::new();
    desk.load(json!([{"id": id(1), "title": "Old"}]));
    desk.edit_tasks(&TaskEdit::new(id(1), fields(json!({"title": "Mine"})))).unwrap();
    desk.load(json!([{"id": id(1), "title": "Old", "owner": "ana", "archived": true, "updatedAt": "2027-01-07T00:00:00Z"}]));
    let task = desk.titled("Mine");
    assert_eq!((task.owner.as_deref(), task.archived), (Some("ana"), true));
}

#[test]
fn an_import_is_one_step_of_undo() {
    let desk = Desk::new();
    desk.load(json!([{"id": id(1), "title": "Old"}]));
    let queued = desk.queue(9).unwrap().len();
    desk.load(json!([
        {"id": id(1), "title": "New", "updatedAt": "2027-01-07T00:00:00Z"},
        {"title": "Child", "parent": id(2)},
        {"id": id(2), "title": "Parent", "project": "Shed"},
    ]));
    assert_eq!(desk.undo().unwrap().unwrap().skipped, None);
    assert_eq!(desk.column("title"), json!(["Old"]));
    assert!(desk.find_project("Shed").is_err());
    // The change of title, and its undoing.
    assert_eq!(desk.queue(9).unwrap().len(), queued + 2);

    desk.redo().unwrap();
    assert_eq!(desk.column("title"), json!(["New", "Parent", "Child"]));
}
