//! A server that is unavailable, in all the ways it has of hiding that.

use clawtray_engine::{Urge, remote::Cause};
use clawtray_standin::{Backup, Fault, Mode};
use serde_json::json;

use crate::{
    app::{App, pass},
    world::standins,
};

const OUTAGES: [(Mode, Cause); 7] = [
    (Mode::DatabaseDown, Cause::Database),
    (Mode::NoStorage, Cause::Database),
    (Mode::Snapshot, Cause::ReadOnly),
    (Mode::LoginPage, Cause::NotOpenClaw),
    (Mode::Status(429), Cause::Busy),
    (Mode::Status(502), Cause::Interrupted),
    (Mode::Status(503), Cause::Unreachable),
];

#[tokio::test(start_paused = true)]
async fn an_hour_down_uses_no_retry_makes_one_notification_and_drains_unaided() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        let app = App::start(&device).await;
        world.link().cut();
        device.set(id, json!({"title": "Mine"}));
        pass(3_600).await;
        assert_eq!(device.queued().retries, 0);
        assert_eq!(device.status().unwrap().summary, "Offline · 1 change waiting");
        assert_eq!(app.titles(), ["Clawtray is offline"]);

        world.link().restore();
        app.within(5, |status| status.pending == 0).await;
        assert_eq!(world.task(id)["title"], "Mine");
    }
}

#[tokio::test(start_paused = true)]
async fn an_outage_is_named_and_costs_nothing_whether_it_begins_before_a_round_or_under_a_write() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        for (mode, cause) in OUTAGES {
            for method in ["PATCH", "POST"] {
                let title = format!("{mode:?} {method}");
                let mut id = id;
                match method {
                    "PATCH" => device.set(id, json!({"title": title})),
                    _ => id = device.add(world.here(json!({"title": title}))),
                }
                let held = world.fail(method, "", Fault::HoldBefore);
                let (under_a_write, ()) = tokio::join!(device.round(), async {
                    held.arrived().await;
                    world.server().set_mode(mode);
                    held.release();
                });
                for status in [under_a_write, device.round().await] {
                    assert_eq!(status.outage.map(|outage| outage.cause), Some(cause), "{title}");
                }
                assert_eq!((device.queued().retries, device.queued().error), (0, None));

                world.server().set_mode(Mode::Healthy);
                device.drain().await;
                assert_eq!(world.task(id)["title"], title);
            }
        }
        assert_eq!(device.conflicts(9).unwrap(), []);
    }
}

#[tokio::test(start_paused = true)]
async fn a_snapshot_that_takes_over_during_a_pull_rolls_nothing_back_and_removes_nothing() {
    for world in standins().await {
        let id = world.add(json!({"title": "Old"}));
        for snapshot in [world.server().backup(), Backup::default()] {
            world.edit(id, json!({"title": "New"}));
            let (device, added) = world.shared(json!({"title": "Added"})).await;
            let held = world.fail("GET", "tasks/all", Fault::HoldBefore);
            let (status, ()) = tokio::join!(device.sync(Urge::Full), async {
                held.arrived().await;
                world.server().serve_snapshot(snapshot);
                held.release();
            });
            assert!(!status.unwrap().online);
            assert_eq!([&device.shown(id)["title"], &device.shown(added)["title"]], ["New", "Added"]);
            assert_eq!(device.conflicts(9).unwrap(), []);
            world.server().set_mode(Mode::Healthy);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_database_without_its_migration_is_a_setup_fault_that_keeps_the_queue() {
    for world in standins().await {
        let device = world.device().await;
        world.server().set_mode(Mode::MissingWorkspaceColumn);
        device.add(world.here(json!({"title": "Plant"})));
        assert_eq!(device.round().await.outage.unwrap().cause, Cause::Setup);
        assert_eq!(device.queued().retries, 0);

        world.server().set_mode(Mode::Healthy);
        device.drain().await;
        assert_eq!(world.tasks().len(), 1);
    }
}
