//! `clearQueue` and `clearState`.

use jiff::SignedDuration;
use serde_json::json;

use crate::{
    app::{App, pass, within},
    world::standins,
};

#[tokio::test(start_paused = true)]
async fn cleared_changes_come_back_in_order_of_entry_though_the_clock_went_back() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "A"})).await;
        device.set(id, json!({"title": "B"}));
        device.clock.jump(SignedDuration::from_hours(-1));
        device.set(id, json!({"title": "C"}));
        device.clear_queue().await.unwrap();
        device.apply_recovered(None).unwrap();
        device.drain().await;
        assert_eq!(world.task(id)["title"], "C");
    }
}

#[tokio::test(start_paused = true)]
async fn the_app_fetches_the_tasks_again_straight_after_they_are_cleared() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "A"})).await;
        let _app = App::start(&device).await;
        pass(5).await;
        device.clear_state().await.unwrap();
        within(2, || device.task(id).is_ok()).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_dumped_task_change_that_names_a_project_changes_nothing() {
    let world = standins().await.remove(0);
    let device = world.device().await;
    let dump = json!([{"id": 1, "operation": "update", "taskId": world.project, "data": {"title": "X"}, "timestamp": 1}]);
    let path = device.data_dir().join("queue.json");
    std::fs::write(&path, dump.to_string()).unwrap();
    device.import(&path, &Default::default(), drop).unwrap();
    assert_eq!(device.recovered(9).unwrap()[0].effects, []);
}
