//! Requests whose fate is unknown.

use std::time::Duration;

use clawtray_engine::model::{Reason, Side, backoff::MAX_RETRIES};
use clawtray_standin::{Fault, Flavour, Rule};
use serde_json::json;

use crate::{
    app::pass,
    world::{standin, standins},
};

fn ways_to_lose_a_reply() -> [Fault; 5] {
    [
        Fault::RunThenDrop,
        Fault::CutBody,
        Fault::HoldAfter,
        Fault::run_then_error(400, "Connection terminated unexpectedly"),
        Fault::RunThenReply(504, "Gateway Timeout".into()),
    ]
}

#[tokio::test(start_paused = true)]
async fn a_task_a_subtask_a_project_and_a_view_each_arrive_once() {
    for fault in ways_to_lose_a_reply() {
        for world in standins().await {
            let mut device = world.device().await;
            // The server hides a project with this word in its name.
            let project = device.add_project("Seed orders", None);
            let parent = device.add(json!({"title": "Order", "project_id": project}));
            let child = device.add(json!({"title": "Compare", "parent_task_id": parent}));
            device.add_view("Bulbs", project);
            for (path, times) in [("/api/projects", 1), ("/api/tasks", 2), ("/api/views", 1)] {
                world.link().inject(Rule::new("POST", path, fault.clone()).times(times));
            }
            for _ in 0..4 {
                device.round().await;
                device.restart();
            }
            device.drain().await;

            let (projects, views) = (world.server().projects(), world.server().views());
            assert_eq!((world.server().task_count(), projects.len(), views.len()), (2, 2, 1), "{fault:?}");
            assert_eq!(projects[1]["name"], "Seed orders");
            assert_eq!([&world.task(child)["project_id"], &views[0]["project_id"]], [&projects[1]["id"]; 2]);
            assert_eq!(world.task(child)["parent_task_id"], json!(parent));
            assert_eq!(device.conflicts(9).unwrap(), []);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn creates_that_arrive_after_their_repeats_double_nothing() {
    for world in standins().await {
        let device = world.device().await;
        device.add_project("Allotment", None);
        device.add(world.here(json!({"title": "Order"})));
        device.add_view("Bulbs", world.project);
        let held = world.link().inject(Rule::new("POST", "", Fault::HoldBefore).times(3));
        device.round().await;
        device.drain().await;
        held.release();
        held.finished().await;
        device.drain().await;
        let server = world.server();
        assert_eq!((server.task_count(), server.projects().len(), server.views().len()), (1, 2, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn an_edit_whose_reply_was_lost_is_read_back_and_not_sent_again() {
    for fault in ways_to_lose_a_reply() {
        for world in standins().await {
            let (device, id) = world.shared(json!({"title": "Before"})).await;
            world.fail("PATCH", "", fault.clone());
            device.set(id, json!({"title": "Mine"}));
            device.round().await;
            assert_eq!(device.drain().await.unreviewed, 0);
            assert_eq!(world.writes().len(), 1);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_that_timed_out_and_lands_over_its_successor_is_put_right() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        let held = world.fail("PATCH", "", Fault::HoldBefore);
        device.set(id, json!({"title": "First"}));
        device.round().await;
        world.fail("PATCH", "", Fault::run_then_error(400, "Connection terminated unexpectedly"));
        device.round().await;
        device.set(id, json!({"title": "Second"}));
        device.drain().await;
        pass(60).await;
        held.release();
        held.finished().await;
        assert_eq!(world.task(id)["title"], "First");

        device.drain().await;
        assert_eq!(
            (device.conflict().reason, &world.task(id)["title"]),
            (Reason::LateWrite, &json!("Second"))
        );
    }
}

#[tokio::test(start_paused = true)]
async fn several_late_requests_that_land_between_two_pulls_are_all_put_right() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        let held = world.link().inject(Rule::new("PATCH", "", Fault::HoldBefore).body("First").always());
        for field in ["title", "owner"] {
            for value in ["First", "Second"] {
                device.set(id, json!({field: value}));
                device.round().await;
            }
        }
        held.release();
        held.finished().await;
        device.drain().await;
        assert_eq!([&world.task(id)["title"], &world.task(id)["owner"]], ["Second"; 2]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_late_request_does_not_make_a_newer_unsent_edit_conflict_with_it() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.choose(json!({"conflictStrategy": "server-wins"}));
        let held = world.fail("PATCH", "", Fault::HoldBefore);
        for title in ["First", "Second"] {
            device.set(id, json!({"title": title}));
            device.round().await;
        }
        device.set(id, json!({"title": "Third"}));
        held.release();
        held.finished().await;
        assert_eq!((device.drain().await.unreviewed, &world.task(id)["title"]), (0, &json!("Third")));
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_that_lands_while_the_user_is_being_asked_leaves_the_agents_value_one_click_away() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.choose(json!({"conflictStrategy": "ask"}));
        let held = world.fail("PATCH", "", Fault::HoldBefore);
        device.set(id, json!({"title": "Mine"}));
        device.round().await;
        world.edit(id, json!({"title": "Theirs"}));
        assert_eq!(device.round().await.conflicts, 1);
        held.release();
        held.finished().await;
        device.round().await;

        device.keep(Side::Theirs);
        device.drain().await;
        assert_eq!(world.task(id)["title"], "Theirs");
    }
}

#[tokio::test(start_paused = true)]
async fn an_edit_that_landed_unconfirmed_is_still_taken_back() {
    // Each way, the task as read back does not look as the request left it.
    for is_deleted in [false, true] {
        for world in standins().await {
            let (device, id) = world.shared(json!({"title": "Plant", "metadata": {"bed": "A"}})).await;
            device.set(id, json!({"metadata": {"bed": "B"}}));
            world.link().set_latency(Duration::from_millis(50));
            world.fail("PATCH", "", Fault::RunThenDrop);
            tokio::join!(device.round(), async {
                world.server().until(|_| world.task(id)["metadata"]["bed"] == "B").await;
                device.set(id, json!({"metadata": {"bed": "A"}}));
                world.edit(id, json!({"metadata": {"bed": "B", "depth": 1}}));
                if is_deleted {
                    world.delete(id);
                }
            });
            device.round().await;
            device.resolve_all(Some(Side::Yours)).unwrap();
            device.drain().await;
            assert_eq!(world.task(id)["metadata"], json!({"bed": "A", "depth": 1}), "{is_deleted}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_failed_edit_that_may_have_landed_is_still_taken_back() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Plant", "metadata": {"bed": "A"}})).await;
        device.set(id, json!({"metadata": {"bed": "B"}}));
        for _ in 0..MAX_RETRIES {
            world.fail("PATCH", "", Fault::error(500, "Busy"));
            device.round().await;
        }
        world.link().set_latency(Duration::from_millis(50));
        world.fail("PATCH", "", Fault::run_then_error(500, "Busy"));
        let (status, ()) = tokio::join!(device.round(), async {
            world.server().until(|_| world.task(id)["metadata"]["bed"] == "B").await;
            world.edit(id, json!({"metadata": {"bed": "B", "depth": 1}}));
        });
        assert_eq!(status.failed, 1);
        device.set(id, json!({"metadata": {"bed": "A", "depth": 1}}));
        device.drain().await;
        assert_eq!(world.task(id)["metadata"], json!({"bed": "A", "depth": 1}));
    }
}

#[tokio::test(start_paused = true)]
async fn a_late_request_is_noticed_while_a_slow_one_to_the_same_task_is_in_flight() {
    // The slow one is another edit, or a second try at the late one.
    for is_repeat in [false, true] {
        let world = standin(Flavour::Current).await;
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        let late = world.fail("PATCH", "", Fault::HoldBefore);
        device.set(id, json!({"title": "Mine"}));
        device.round().await;
        if !is_repeat {
            device.drain().await;
            device.set(id, json!({"owner": "me"}));
        }
        let slow = world.fail("PATCH", "", Fault::HoldAfter);
        tokio::join!(device.round(), async {
            slow.arrived().await;
            pass(5).await;
            world.edit(id, json!({"title": "Theirs"}));
            pass(5).await;
            late.release();
            pass(5).await;
            world.edit(id, json!({"priority": "high"}));
        });
        device.drain().await;
        let clash = device.conflict().fields.remove(0);
        assert!([clash.yours, clash.theirs].contains(&json!("Theirs")), "{is_repeat}");
    }
}
