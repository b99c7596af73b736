//! The five operations, from the edit to the server.

use clawtray_engine::Health;
use serde_json::json;

use crate::world::servers;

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
