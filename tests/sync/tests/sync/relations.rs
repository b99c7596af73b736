//! Subtasks and dependencies.

use clawtray_engine::TaskEdit;
use clawtray_sync_tests::fields;
use serde_json::{Value, json};

use crate::world::servers;

#[tokio::test]
async fn several_dependencies_are_added_and_removed_in_one_edit_and_merge_with_an_agents() {
    for world in servers().await {
        let [old, theirs, a] = ["Old", "Theirs", "A"].map(|title| world.add(json!({"title": title})));
        let (device, id) = world.shared(json!({"title": "Plant", "dependency_ids": [old]})).await;
        let [b, c] = ["B", "C"].map(|title| device.add(world.here(json!({"title": title}))));
        device.set(id, json!({"dependency_ids": [a, b, c]}));
        world.call("POST", &format!("tasks/{id}/dependencies"), json!({"add": [theirs]}));
        device.drain().await;

        let mut stored: Vec<uuid::Uuid> =
            serde_json::from_value(world.task(id)["dependency_ids"].clone()).unwrap();
        let mut wanted = [a, b, c, theirs];
        stored.sort();
        wanted.sort();
        assert_eq!(stored, wanted);
    }
}

#[tokio::test]
async fn a_task_starts_only_after_its_dependencies_are_completed() {
    for world in servers().await {
        let first = world.add(json!({"title": "Dig"}));
        let (device, id) = world.shared(json!({"title": "Plant", "dependency_ids": [first]})).await;
        let start = json!({"status": "in_progress"});
        assert!(
            device
                .edit_tasks(&TaskEdit::new(id, fields(start.clone())))
                .unwrap_err()
                .to_string()
                .contains("“Dig”")
        );

        device.set(first, json!({"completed": true}));
        device.set(id, start);
        let new = device
            .add(world.here(json!({"title": "Water", "status": "in_progress", "dependency_ids": [first]})));
        device.drain().await;
        assert_eq!([&world.task(id)["status"], &world.task(new)["status"]], ["in_progress"; 2]);
    }
}

#[tokio::test]
async fn a_start_that_an_agent_has_since_blocked_fails_without_the_rest_of_its_edit() {
    for world in servers().await {
        let first = world.add(json!({"title": "Dig", "status": "completed"}));
        let (device, id) = world.shared(json!({"title": "Plant", "dependency_ids": [first]})).await;
        device.set(id, json!({"status": "in_progress", "owner": "me"}));
        world.edit(first, json!({"status": "ready"}));
        device.round().await;
        assert!(device.queued().error.unwrap().contains("depends on"));
        assert_eq!(world.task(id)["owner"], "me");
    }
}

#[tokio::test]
async fn a_subtask_moves_up_to_its_grandparent() {
    for world in servers().await {
        let top = world.add(json!({"title": "Top"}));
        let middle = world.add(json!({"title": "Middle", "parent_task_id": top}));
        let (device, id) = world.shared(json!({"title": "Bottom", "parent_task_id": middle})).await;
        device.set(id, json!({"parent_task_id": top}));
        device.drain().await;
        assert_eq!(world.task(id)["parent_task_id"], json!(top));
    }
}

#[tokio::test]
async fn a_cycle_of_parents_is_never_sent_and_one_from_the_server_is_survived() {
    for world in servers().await {
        let a = world.add(json!({"title": "A"}));
        let (device, b) = world.shared(json!({"title": "B"})).await;
        device.set(a, json!({"parent_task_id": b}));
        assert!(device.edit_tasks(&TaskEdit::new(b, fields(json!({"parent_task_id": a})))).is_err());
        world.edit(b, json!({"parent_task_id": a}));
        assert_eq!((device.round().await.failed, &world.task(a)["parent_task_id"]), (1, &Value::Null));
        device.discard(&device.queued().id).unwrap();

        world.edit(a, json!({"parent_task_id": b}));
        let child = device.add(json!({"title": "Beneath", "parent_task_id": a}));
        let status = device.round().await;
        world.edit(a, json!({"parent_task_id": null}));
        assert_eq!((status.failed, &world.task(child)["title"]), (1, &json!("Beneath")));
    }
}

#[tokio::test]
async fn a_parent_is_deleted_though_it_has_live_and_deleted_subtasks() {
    for world in servers().await {
        let parent = world.add(json!({"title": "Parent"}));
        let [live, deleted] =
            ["Live", "Deleted"].map(|title| world.add(json!({"title": title, "parent_task_id": parent})));
        world.delete(deleted);
        let device = world.device().await;
        device.set(parent, json!({"deleted": true}));
        device.drain().await;
        assert!(world.task(parent)["deleted_at"].is_string());
        assert_eq!([&world.task(live)["deleted_at"], &world.task(live)["parent_task_id"]], [&Value::Null; 2]);
    }
}

#[tokio::test]
async fn a_subtask_that_an_agent_has_since_added_stops_a_delete_until_it_is_retried() {
    for world in servers().await {
        let (device, parent) = world.shared(json!({"title": "Parent"})).await;
        device.set(parent, json!({"deleted": true}));
        let child = world.add(json!({"title": "Since", "parent_task_id": parent}));
        assert_eq!(device.round().await.failed, 1);
        device.retry(None).unwrap();
        device.drain().await;
        assert!(world.task(parent)["deleted_at"].is_string() && world.task(child)["deleted_at"].is_null());
    }
}
