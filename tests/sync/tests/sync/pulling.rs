//! What comes down from the server.

use clawtray_engine::Urge;
use clawtray_standin::{Fault, Flavour};
use clawtray_sync_tests::id_of;
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::{
    app::pass,
    world::{servers, standin, standins, unique},
};

#[tokio::test]
async fn an_agents_archive_restore_and_delete_all_arrive() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        for (method, action, marks) in [
            ("POST", "/archive", [true, false]),
            ("POST", "/restore", [false; 2]),
            ("DELETE", "", [false, true]),
        ] {
            world.ok(method, &format!("tasks/{id}{action}"), Value::Null);
            device.sync(Urge::Routine).await.unwrap();
            assert_eq!([&device.shown(id)["archived"], &device.shown(id)["deleted"]], marks);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_routine_pull_asks_only_for_changes_and_never_together_with_a_project() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        pass(600).await;
        world.edit(id, json!({"title": "After"}));
        world.server().clear_requests();
        device.sync(Urge::Routine).await.unwrap();
        assert_eq!(device.shown(id)["title"], "After");

        let lists =
            world.server().requests().into_iter().filter(|request| request.path.contains("tasks/all"));
        let asked: Vec<_> =
            lists.map(|list| ["updated_since", "project_id"].map(|key| list.path.contains(key))).collect();
        assert_eq!(
            asked,
            [[true, false], [false, true]][..if world.flavour == Flavour::Old { 2 } else { 1 }]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn rows_that_land_behind_the_cursor_are_found() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        let ago = |minutes| world.clock.now() - SignedDuration::from_mins(minutes);
        pass(1_200).await;
        device.drain().await;

        world.edit(id, json!({"title": "Within the overlap"}));
        world.server().backdate(id, ago(2));
        device.sync(Urge::Routine).await.unwrap();
        assert_eq!(device.shown(id)["title"], "Within the overlap");

        let counted = world.server().add_task_at(ago(600), world.project, json!({"title": "Counted"}));
        device.sync(Urge::Routine).await.unwrap();
        assert_eq!(device.shown(counted)["title"], "Counted");

        world.edit(counted, json!({"title": "Found within the hour"}));
        world.server().backdate(counted, ago(500));
        pass(3_600).await;
        device.sync(Urge::Routine).await.unwrap();
        assert_eq!(device.shown(counted)["title"], "Found within the hour");
    }
}

#[tokio::test(start_paused = true)]
async fn a_list_made_before_a_write_was_confirmed_does_not_roll_it_back() {
    let world = standin(Flavour::Current).await;
    let slow = world.add(json!({"title": "Before"}));
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    let [first, second] = [id, slow].map(|id| {
        device.set(id, json!({"title": "Mine"}));
        world.fail("PATCH", &id.to_string(), Fault::HoldBefore)
    });
    tokio::join!(device.drain(), async {
        first.arrived().await;
        let list = world.fail("GET", "tasks/all", Fault::HoldAfter);
        list.arrived().await;
        for held in [first, list, second] {
            held.release();
            pass(1).await;
            assert_eq!(device.shown(id)["title"], "Mine");
        }
    });
    assert_eq!(device.conflicts(9).unwrap(), []);
}

#[tokio::test(start_paused = true)]
async fn more_projects_than_a_page_all_arrive() {
    for world in standins().await {
        (0..210).for_each(|n| _ = world.server().add_project(&format!("Bed {n}")));
        assert_eq!(world.device().await.projects().unwrap().len(), 211);
    }
}

#[tokio::test]
async fn a_project_that_the_list_hides_is_kept_and_is_found_through_its_tasks() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Order"})).await;
        let name = unique("Seed orders");
        world.ok("PATCH", &format!("projects/{}", world.project), json!({"name": name}));
        world.edit(id, json!({"title": "Ordered"}));
        device.drain().await;
        assert_eq!(device.find_project(&name).unwrap(), world.project);
        assert_eq!(
            (&device.shown(id)["title"], device.conflicts(9).unwrap()),
            (&json!("Ordered"), Vec::new())
        );

        // The old server lists tasks only by project, so there a hidden one cannot be discovered.
        if world.flavour != Flavour::Old {
            let name = unique("Light fixture");
            let hidden = id_of(&world.ok("POST", "projects", json!({"name": name})));
            world.ok("POST", "tasks", json!({"title": "Fit it", "project_id": hidden}));
            device.drain().await;
            assert_eq!(device.find_project(&name).unwrap(), hidden);
        }
    }
}
