//! Imported tasks, on their way to a server.

use clawtray_engine::{ImportOptions, model::Id};
use clawtray_sync_tests::Device;
use serde_json::{Value, json};

use crate::world::servers;

fn import(device: &Device, tasks: Value) {
    let path = device.data_dir().join("tasks.json");
    std::fs::write(&path, tasks.to_string()).unwrap();
    device.import(&path, &ImportOptions::default(), drop).unwrap();
}

#[tokio::test]
async fn an_import_made_before_connecting_gives_way_to_the_server_but_later_edits_do_not() {
    for world in servers().await {
        let id = world.add(json!({"title": "Newer", "labels": ["new"]}));
        let device = world.new_device();
        let old =
            json!({"id": id, "title": "Older", "labels": ["old"], "status": "ready", "project_name": "Yard"});
        import(&device, json!([world.here(old)]));
        device.set(id, json!({"owner": "ana"}));
        world.connect(&device).await;
        device.drain().await;

        for task in [world.task(id), device.shown(id)] {
            let values = json!([task["title"], task["labels"], task["status"], task["owner"]]);
            assert_eq!(values, json!(["Newer", ["new"], "backlog", "ana"]));
        }
        assert!(device.find_project("Yard").is_err());
    }
}

#[tokio::test]
async fn imported_tasks_arrive_with_their_project_links_and_state() {
    for world in servers().await {
        let device = world.device().await;
        let ([child, parent], project) = ([Id::new_v4(), Id::new_v4()], crate::world::unique("Shed"));
        import(
            &device,
            json!([
                {"id": child, "title": "Child", "parent": parent, "archived": true, "actual_effort": 2},
                {"id": parent, "title": "Parent", "dependencies": [child], "project": project},
            ]),
        );
        device.drain().await;

        assert_eq!(world.task(child)["parent_task_id"], json!(parent));
        assert!(world.task(child)["archived_at"].is_string());
        assert_eq!(world.task(parent)["dependency_ids"], json!([child]));
        let project =
            world.ok("GET", &format!("projects/{}", device.find_project(&project).unwrap()), Value::Null);
        assert_eq!((&project["id"], &project["metadata"]), (&world.task(child)["project_id"], &json!({})));
    }
}

#[tokio::test]
async fn moving_an_imported_task_does_not_make_the_file_overrule_the_server() {
    for world in servers().await {
        let id = world.add(json!({"title": "Newer"}));
        let device = world.new_device();
        import(&device, json!([world.here(json!({"id": id, "title": "Older"}))]));
        device.set(id, json!({"owner": "main"}));
        device.set(id, json!({"recurrence_rule": "daily"}));
        world.connect(&device).await;
        device.drain().await;

        assert_eq!([&world.task(id)["title"], &world.task(id)["owner"]], ["Newer", "main"]);
    }
}

#[tokio::test]
async fn undoing_an_import_leaves_the_tasks_that_the_server_already_had() {
    for world in servers().await {
        let (theirs, ours) = (world.add(json!({"title": "Theirs"})), Id::new_v4());
        let device = world.new_device();
        let new = json!({"id": ours, "title": "Ours", "createdAt": "2020-01-01T00:00:00Z"});
        import(&device, json!([world.task(theirs), world.here(new)]));
        world.connect(&device).await;
        device.drain().await;

        assert!(device.undo().unwrap().unwrap().skipped.is_some());
        device.drain().await;
        assert_eq!([theirs, ours].map(|id| world.task(id)["deleted_at"].is_string()), [false, true]);
    }
}
