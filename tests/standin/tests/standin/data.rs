//! Arranging what a server holds.

use std::sync::Arc;

use clawtray_standin::{Options, Server, sample};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde_json::json;

use crate::{ask, get};

const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

fn stopped(seed: u64) -> Server {
    Server::new(Options { seed, clock: Arc::new(|| NOW), ..Options::default() })
}

#[test]
fn a_seed_and_a_clock_decide_everything() {
    let list = |seed| {
        let server = stopped(seed);
        sample::demo(&server);
        sample::generate(&server, 200, seed);
        (get(&server, "/api/tasks/all"), get(&server, "/api/projects"))
    };
    assert_eq!(list(1), list(1));
    assert_ne!(list(1), list(2));
}

#[test]
fn generated_tasks_are_all_visible_and_none_is_recent() {
    let server = stopped(0);
    sample::generate(&server, 500, 0);
    assert_eq!(get(&server, "/api/tasks/all").1.as_array().unwrap().len(), 500);
    let cursor = NOW - SignedDuration::from_mins(30);
    assert_eq!(get(&server, &format!("/api/tasks/all?updated_since={cursor}")).1, json!([]));
}

#[test]
fn the_demo_shows_every_feature_and_hides_no_project() {
    let server = stopped(0);
    sample::demo(&server);
    let tasks = server.tasks();
    for name in ["parent_task_id", "execution_lock", "recurrence_rule", "completed_at", "archived_at"] {
        assert!(tasks.iter().any(|task| task[name].is_string()), "{name}");
    }
    assert!(tasks.iter().any(|task| task["due_date"] == "2027-01-15T00:00:00.000Z"));
    assert_eq!(get(&server, "/api/projects").1.as_array().unwrap().len(), server.projects().len());
}

#[test]
fn dates_come_back_as_recorded_from_real_servers() {
    for (zone, returned) in [
        ("Europe/Berlin", "2027-01-14T23:00:00.000Z"),
        ("America/Los_Angeles", "2027-01-15T08:00:00.000Z"),
        ("Pacific/Auckland", "2027-01-14T11:00:00.000Z"),
        ("Pacific/Kiritimati", "2027-01-14T10:00:00.000Z"),
        ("Pacific/Pago_Pago", "2027-01-15T11:00:00.000Z"),
    ] {
        let server = Server::new(Options { time_zone: TimeZone::get(zone).unwrap(), ..Options::default() });
        let fields = json!({ "title": "Date", "due_date": "2027-01-15" });
        let task = server.add_task(server.add_project("Garden"), fields);
        assert_eq!(server.task(task).unwrap()["due_date"], returned, "{zone}");
    }
}

#[test]
fn restoring_a_backup_loses_new_rows_and_never_reuses_their_ids() {
    let server = stopped(0);
    let project = server.add_project("Garden");
    let kept = server.add_task(project, json!({ "title": "Kept" }));
    let (backup, before) = (server.backup(), server.tasks());
    let lost = server.add_task(project, json!({ "title": "Lost" }));
    server.purge(kept);
    server.restore(backup);
    assert_eq!(server.tasks(), before);
    assert_ne!(server.add_task(project, json!({ "title": "New" })), lost);
}

#[test]
fn back_dated_rows_escape_a_cursor_and_raw_rows_do_not() {
    let server = stopped(0);
    let project = server.add_project("Garden");
    let (cursor, earlier) = (NOW - SignedDuration::from_mins(1), NOW - SignedDuration::from_mins(2));
    server.add_task_at(earlier, project, json!({ "title": "Slow" }));
    server.backdate(server.add_task(project, json!({ "title": "Moved" })), earlier);
    server.add_raw_row(json!(42));
    assert_eq!(get(&server, &format!("/api/tasks/all?updated_since={cursor}")).1, json!([42]));
}

#[test]
fn a_forced_status_survives_other_edits() {
    let server = stopped(0);
    let task = server.add_task(server.add_project("Garden"), json!({ "title": "Old" }));
    server.force_status(task, "drafting");
    assert_eq!(server.edit_task(task, json!({ "title": "New" }))["status"], "drafting");
}

#[test]
fn small_pieces_destroy_any_unescaped_character() {
    let server = stopped(0);
    server.set_piece_size(1);
    let (_, project) = ask(&server, "POST", "/api/projects", json!({ "name": "café" }));
    assert_eq!(project["name"], "caf\u{fffd}\u{fffd}");
}
