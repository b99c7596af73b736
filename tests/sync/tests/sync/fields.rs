//! Each field's way to the server and back.

use clawtray_engine::{Health, TaskEdit};
use clawtray_standin::Flavour;
use clawtray_sync_tests::fields;
use serde_json::{Value, json};

use crate::world::{World, servers, standins};

#[tokio::test]
async fn values_that_the_server_mishandles_reach_another_device_as_written() {
    for world in servers().await {
        let values = [
            json!({"title": "[]", "description": "[]", "owner": "[]"}),
            json!({"title": "Effort", "estimated_effort": 0.0, "actual_effort": 1.5}),
            json!({"title": "Dates", "start_date": "2027-07-01", "due_date": "2028-02-29"}),
            json!({"title": "Grüße 日本 🦀", "description": "é🦀".repeat(50_000), "labels": ["ü"]}),
            json!({"title": "Done", "status": "completed", "metadata": {"content": "x", "n": [1, {"a": null}]}}),
            json!({"title": "Away", "archived": true}),
        ];
        let device = world.device().await;
        let pairs = values.map(|value| {
            let edited = device.add(world.here(json!({"title": "Plain"})));
            device.set(edited, value.clone());
            ([device.add(world.here(value.clone())), edited], value)
        });
        assert_eq!(device.drain().await.health, Health::Synced);
        let other = world.device().await;
        for (ids, value) in pairs {
            for (id, (field, value)) in
                ids.iter().flat_map(|id| value.as_object().unwrap().iter().map(move |it| (id, it)))
            {
                assert!(other.shown(*id)[field] == *value, "{field}");
            }
        }
    }
}

#[tokio::test]
async fn every_optional_field_can_be_cleared() {
    for world in servers().await {
        let full = json!({
            "description": "x", "owner": "scout", "labels": ["a"], "metadata": {"a": 1},
            "due_date": "2027-01-15", "estimated_effort": 2,
        });
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        let (blank, cleared) =
            (world.task(id), fields(full.clone()).into_iter().map(|(field, _)| (field, Value::Null)));
        for set in [full.clone(), cleared.collect()] {
            device.set(id, set);
            device.drain().await;
        }
        fields(full).keys().for_each(|field| assert_eq!(world.task(id)[field], blank[field], "{field}"));
    }
}

#[tokio::test]
async fn efforts_and_large_numbers_that_the_server_rounds_still_count_as_sent() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        device.set(id, json!({"estimated_effort": 1.0 / 3.0, "metadata.n": (1_u64 << 53) + 1}));
        assert_eq!(device.drain().await.health, Health::Synced);
        let stored: f64 = world.task(id)["estimated_effort"].as_str().unwrap().parse().unwrap();
        assert_eq!(device.shown(id)["estimated_effort"], stored);
    }
}

#[tokio::test(start_paused = true)]
async fn what_the_server_could_not_store_is_refused_when_typed() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        for set in [
            json!({"title": ""}),
            json!({"owner": "a\0"}),
            json!({"content": "x"}),
            json!({"completed_at": null}),
        ] {
            assert!(device.edit_tasks(&TaskEdit::new(id, fields(set))).is_err());
        }
        assert_eq!(device.queue(9).unwrap(), []);
    }
}

#[tokio::test]
async fn completion_follows_the_status_and_the_archived_status_can_be_restored() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Plant", "status": "completed"})).await;
        assert_eq!(device.shown(id)["completed"], true);
        for completed in [false, true, false] {
            device.set(id, json!({"completed": completed}));
            device.drain().await;
        }
        assert_eq!(
            [&device.shown(id)["completed"], &device.shown(id)["completed_at"]],
            [&json!(false), &Value::Null]
        );

        world.edit(id, json!({"status": "archived"}));
        device.drain().await;
        assert_eq!(device.shown(id)["archived"], true);
        device.set(id, json!({"archived": false}));
        device.drain().await;
        assert_eq!(world.task(id)["status"], "backlog");
    }
}

#[tokio::test(start_paused = true)]
async fn dates_are_right_in_every_zone_once_one_has_been_written() {
    let zones = [
        "UTC",
        "Asia/Kathmandu",
        "Pacific/Auckland",
        "Pacific/Kiritimati",
        "Pacific/Pago_Pago",
        "Pacific/Honolulu",
    ];
    for (flavour, zone) in Flavour::ALL.into_iter().flat_map(|flavour| zones.map(|zone| (flavour, zone))) {
        let world = World::standin(flavour, zone, "").await;
        let (device, theirs) = world.shared(json!({"title": "Theirs", "due_date": "2027-01-15"})).await;
        let ours = device.add(world.here(json!({"title": "Ours", "due_date": "2027-01-15"})));
        device.set(theirs, json!({"archived": true}));
        assert_eq!(device.drain().await.health, Health::Synced, "{zone}");
        assert_eq!(world.task(ours)["due_date"], world.task(theirs)["due_date"], "{zone}");
        assert_eq!(
            [&device.shown(ours)["due_date"], &device.shown(theirs)["due_date"]],
            ["2027-01-15"; 2],
            "{zone}"
        );
        assert_eq!(device.shown(theirs)["archived"], true);
    }
}
