//! A server that goes back in time.

use std::time::Duration;

use clawtray_engine::{
    ProjectEdit, Urge,
    model::{Reason, Side, listing::Query},
};
use clawtray_standin::{Fault, Flavour};
use serde_json::json;

use crate::{
    app::pass,
    world::{standin, standins},
};

#[tokio::test(start_paused = true)]
async fn forgotten_tasks_can_be_made_again_with_their_project_links_and_unsent_edits() {
    for world in standins().await {
        let (backup, device) = (world.server().backup(), world.device().await);
        let project = device.add_project("Allotment", None);
        let parent = device.add(json!({"title": "Dig", "project_id": project}));
        let child =
            device.add(json!({"title": "Rake", "parent_task_id": parent, "dependency_ids": [parent]}));
        device.drain().await;
        device.set(child, json!({"owner": "me"}));
        world.server().restore(backup);
        assert_eq!(device.sync(Urge::Routine).await.unwrap().conflicts, 3);
        assert!(device.conflicts(9).unwrap().iter().all(|conflict| conflict.reason == Reason::Vanished));
        assert_eq!((world.server().task_count(), &device.shown(child)["title"]), (0, &json!("Rake")));

        device.resolve_all(Some(Side::Yours)).unwrap();
        device.drain().await;
        let task = world.task(child);
        assert_eq!(
            json!(["owner", "parent_task_id", "dependency_ids", "project_id"].map(|field| &task[field])),
            json!(["me", parent, [parent], world.server().projects()[1]["id"]])
        );
    }
}

#[tokio::test(start_paused = true)]
async fn values_that_were_rolled_back_can_be_put_back() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Old"})).await;
        let backup = world.server().backup();
        pass(600).await;
        device.set(id, json!({"title": "New"}));
        device.drain().await;
        device.drain().await;
        world.server().restore(backup);
        device.sync(Urge::Routine).await.unwrap();
        assert_eq!(
            (device.conflict().reason, &device.shown(id)["title"]),
            (Reason::RolledBack, &json!("Old"))
        );

        device.keep(Side::Yours);
        device.drain().await;
        assert_eq!(world.task(id)["title"], "New");
    }
}

#[tokio::test(start_paused = true)]
async fn a_task_that_returns_by_itself_withdraws_its_conflict() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        let backup = world.server().backup();
        world.server().purge(id);
        assert_eq!(device.round().await.conflicts, 1);
        world.server().restore(backup);
        device.drain().await;
        assert_eq!(device.conflicts(9).unwrap(), []);
    }
}

#[tokio::test(start_paused = true)]
async fn an_unsent_edit_to_a_deleted_task_outlives_the_servers_forgetting_it() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        device.set(id, json!({"description": "An hour's work"}));
        world.delete(id);
        device.round().await;
        world.server().purge(id);
        device.round().await;
        assert_eq!(device.shown(id)["description"], "An hour's work");
    }
}

