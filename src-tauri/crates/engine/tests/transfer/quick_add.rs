use clawtray_engine::ProjectEdit;
use serde_json::json;

use crate::desk::{Desk, fields};

#[test]
fn what_is_typed_overrules_the_view() {
    let desk = Desk::new();
    for name in ["Home", "Work"] {
        desk.edit_project(&ProjectEdit::Add { name: name.into(), parent: None }).unwrap();
    }
    let view = fields(json!({"project": "Home", "owner": "ana", "due_date": "2027-01-06"}));
    desk.quick_add("Fix login fri +work", false, &view).unwrap();
    desk.quick_add("Fix login fri +work", true, &view).unwrap();

    assert_eq!(desk.column("title"), json!(["Fix login", "Fix login fri +work"]));
    assert_eq!(desk.column("project_name"), json!(["Work", "Home"]));
    assert_eq!(desk.column("due_date"), json!(["2027-01-08", "2027-01-06"]));
    assert_eq!(desk.column("owner"), json!(["ana", "ana"]));
}
