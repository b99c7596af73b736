//! What becomes of a value on its way through the database.

use jiff::{SignedDuration, tz::TimeZone};
use serde_json::json;

use crate::api::*;

#[tokio::test]
async fn odd_values_are_kept_in_odd_forms() {
    for api in servers().await {
        let id = api.task().await;
        for (name, sent, stored) in [
            ("estimated_effort", json!(1.5), json!("1.5")),
            ("estimated_effort", json!("1.50"), json!("1.50")),
            ("estimated_effort", json!("1e3"), json!("1000")),
            ("estimated_effort", json!("NaN"), json!("NaN")),
            ("actual_effort", json!(-1.0), json!("-1")),
            ("title", json!(5), json!("5")),
            ("labels", json!(["a", null, "a", 1]), json!(["a", null, "a", "1"])),
            ("labels", json!([["a"], ["b"]]), json!([["a"], ["b"]])),
            ("labels", json!(["a,\"b\"", "{}", ""]), json!(["a,\"b\"", "{}", ""])),
            ("metadata", json!(5), json!(5)),
            ("metadata", json!("\"text\""), json!("text")),
            ("metadata", json!([]), json!({})),
            ("metadata", json!({ "n": 1.0, "f": 0.1 }), json!({ "n": 1, "f": 0.1 })),
            ("metadata", json!({ "n": (1_u64 << 53) + 1 }), json!({ "n": 1_u64 << 53 })),
        ] {
            let task = api.edit(&id, json!({ name: sent })).await.ok();
            assert_eq!(task[name], stored, "{name}: {sent}");
        }
    }
}

#[tokio::test]
async fn bad_values_are_refused_in_the_databases_words() {
    let nul = "invalid byte sequence for encoding \"UTF8\": 0x00";
    let syntax = "invalid input syntax for type";
    for api in servers().await {
        let id = api.task().await;
        for (name, sent, message) in [
            ("title", json!("a\0"), nul.into()),
            ("labels", json!(["\0"]), nul.into()),
            ("labels", json!("a"), "malformed array literal: \"a\"".into()),
            ("labels", json!(["a", ["b"]]), r#"malformed array literal: "{"a",{"b"}}""#.into()),
            ("metadata", json!({ "a": "\0" }), "unsupported Unicode escape sequence".into()),
            ("metadata", json!("text"), format!("{syntax} json")),
            ("metadata", json!([1]), format!("{syntax} json")),
            ("estimated_effort", json!("much"), format!("{syntax} numeric: \"much\"")),
            ("due_date", json!("soon"), format!("{syntax} date: \"soon\"")),
            ("due_date", json!("2027-02-30"), "date/time field value out of range".into()),
            ("execution_lock", json!(false), format!("{syntax} timestamp with time zone")),
            ("parent_task_id", json!("x"), format!("{syntax} uuid: \"x\"")),
        ] {
            api.create(json!({ name: sent })).await.fails(400, &message);
            api.edit(&id, json!({ name: sent })).await.fails(400, &message);
        }
        let empty = api.edit(&id, json!({ "due_date": "" })).await;
        empty.fails(400, &format!("{syntax} date: \"\""));
    }
}

/// How far the server is ahead of UTC on a date, judged by how that date comes back.
async fn offset_on(api: &Api, date: &str) -> SignedDuration {
    let task = api.create(json!({ "due_date": date, "start_date": date })).await.created();
    assert_eq!(task["due_date"], task["start_date"]);
    instant(&json!(format!("{date}T00:00:00Z"))).duration_since(instant(&task["due_date"]))
}

#[tokio::test]
async fn a_date_comes_back_as_local_midnight_and_slips_if_echoed_east_of_greenwich() {
    for api in servers().await {
        let offset = offset_on(&api, "2027-01-15").await;
        assert!((-12..=14).contains(&offset.as_hours()) && offset.as_secs() % 900 == 0);

        let task = api.create(json!({ "due_date": "2027-01-15" })).await.created();
        let echoed = api.edit(&id_of(&task), json!({ "due_date": task["due_date"] })).await.ok();
        let slip = instant(&task["due_date"]).duration_since(instant(&echoed["due_date"]));
        assert_eq!(slip.as_hours(), if offset.is_positive() { 24 } else { 0 });
    }
}

#[tokio::test]
async fn tombstone_times_are_wrong_by_the_servers_offset() {
    for api in servers().await {
        let id = api.task().await;
        let archived = api.act(&id, "archive", json!({})).await.ok()["task"].take();
        api.remove(&id).await.ok();
        for (task, name) in [(archived, "archived_at"), (api.read(&id).await, "deleted_at")] {
            let changed = instant(&task["updated_at"]);
            // On a day that the clocks change, the offset is that of one midnight or the next.
            let day = TimeZone::UTC.to_datetime(changed).date();
            let offsets = [
                offset_on(&api, &day.to_string()).await,
                offset_on(&api, &day.tomorrow().unwrap().to_string()).await,
            ];
            assert!(offsets.contains(&changed.duration_since(instant(&task[name]))), "{task}");
        }
    }
}
