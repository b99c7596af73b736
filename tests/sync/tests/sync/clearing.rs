//! `clearQueue` and `clearState`.

use clawtray_engine::OnOtherServer;
use jiff::SignedDuration;
use serde_json::json;

use crate::{
    app::{App, pass, within},
    world::{World, standin, standins},
};

#[tokio::test]
async fn cleared_changes_come_back_in_order_of_entry_though_the_clock_went_back() {
    for world in standins().await.into_iter().map(World::over_sockets) {
        let (device, id) = world.shared(json!({"title": "A"})).await;
        device.set(id, json!({"title": "B"}));
        device.clock.jump(SignedDuration::from_hours(-1));
        device.set(id, json!({"title": "C"}));
        device.clear_queue().await.unwrap();
        let other = standin(world.flavour).await;
        for url in [&other.url, &world.url] {
            device.connect(url, None, OnOtherServer::Switch).await.unwrap();
            device.round().await;
        }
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

#[tokio::test(start_paused = true)]
async fn dumped_changes_take_their_place_among_cleared_ones_by_time() {
    let world = standins().await.remove(0);
    let (device, id) = world.shared(json!({"title": "A"})).await;
    device.set(id, json!({"title": "Cleared"}));
    device.clear_queue().await.unwrap();
    let dumped = |n, title, after: i64| {
        let timestamp = device.clock.now().as_millisecond() + after;
        json!({"id": n, "operation": "update", "taskId": id, "data": {"title": title}, "timestamp": timestamp})
    };
    let path = device.data_dir().join("queue.json");
    std::fs::write(&path, json!([dumped(1, "Earlier", -60_000), dumped(2, "Later", 60_000)]).to_string())
        .unwrap();
    device.import(&path, &Default::default(), drop).unwrap();
    let titles = device.recovered(9).unwrap().into_iter().map(|it| it.effects[0].then.clone());
    assert_eq!(Vec::from_iter(titles), ["Earlier", "Cleared", "Later"]);
}
