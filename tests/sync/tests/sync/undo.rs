//! Undo and redo.

use clawtray_engine::{Health, TaskEdit};
use clawtray_sync_tests::fields;
use serde_json::{Value, json};

use crate::world::{servers, standins};

#[tokio::test(start_paused = true)]
async fn what_is_undone_before_it_syncs_never_reaches_the_server() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine"}));
        device.add(world.here(json!({"title": "Slip"})));
        assert_eq!(device.undo().unwrap().unwrap().summary, "Add task “Slip”");
        device.undo().unwrap();
        assert_eq!(device.undo().unwrap(), None);
        device.drain().await;
        assert_eq!(world.writes(), []);

        while device.redo().unwrap().is_some() {}
        device.drain().await;
        assert_eq!((&world.task(id)["title"], world.tasks().len()), (&json!("Mine"), 2));
    }
}

#[tokio::test]
async fn every_kind_of_synced_edit_is_undone_and_redone_on_the_server() {
    for world in servers().await {
        let ids = ["A", "B", "C"].map(|title| world.add(json!({"title": title, "recurrence_rule": "daily"})));
        let (device, _) = world.shared(json!({"title": "Subtask", "parent_task_id": ids[0]})).await;
        let live = || {
            let tasks = world.tasks().into_iter().filter(|task| task["deleted_at"].is_null());
            let row = |task: Value| {
                json!([
                    task["title"],
                    task["status"],
                    task["labels"],
                    task["parent_task_id"],
                    task["archived_at"].is_null()
                ])
            };
            let mut rows: Vec<String> = tasks.map(|task| row(task).to_string()).collect();
            rows.sort();
            rows
        };
        let before = live();
        for set in [
            json!({"labels": ["x"]}),
            json!({"completed": true}),
            json!({"archived": true}),
            json!({"deleted": true}),
        ] {
            device
                .edit_tasks(&TaskEdit { ids: ids.into(), set: fields(set.clone()), ..TaskEdit::default() })
                .unwrap();
            device.drain().await;
            let after = live();
            assert_ne!(after, before);
            for (is_undo, wanted) in [(true, &before), (false, &after), (true, &before)] {
                let reverted = if is_undo { device.undo() } else { device.redo() };
                assert_eq!(reverted.unwrap().unwrap().skipped, None);
                assert_eq!(device.drain().await.health, Health::Synced, "{set}");
                assert_eq!(&live(), wanted, "{set}");
            }
        }
    }
}

#[tokio::test]
async fn an_undo_that_meets_an_agents_later_value_is_a_conflict_that_keeps_both() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine"}));
        device.drain().await;
        world.edit(id, json!({"title": "Theirs"}));
        device.drain().await;
        device.undo().unwrap();
        device.drain().await;
        let clash = &device.conflict().fields[0];
        assert_eq!([&clash.yours, &clash.theirs], ["Before", "Theirs"]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_last_edit_differs_after_one_that_queues_nothing() {
    let device = standins().await[0].device().await;
    let id = device.add(json!({"title": "Not sent yet"}));
    let before = device.last_edit().unwrap();
    device.set(id, json!({"recurrence_rule": "daily"}));
    assert_ne!(device.last_edit().unwrap(), before);
}
