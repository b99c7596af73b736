//! Replies that are huge, endless, cut short or malformed.

use clawtray_engine::Urge;
use clawtray_standin::{Fault, Flavour};
use serde_json::json;

use crate::world::{World, standin, standins};

/// The old server is first asked for every project's tasks at once, which it refuses.
fn task_list(world: &World) -> &'static str {
    if world.flavour == Flavour::Old { "true&project_id" } else { "tasks/all" }
}

#[tokio::test(start_paused = true)]
async fn odd_rows_cost_only_themselves() {
    for world in standins().await {
        let odd = world.add(json!({"title": "Odd", "labels": [[null, "a"], ["a", "b"]], "metadata": 7}));
        world.edit(odd, json!({"estimated_effort": "NaN", "actual_effort": 1.5}));
        world.server().force_status(odd, "on_the_moon");
        for row in [json!(null), json!([1]), json!({"id": 5}), json!({"id": odd, "title": {}})] {
            world.server().add_raw_row(row);
        }
        let (device, good) = world.shared(json!({"title": "Good"})).await;
        let shown = device.shown(odd);
        assert_eq!(
            json!(["labels", "estimated_effort", "actual_effort", "status"].map(|field| &shown[field])),
            json!([["a", "b"], null, 1.5, "on_the_moon"])
        );
        assert_eq!((device.all_tasks().unwrap().len(), &device.shown(good)["title"]), (2, &json!("Good")));
    }
}

#[tokio::test]
async fn a_list_that_is_cut_short_gives_its_good_rows_and_removes_nothing() {
    for world in standins().await.into_iter().map(World::over_sockets) {
        (0..10).for_each(|_| _ = world.add(json!({"title": "Old"})));
        let device = world.device().await;
        (0..90).for_each(|_| _ = world.add(json!({"title": "New"})));
        world.fail("GET", task_list(&world), Fault::CutBody);
        assert!(!device.sync(Urge::Full).await.unwrap().online);
        assert!((40..100).contains(&device.all_tasks().unwrap().len()));
        assert_eq!(device.conflicts(9).unwrap(), []);

        device.drain().await;
        assert_eq!(device.all_tasks().unwrap().len(), 100);
    }
}

#[tokio::test(start_paused = true)]
async fn an_endless_or_silent_reply_is_given_up_on() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        for (method, path) in [("GET", task_list(&world)), ("GET", "stats"), ("PATCH", "")] {
            for fault in [Fault::EndlessBody, Fault::HoldAfter] {
                let title = format!("{method} {path} {fault:?}");
                device.set(id, json!({"title": title}));
                let met = world.fail(method, path, fault);
                assert_eq!(device.round().await.online, method == "PATCH", "{title}");
                device.drain().await;
                assert_eq!((met.hits(), &world.task(id)["title"]), (1, &json!(title)));
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_task_too_large_to_read_does_not_stop_the_others_from_syncing() {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    let huge =
        world.here(json!({"id": uuid::Uuid::max(), "title": "Huge", "description": "x".repeat(17 << 20)}));
    world.fail(
        "GET",
        "tasks/all",
        Fault::Reply(
            200,
            json!([huge, {"id": id, "project_id": world.project, "title": "After"}]).to_string(),
        ),
    );
    assert!(device.round().await.online);
    assert_eq!((device.all_tasks().unwrap().len(), &device.shown(id)["title"]), (1, &json!("After")));
}

#[tokio::test(start_paused = true)]
async fn a_known_task_that_becomes_unreadable_is_kept_and_stops_nothing() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Kept"})).await;
        world.edit(id, json!({"metadata": (0..110).fold(json!(1), |inner, _| json!({"a": inner}))}));
        assert!(device.sync(Urge::Full).await.unwrap().online);
        assert_eq!((&device.shown(id)["title"], device.conflicts(9).unwrap()), (&json!("Kept"), Vec::new()));
    }
}

#[tokio::test(start_paused = true)]
async fn an_empty_list_removes_nothing() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Kept"})).await;
        world.fail("GET", "tasks/all", Fault::Reply(200, "[]".into()));
        device.sync(Urge::Full).await.unwrap();
        assert_eq!((&device.shown(id)["title"], device.conflicts(9).unwrap()), (&json!("Kept"), Vec::new()));
    }
}
