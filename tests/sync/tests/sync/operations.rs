//! The five operations, from the edit to the server.

use std::{collections::BTreeSet, time::Duration};

use clawtray_engine::{
    Event, Health,
    model::{Side, fields::json},
};
use clawtray_standin::{Fault, Flavour};
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::world::{servers, standin, standins};

#[tokio::test]
async fn edits_go_up_and_an_agents_come_down() {
    for world in servers().await {
        let theirs = world.add(json!({"title": "Water the ferns"}));
        let device = world.device().await;
        let ours = device.add(world.here(json!({"title": "Plant tulips", "due_date": "2027-01-15"})));
        let loose = device.add(json!({"title": "In the Inbox"}));
        device.set(theirs, json!({"completed": true, "labels": ["garden"]}));
        assert_eq!(device.drain().await.health, Health::Synced);
        assert_eq!(world.task(ours)["title"], "Plant tulips");
        assert_eq!(world.task(loose)["title"], "In the Inbox");
        assert_eq!(world.task(theirs)["status"], "completed");

        world.edit(ours, json!({"owner": "scout"}));
        for (set, mark) in [("archived", "archived_at"), ("deleted", "deleted_at")] {
            for on in [true, false] {
                device.set(theirs, json!({set: on}));
                device.drain().await;
                assert_eq!(world.task(theirs)[mark].is_string(), on);
            }
        }
        assert_eq!(device.shown(ours)["owner"], "scout");
        assert_eq!(device.shown(ours)["due_date"], "2027-01-15");
        assert_eq!(world.tasks().len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn each_operation_has_its_queue_item_and_its_request() {
    for world in standins().await {
        let device = world.device().await;
        let id = device.add(world.here(json!({"title": "Plant tulips"})));
        let item = json(device.queued());
        let (milliseconds, random) = item["id"].as_str().unwrap().split_once('-').unwrap();
        assert_eq!((milliseconds, random.len()), (&*item["timestamp"].to_string(), 9));
        let shape = ["operation", "taskId", "status", "retries", "retryAt"].map(|key| &item[key]);
        assert_eq!(json(shape), json!(["create", null, "pending", 0, null]));
        assert_eq!(item["data"]["title"], "Plant tulips");
        device.drain().await;
        let [(request, body)] = world.writes().try_into().unwrap();
        assert_eq!((&*request, &body["id"]), ("POST /api/tasks", &json!(id)));

        for (set, operation, request, body) in [
            (json!({"priority": "high"}), "update", "PATCH ID", json!({"priority": "high"})),
            (json!({"archived": true}), "ARCHIVE", "POST ID/archive", Value::Null),
            (json!({"archived": false}), "RESTORE", "POST ID/restore", Value::Null),
            (json!({"deleted": true}), "delete", "DELETE ID", Value::Null),
        ] {
            device.set(id, set);
            assert_eq!(
                (json(device.queued().operation), device.queued().task_id),
                (operation.into(), Some(id))
            );
            device.drain().await;
            assert_eq!(world.writes(), [(request.replace("ID", &format!("/api/tasks/{id}")), body)]);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn unsent_edits_survive_a_restart_and_fold_into_one_request_whatever_the_clock_does() {
    for world in standins().await {
        let (mut device, id) = world.shared(json!({"title": "0"})).await;
        for title in ["1", "2", "3"] {
            device.set(id, json!({"title": title}));
            device.clock.jump(SignedDuration::from_hours(-24));
        }
        device.restart();
        assert_eq!(device.status().unwrap().summary, "Online · 3 changes waiting");
        assert_eq!(device.drain().await.summary, "Online · All changes synced");
        assert_eq!(world.writes(), [(format!("PATCH /api/tasks/{id}"), json!({"title": "3"}))]);
    }
}

#[tokio::test(start_paused = true)]
async fn independent_tasks_go_sixteen_at_once_and_one_task_one_request_at_a_time() {
    let world = standin(Flavour::Current).await;
    let ids: Vec<_> = (0..40).map(|n| world.add(json!({"title": n.to_string()}))).collect();
    let device = world.device().await;
    world.link().set_latency(Duration::from_millis(50));
    ids.iter().for_each(|id| device.set(*id, json!({"owner": "scout"})));
    device.drain().await;
    assert_eq!(world.link().peak_concurrency(), 16);

    world.link().reset_peak_concurrency();
    for set in [json!({"archived": true}), json!({"archived": false}), json!({"status": "review"})] {
        device.set(ids[0], set);
    }
    device.drain().await;
    assert_eq!(world.link().peak_concurrency(), 1);
}

#[tokio::test(start_paused = true)]
async fn all_nine_events_are_emitted() {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Plant"})).await;
    let mut events = device.subscribe();
    let mut emitted = || {
        let name =
            |event| if let Event::Sync(event) = event { Some(json(event)["type"].clone()) } else { None };
        std::iter::from_fn(|| events.try_recv().ok()).filter_map(name).map(|name| name.to_string()).collect()
    };
    let mut expect = |names: &[&str]| {
        let emitted: BTreeSet<String> = emitted();
        assert_eq!(emitted, names.iter().map(|name| format!("{name:?}")).collect());
    };

    world.link().cut();
    device.set(id, json!({"title": "Mine"}));
    device.round().await;
    expect(&["queueUpdate", "syncStart", "syncError", "offline"]);

    world.link().restore();
    world.edit(id, json!({"title": "Theirs"}));
    device.drain().await;
    expect(&["syncStart", "conflictDetected", "conflictResolved", "queueUpdate", "online", "syncComplete"]);

    world.fail("PATCH", "", Fault::error(400, "No valid fields to update"));
    device.set(id, json!({"title": "Refused"}));
    device.round().await;
    device.discard(&device.queued().id).unwrap();
    expect(&["queueUpdate", "syncStart", "syncError", "syncComplete", "queueCleared"]);
}

#[tokio::test]
async fn two_offline_devices_that_complete_a_repeating_task_make_one_successor() {
    for world in servers().await {
        let task = json!({"title": "Pay rent", "recurrence_rule": "monthly", "due_date": "2028-01-31"});
        let (first, id) = world.shared(task).await;
        let second = world.device().await;
        for device in [&first, &second] {
            device.set(id, json!({"completed": true}));
        }
        let open =
            || world.tasks().into_iter().filter(|task| task["status"] != "completed").collect::<Vec<_>>();
        for device in [&first, &second] {
            device.drain().await;
            assert_eq!(device.conflicts(9).unwrap(), []);
        }
        for due in ["2028-02-29", "2028-03-31"] {
            let [next] = open().try_into().unwrap();
            let next = clawtray_sync_tests::id_of(&next);
            assert_eq!(second.shown(next)["due_date"], due);
            second.set(next, json!({"completed": true}));
            second.drain().await;
        }
    }
}

#[tokio::test]
async fn a_second_devices_successor_undoes_nothing_that_an_agent_did_to_the_first() {
    for world in servers().await {
        let task =
            json!({"title": "Pay rent", "recurrence_rule": "monthly", "priority": "high", "labels": ["a"]});
        let (first, id) = world.shared(task).await;
        let second = world.device().await;
        for device in [&first, &second] {
            device.set(id, json!({"completed": true}));
        }
        first.drain().await;
        let next = world.tasks().iter().map(clawtray_sync_tests::id_of).find(|other| *other != id).unwrap();
        world.edit(next, json!({"priority": "medium", "labels": []}));
        second.set(next, json!({"owner": "me"}));
        second.drain().await;
        let task = world.task(next);
        assert_eq!(
            json!(["priority", "labels", "owner"].map(|field| &task[field])),
            json!(["medium", [], "me"])
        );
    }
}

#[tokio::test]
async fn a_successor_that_another_device_has_deleted_is_asked_about() {
    for world in servers().await {
        let (first, id) = world.shared(json!({"title": "Pay rent", "recurrence_rule": "monthly"})).await;
        let second = world.device().await;
        second.set(id, json!({"completed": true}));
        first.set(id, json!({"completed": true}));
        first.drain().await;
        first.undo().unwrap();
        first.drain().await;

        second.round().await;
        let next = second.conflict().subject;
        second.keep(Side::Yours);
        second.drain().await;
        assert_ne!(next, id);
        assert_eq!(world.task(next)["deleted_at"], json!(null));
    }
}

#[tokio::test(start_paused = true)]
async fn events_say_which_change_they_are_about() {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Plant"})).await;
    device.choose(json!({"conflictStrategy": "ask"}));
    let mut events = device.subscribe();
    device.set(id, json!({"title": "Mine"}));
    world.edit(id, json!({"title": "Theirs"}));
    device.round().await;
    assert_eq!(json(device.queued())["status"], "conflict");
    device.keep(Side::Yours);
    device.drain().await;

    let sync_event = |event| if let Event::Sync(event) = event { Some(json(event)) } else { None };
    let events: Vec<Value> = std::iter::from_fn(|| events.try_recv().ok()).filter_map(sync_event).collect();
    let last = |name: &str| events.iter().rfind(|event| event["type"] == name).unwrap();
    assert_eq!(
        *last("queueUpdate"),
        json!({"type": "queueUpdate", "operation": "update", "taskId": id, "status": "synced"})
    );
    assert_eq!(last("conflictDetected")["item"]["taskId"], json!(id));
    assert_eq!(last("conflictResolved")["taskId"], json!(id));
    assert_eq!(last("conflictResolved")["resolvedData"]["title"], "Mine");
    assert_eq!(last("syncComplete")["sent"], 1);
}
