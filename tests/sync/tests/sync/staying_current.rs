//! When the running app syncs.

use clawtray_engine::Engine;
use clawtray_standin::{Fault, Flavour, Rule};
use jiff::SignedDuration;
use serde_json::json;

use crate::{
    app::{App, pass, within},
    world::{standin, standins},
};

#[tokio::test(start_paused = true)]
async fn an_edit_is_sent_at_once_whichever_process_made_it() {
    for world in standins().await {
        let device = world.device().await;
        let app = App::start(&device).await;
        for engine in [device.engine.clone(), Engine::open(device.options.clone()).unwrap()] {
            pass(5).await;
            engine.add_task(&clawtray_sync_tests::fields(world.here(json!({"title": "Plant"})))).unwrap();
            app.within(1, |status| status.pending == 0).await;
        }
        assert_eq!(world.tasks().len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn an_agents_work_arrives_by_the_event_stream_or_by_the_thirty_second_check() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        let _app = App::start(&device).await;
        pass(5).await;
        world.edit(id, json!({"title": "After"}));
        pass(2).await;
        assert_eq!(device.shown(id)["title"] == "After", world.flavour == Flavour::Later);
        within(30, || device.shown(id)["title"] == "After").await;

        // No server sends an event for a claim.
        world.ok("POST", "agent/claim", json!({"task_id": id, "agent_name": "scout"}));
        within(31, || device.shown(id)["execution_locked_by"] == "scout").await;
    }
}

#[tokio::test(start_paused = true)]
async fn sync_now_a_network_change_an_opened_window_and_waking_from_sleep_each_start_a_round() {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    let _app = App::start(&device).await;
    let causes: [&dyn Fn(); 4] = [
        &|| device.request_sync(),
        &|| device.wake(),
        &|| device.clock.jump(SignedDuration::from_hours(8)),
        &|| device.set_watched(true),
    ];
    for (n, cause) in causes.into_iter().enumerate() {
        pass(2).await;
        world.edit(id, json!({"title": n.to_string()}));
        cause();
        within(1, || device.task(id).unwrap().title == n.to_string()).await;
    }
}

#[tokio::test(start_paused = true)]
async fn sync_now_does_not_wait_for_a_backoff() {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    let app = App::start(&device).await;
    world.link().inject(Rule::new("PATCH", "", Fault::error(500, "Not now")).times(5));
    device.set(id, json!({"title": "Mine"}));
    within(60, || device.queued().retries == 5).await;
    device.request_sync();
    app.within(1, |status| status.pending == 0).await;
}

/// The engine never asks the OS about the network, so this is also how it behaves when the OS reports none.
#[tokio::test]
async fn a_server_on_loopback_is_found_again_with_no_word_from_the_os() {
    let world = standin(Flavour::Later).await.over_sockets();
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    let app = App::start(&device).await;
    world.link().cut();
    device.set(id, json!({"title": "Mine"}));
    app.within(60, |status| !status.online).await;
    world.link().restore();
    app.within(60, |status| status.online && status.pending == 0).await;
    assert_eq!(world.task(id)["title"], "Mine");
}
