//! The user decides a conflict, and an agent works on meanwhile.

use clawtray_engine::{
    TaskEdit,
    model::{Reason, Side},
};
use clawtray_standin::Fault;
use clawtray_sync_tests::fields;
use serde_json::json;

use crate::world::{servers, standins};

#[tokio::test]
async fn bringing_back_a_loser_keeps_what_an_agent_has_written_since() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine"}));
        world.edit(id, json!({"title": "Theirs"}));
        device.drain().await;
        world.edit(id, json!({"title": "Later"}));
        device.drain().await;

        device.keep(Side::Theirs);
        assert_eq!(device.drain().await.unreviewed, 1);
        let clash = &device.conflicts(1).unwrap()[0].fields[0];
        assert_eq!([&world.task(id)["title"], &clash.theirs], ["Theirs", "Later"]);
    }
}

#[tokio::test]
async fn a_confirmed_delete_still_notices_later_work() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.choose(json!({"conflictStrategy": "ask"}));
        device.set(id, json!({"shelf": "deleted"}));
        world.edit(id, json!({"owner": "scout"}));
        device.round().await;
        device.keep(Side::Yours);
        world.edit(id, json!({"description": "An hour's work"}));

        assert_eq!(device.round().await.conflicts, 1);
        let conflict = device.conflicts(1).unwrap().remove(0);
        assert_eq!((conflict.reason, &world.task(id)["deleted_at"]), (Reason::EditedThere, &json!(null)));
        device.resolve_conflict(conflict.id, &Side::Yours.into()).unwrap();
        device.drain().await;
        assert!(world.task(id)["deleted_at"].is_string());
    }
}

#[tokio::test(start_paused = true)]
async fn a_delete_behind_a_failed_change_that_an_agent_also_made_is_not_asked_about() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.choose(json!({"conflictStrategy": "ask"}));
        world.fail("PATCH", "", Fault::error(400, "No valid fields to update"));
        device.set(id, json!({"owner": "scout"}));
        assert_eq!(device.round().await.failed, 1);
        world.edit(id, json!({"owner": "scout"}));
        device.set(id, json!({"shelf": "deleted"}));

        assert_eq!(device.round().await.conflicts, 0);
        assert!(world.task(id)["deleted_at"].is_string());
    }
}

#[tokio::test(start_paused = true)]
async fn an_edit_that_mends_a_refused_create_keeps_what_it_wrote_over_unseen() {
    for world in standins().await {
        let device = world.device().await;
        let id = device.add(world.here(json!({"title": "Before", "status": "drafting"})));
        device.set(id, json!({"title": "From a terminal"}));
        assert_eq!(device.round().await.failed, 1);

        let set = fields(json!({"title": "From an editor", "status": "ready"}));
        device
            .edit_tasks(&TaskEdit { seen: fields(json!({"title": "Before"})), ..TaskEdit::new(id, set) })
            .unwrap();
        device.drain().await;
        assert_eq!(
            [&world.task(id)["title"], &device.conflict().fields[0].theirs],
            ["From an editor", "From a terminal"]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_edit_that_replaces_a_failed_change_keeps_what_it_wrote_over_unseen() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before", "labels": ["garden"]})).await;
        let seen = fields(json!({"title": "Before", "labels": ["garden"]}));
        world.edit(id, json!({"title": "Theirs", "labels": ["garden", "theirs"]}));
        device.drain().await;
        world.fail("PATCH", "", Fault::error(403, "Not now"));
        device
            .set(id, json!({"title": "Theirs, from a terminal", "labels": ["garden", "theirs", "terminal"]}));
        assert_eq!(device.round().await.failed, 1);

        let set = fields(json!({"title": "From an editor", "labels": ["garden", "editor"]}));
        device.edit_tasks(&TaskEdit { seen, ..TaskEdit::new(id, set) }).unwrap();
        device.drain().await;
        assert_eq!(world.task(id)["labels"], json!(["garden", "editor", "theirs", "terminal"]));
        assert_eq!(
            [&world.task(id)["title"], &device.conflict().fields[0].theirs],
            ["From an editor", "Theirs, from a terminal"]
        );
    }
}
