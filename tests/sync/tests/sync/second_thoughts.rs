//! The user decides a conflict, and an agent works on meanwhile.

use clawtray_engine::model::{Reason, Side};
use serde_json::json;

use crate::world::servers;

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
