//! The kinds of file that are understood.

use clawtray_engine::{DateOrder, ErrorCode, ImportOptions};
use serde_json::json;

use crate::desk::{Desk, counts, id};

#[test]
fn the_dashboards_state_and_its_legacy_list_are_read() {
    let desk = Desk::new();
    desk.load(
        json!([{"id": 1714320000000_u64, "text": "Oil the gate", "category": "Home", "completed": true}]),
    );
    desk.load(json!({"version": 3, "theme": "dark", "tasks": [{
        "id": id(1), "text": "Prune", "project_id": id(9), "estimated_effort": "1.50", "execution_lock": false,
    }]}));
    assert_eq!(desk.column("status"), json!(["completed", "backlog"]));
    assert_eq!(desk.column("labels"), json!([["Home"], []]));
    assert_eq!(desk.column("estimated_effort"), json!([null, 1.5]));
    assert_eq!(desk.column("project_name"), json!(["Inbox", "Inbox"]));
}

#[test]
fn a_spreadsheet_is_read_however_it_was_saved() {
    let sheet = "Tasks,,,,\n\n TASK NAME ,due_date,Tags,Done,Project\n,,,,\n\"Säen, gießen\" ,15 Jan 2027,a,x,Garden\nRake\n";
    for file in [
        sheet.to_owned(),
        format!("\u{feff}sep=;\r\n{}", sheet.replace(',', ";").replace("n; g", "n, g").replace('\n', "\r\n")),
        sheet.replace(',', "\t").replace("n\t g", "n, g").replace('\n', "\r"),
    ] {
        let desk = Desk::new();
        assert_eq!(desk.load(file).warnings, []);
        assert_eq!(desk.column("title"), json!(["Säen, gießen", "Rake"]));
        assert_eq!(desk.column("due_date"), json!(["2027-01-15", null]));
        assert_eq!(desk.column("completed"), json!([true, false]));
        assert_eq!(desk.column("project_name"), json!(["Garden", "Inbox"]));
    }
}

#[test]
fn usual_words_for_values_are_understood_and_unknown_columns_are_named() {
    let desk = Desk::new();
    let report =
        desk.load("Title;Status;Priority;Effort;Colour\na;In Progress;Urgent;1,5;\nb;Done.;normal;2;red");
    assert_eq!(desk.column("status"), json!(["in_progress", "completed"]));
    assert_eq!(desk.column("priority"), json!(["critical", "medium"]));
    assert_eq!(desk.column("estimated_effort"), json!([1.5, 2.0]));
    assert_eq!(report.warnings[0].to_string(), "Line 3: No field of a task matches “Colour”.");
}

#[test]
fn every_spelling_of_a_date_lands_on_its_day() {
    let spellings = [
        "2027-01-15",
        "2027-01-14T23:00:00.000Z",
        "2027-01-15T08:00:00Z",
        "2027-01-14T11:00:00.000Z",
        "2027-01-15T17:32:10Z",
        "2027-01-15T00:00:00+13:00",
        "2027-01-15T18:00:00-05:00",
        "2027-01-15 23:00",
        "2027/1/15",
        "20270115",
        "15.01.2027",
        "15/1/27",
        "1/15/2027 3:00 PM",
        "15-Jan-27",
        "Friday, January 15th, 2027",
        "46402",
    ];
    let desk = Desk::new();
    desk.load(json!(spellings.map(|due| json!({"title": due, "due": due}))));
    assert_eq!(desk.column("due_date"), json!(spellings.map(|_| "2027-01-15")));

    desk.load(json!([{"id": id(1), "title": "A server's midnight", "due": "2027-01-14T18:00:00-05:00"}]));
    assert_eq!(json!(desk.task(id(1)).unwrap().due_date), "2027-01-15");
}

#[test]
fn the_order_of_day_and_month_comes_from_the_file_or_the_user_and_is_never_guessed() {
    let file = "Title,Due\na,03/03/2027\nb,01/02/2027\n";
    for unclear in [file.to_owned(), format!("{file}c,13/02/2027\nd,02/13/2027")] {
        let error = Desk::new().try_load(unclear, ImportOptions::default()).unwrap_err();
        assert_eq!(error.code(), Some(ErrorCode::AmbiguousDates));
        assert!(error.to_string().starts_with("Line 3: “01/02/2027”"), "{error}");
    }
    for (more, date_order, due) in [
        ("c,13/02/2027", None, "2027-02-01"),
        ("c,02/13/2027", None, "2027-01-02"),
        ("", Some(DateOrder::Dmy), "2027-02-01"),
        ("", Some(DateOrder::Mdy), "2027-01-02"),
    ] {
        let desk = Desk::new();
        desk.try_load(format!("{file}{more}"), ImportOptions { date_order, skip_bad_rows: false }).unwrap();
        assert_eq!(desk.column("due_date")[1], due);
    }
}

#[test]
fn links_are_made_in_any_order_and_left_out_where_they_dangle_or_circle() {
    let desk = Desk::new();
    let report = desk.load(
        "ID,Title,Parent,Depends on,Project\n1,child,2,\n2,parent,,1,Shed\n3,orphan,99,\n4,hen,,5\n5,egg,,4\n6,self,6,",
    );
    let [child, parent, hen, egg] = ["child", "parent", "hen", "egg"].map(|title| desk.titled(title));
    assert_eq!(counts(&report), [6, 0, 0]);
    assert_eq!((child.parent_task_id, child.project_id), (Some(parent.id), parent.project_id));
    assert_eq!(
        [parent.dependency_ids, hen.dependency_ids, egg.dependency_ids],
        [vec![child.id], vec![egg.id], vec![]]
    );
    assert_eq!(["orphan", "self"].map(|title| desk.titled(title).parent_task_id), [None, None]);
    assert_eq!(Vec::from_iter(report.warnings.iter().map(|warning| warning.line)), [4, 6, 7]);
}