#[tokio::test(start_paused = true)]
async fn an_inbox_that_is_made_again_joins_one_made_since() {
    for world in standins().await {
        let (backup, first, second) = (world.server().backup(), world.device().await, world.device().await);
        first.add(json!({"title": "Forgotten"}));
        first.drain().await;
        world.server().restore(backup);
        second.add(json!({"title": "Since"}));
        second.drain().await;
        first.round().await;
        first.resolve_all(Some(Side::Yours)).unwrap();
        first.drain().await;
        assert_eq!((world.server().projects().len(), world.server().task_count()), (2, 2));
        assert_eq!(first.projects().unwrap().len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_task_that_vanishes_and_comes_back_is_listed_once() {
    for world in standins().await {
        let before = world.server().backup();
        let (device, _) = world.shared(json!({"title": "Dig"})).await;
        let after = world.server().backup();
        device.add(world.here(json!({"title": "Stored later", "status": "drafting"})));
        for backup in [before, after] {
            world.server().restore(backup);
            device.sync(Urge::Full).await.unwrap();
            assert_eq!(device.page(&Query::default(), 0, 9).unwrap().total, 2);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn forgotten_projects_can_be_given_up_together_in_whichever_order_they_were_made() {
    for world in standins().await {
        let (backup, device) = (world.server().backup(), world.device().await);
        let [a, b] = ["A", "B"].map(|name| device.add_project(name, None));
        device.drain().await;
        device.add_project("In B", Some(b));
        device.edit_project(&ProjectEdit::Move { id: a, parent: Some(b) }).unwrap();
        device.drain().await;
        world.server().restore(backup);
        assert_eq!(device.round().await.conflicts, 3);
        assert_eq!(device.resolve_all(Some(Side::Theirs)).unwrap(), 3);
        assert_eq!(device.projects().unwrap().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_task_that_another_device_makes_again_from_an_older_copy_loses_no_value() {
    for world in standins().await {
        let backup = world.server().backup();
        let (behind, id) = world.shared(json!({"title": "Old"})).await;
        let device = world.device().await;
        device.set(id, json!({"title": "New"}));
        device.drain().await;
        world.server().restore(backup);
        pass(60).await;
        device.round().await;
        behind.round().await;
        behind.keep(Side::Yours);
        behind.set(id, json!({"owner": "me"}));
        pass(60).await;
        behind.drain().await;
        pass(60).await;
        world.edit(id, json!({"priority": "high"}));

        device.drain().await;
        assert!(device.conflict().fields.iter().any(|clash| clash.yours == "New"));
    }
}

#[tokio::test(start_paused = true)]
async fn an_inbox_that_was_given_up_and_is_needed_again_is_still_everyones() {
    for world in standins().await {
        let (backup, device) = (world.server().backup(), world.device().await);
        let inbox = || world.server().projects().pop().unwrap()["qmd_project_namespace"].clone();
        device.add(json!({"title": "First"}));
        device.drain().await;
        let shared = inbox();
        world.server().restore(backup);
        device.sync(Urge::Full).await.unwrap();
        device.resolve_all(Some(Side::Theirs)).unwrap();

        device.add(json!({"title": "Second"}));
        device.drain().await;
        assert_eq!((inbox(), world.server().task_count()), (shared, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn a_restore_between_a_write_and_its_read_back_is_noticed() {
    for world in standins().await {
        let other = world.add(json!({"title": "Other"}));
        let (device, id) = world.shared(json!({"title": "Old"})).await;
        let backup = world.server().backup();
        pass(600).await;
        device.set(id, json!({"title": "New"}));
        device.drain().await;

        device.set(id, json!({"dependency_ids": [other]}));
        world.link().set_latency(Duration::from_millis(50));
        tokio::join!(device.round(), async {
            world.server().until(|_| world.task(id)["dependency_ids"] != json!([])).await;
            world.server().restore(backup);
        });
        let conflict = device.conflict();
        assert_eq!((conflict.reason, &conflict.fields[0].yours), (Reason::RolledBack, &json!("New")));
    }
}

#[tokio::test(start_paused = true)]
async fn a_restore_does_not_pass_for_a_late_request_that_is_still_to_come() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Old"})).await;
        let backup = world.server().backup();
        pass(600).await;
        device.set(id, json!({"title": "New"}));
        device.drain().await;
        let late = world.fail("PATCH", "", Fault::HoldBefore);
        device.set(id, json!({"title": "Old"}));
        device.round().await;
        world.server().restore(backup);
        device.sync(Urge::Full).await.unwrap();

        device.set(id, json!({"title": "Newest"}));
        device.drain().await;
        late.release();
        late.finished().await;
        device.drain().await;
        assert_eq!(world.task(id)["title"], "Newest");
    }
}

#[tokio::test(start_paused = true)]
async fn what_was_pulled_before_a_restore_does_not_confirm_a_write_that_it_undid() {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Old"})).await;
    let backup = world.server().backup();
    pass(600).await;
    let slow = world.fail("PATCH", "", Fault::HoldAfter);
    device.set(id, json!({"title": "Mine"}));
    tokio::join!(device.round(), async {
        slow.arrived().await;
        pass(5).await;
        world.server().restore(backup);
    });
    device.drain().await;
    assert_eq!(world.task(id)["title"], "Mine");
}
