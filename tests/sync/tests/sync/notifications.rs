//! When the app speaks up, and when it keeps quiet.

use clawtray_standin::{Fault, Flavour, Rule};
use serde_json::json;

use crate::{
    app::{App, pass, within},
    world::{standin, standins},
};

#[tokio::test(start_paused = true)]
async fn offline_is_said_after_fifteen_seconds_and_online_within_five_with_the_count() {
    for world in standins().await {
        let (mut device, id) = world.shared(json!({"title": "Before"})).await;
        let app = App::start(&device).await;
        world.link().cut();
        device.set(id, json!({"title": "Mine"}));
        pass(14).await;
        assert_eq!(app.notices(), []);
        pass(2).await;
        assert_eq!(app.titles(), ["Clawtray is offline"]);

        drop(app);
        device.restart();
        let app = App::start(&device).await;
        device.set(id, json!({"owner": "me"}));
        device.add(world.here(json!({"title": "New"})));
        pass(60).await;
        world.link().restore();
        within(5, || !app.notices().is_empty()).await;
        pass(60).await;
        assert_eq!(app.titles(), ["Clawtray is back online"]);
        assert_eq!(app.notices()[0].body, "3 changes sent.");
    }
}

#[tokio::test(start_paused = true)]
async fn short_gaps_and_a_flapping_link_make_no_notification() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        let app = App::start(&device).await;
        for gap in [12, 3, 3, 8, 3, 12, 3] {
            world.link().cut();
            device.set(id, json!({"title": device.clock.now().to_string()}));
            pass(gap).await;
            assert!(!device.status().unwrap().online);
            world.link().restore();
            pass(3).await;
        }
        pass(60).await;
        assert_eq!(app.notices(), []);
    }
}

#[tokio::test(start_paused = true)]
async fn all_that_went_wrong_in_a_round_makes_one_notification() {
    let world = standin(Flavour::Current).await;
    let ids = [(); 5].map(|()| world.add(json!({"title": "Before"})));
    let device = world.device().await;
    let app = App::start(&device).await;
    world.link().set_latency(std::time::Duration::from_millis(400));
    world.link().inject(Rule::new("POST", "archive", Fault::error(400, "Cannot archive")).always());
    for id in &ids[..2] {
        device.set(*id, json!({"title": "Mine"}));
        world.edit(*id, json!({"title": "Theirs"}));
    }
    ids[2..].iter().for_each(|id| device.set(*id, json!({"archived": true})));
    pass(120).await;
    assert_eq!(app.titles(), ["3 changes failed, and 2 conflicts"]);
}

#[tokio::test(start_paused = true)]
async fn tasks_that_come_to_need_you_are_grouped_and_neither_the_first_pull_nor_your_own_edit_counts() {
    for world in standins().await {
        world.add(json!({"title": "Already waiting", "status": "review"}));
        let ids = ["A", "B", "C", "D", "E"].map(|title| world.add(json!({"title": title})));
        let device = world.new_device();
        world.connect(&device).await;
        let app = App::start(&device).await;
        app.within(5, |status| status.last_sync_time.is_some()).await;
        device.set(ids[0], json!({"status": "review"}));
        pass(60).await;
        assert_eq!(app.notices(), []);

        ids[1..].iter().for_each(|id| world.edit(*id, json!({"status": "review"})));
        pass(120).await;
        assert_eq!(app.titles(), ["4 tasks need you"]);
        assert!(app.notices()[0].body.ends_with("and 1 more"));
    }
}
