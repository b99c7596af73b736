//! A change meets an agent's.

use std::time::Duration;

use clawtray_engine::{
    Health, Resolution, TaskEdit,
    model::{Reason, Side},
};
use clawtray_standin::{Fault, Flavour};
use clawtray_sync_tests::fields;
use jiff::SignedDuration;
use serde_json::json;

use crate::{
    app::pass,
    world::{servers, standin, standins},
};

#[tokio::test]
async fn changes_to_different_things_merge_without_a_conflict() {
    for world in servers().await {
        let task =
            json!({"title": "Plant", "labels": ["a", "b"], "description": "one\ntwo", "metadata": {"x": 1}});
        let (device, id) = world.shared(task).await;
        device.set(
            id,
            json!({"title": "Mine", "labels": ["b", "mine"], "description": "ONE\ntwo", "metadata.y": 2}),
        );
        let theirs = json!({
            "owner": "scout", "labels": ["a", "b", "theirs"], "description": "one\ntwo\nthree", "metadata": {"z": 3},
        });
        world.edit(id, theirs);
        assert_eq!(device.drain().await.health, Health::Synced);

        let task = world.task(id);
        assert_eq!(
            json!(["title", "owner", "labels", "description", "metadata"].map(|field| &task[field])),
            json!(["Mine", "scout", ["b", "mine", "theirs"], "ONE\ntwo\nthree", {"y": 2, "z": 3}])
        );
    }
}

#[tokio::test]
async fn the_strategy_picks_the_winner_and_one_click_restores_the_loser() {
    for world in servers().await {
        for (strategy, winner, loser, other_side) in
            [("client-wins", "Mine", "Theirs", Side::Theirs), ("server-wins", "Theirs", "Mine", Side::Yours)]
        {
            let (device, id) = world.shared(json!({"title": "Before"})).await;
            device.choose(json!({"conflictStrategy": strategy}));
            device.set(id, json!({"title": "Mine", "priority": "high"}));
            world.edit(id, json!({"title": "Theirs"}));
            assert_eq!(device.drain().await.unreviewed, 1);
            assert_eq!([&world.task(id)["title"], &world.task(id)["priority"]], [winner, "high"]);
            let clash = &device.conflict().fields[0];
            assert_eq!([&clash.yours, &clash.theirs, &clash.before], ["Mine", "Theirs", "Before"]);

            device.keep(other_side);
            assert_eq!(device.drain().await.health, Health::Synced);
            assert_eq!(world.task(id)["title"], loser);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn merge_keeps_the_newer_edit_though_the_local_clock_is_a_day_wrong_or_jumps() {
    for world in standins().await {
        for (error, jump) in [(0, 0), (24, 0), (-24, 0), (0, -24), (24, -24)] {
            let (device, id) = world.shared(json!({"title": "Before"})).await;
            let other = world.add(json!({"title": "Before"}));
            device.choose(json!({"conflictStrategy": "merge"}));
            device.clock.jump(SignedDuration::from_hours(error));
            device.drain().await;

            world.edit(other, json!({"title": "Older"}));
            pass(60).await;
            device.set(id, json!({"title": "Older"}));
            device.clock.jump(SignedDuration::from_hours(jump));
            device.set(other, json!({"title": "Newer"}));
            pass(60).await;
            world.edit(id, json!({"title": "Newer"}));
            assert_eq!(device.drain().await.unreviewed, 2);
            assert_eq!(
                [&world.task(id)["title"], &world.task(other)["title"]],
                ["Newer"; 2],
                "{error} {jump}"
            );
        }
    }
}

#[tokio::test]
async fn ask_sends_what_is_undisputed_and_takes_a_pick_for_each_other_field() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.choose(json!({"conflictStrategy": "ask"}));
        device.set(id, json!({"title": "Mine", "owner": "me", "priority": "high"}));
        world.edit(id, json!({"title": "Theirs", "owner": "scout"}));
        let status = device.round().await;
        assert_eq!((status.conflicts, status.pending, status.health), (1, 0, Health::Attention));
        assert_eq!([&world.task(id)["title"], &world.task(id)["priority"]], ["Theirs", "high"]);

        let fields = [("title".into(), Side::Yours), ("owner".into(), Side::Theirs)].into();
        device.resolve_conflict(device.conflict().id, &Resolution { all: None, fields }).unwrap();
        device.drain().await;
        assert_eq!([&world.task(id)["title"], &world.task(id)["owner"]], ["Mine", "scout"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_409_is_merged_like_any_other_conflict() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.choose(json!({"conflictStrategy": "server-wins"}));
        device.set(id, json!({"title": "Mine", "priority": "high"}));
        world.link().set_latency(Duration::from_millis(50));
        let refusal = world.fail("PATCH", "", Fault::error(409, "Conflict"));
        tokio::join!(device.drain(), async {
            refusal.arrived().await;
            world.edit(id, json!({"title": "Theirs"}));
        });
        assert_eq!([&world.task(id)["title"], &world.task(id)["priority"]], ["Theirs", "high"]);
        assert_eq!(device.conflict().fields[0].yours, "Mine");
    }
}

#[tokio::test]
async fn an_edit_to_a_task_deleted_on_the_server_waits_and_can_bring_it_back() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine"}));
        world.delete(id);
        assert_eq!(device.round().await.conflicts, 1);
        assert_eq!(
            (device.conflict().reason, &world.task(id)["title"]),
            (Reason::DeletedThere, &json!("Before"))
        );

        device.keep(Side::Yours);
        device.drain().await;
        assert_eq!([&world.task(id)["title"], &world.task(id)["deleted_at"]], [&json!("Mine"), &json!(null)]);
    }
}

#[tokio::test(start_paused = true)]
async fn an_edit_that_lands_on_a_task_deleted_a_moment_before_is_not_counted_as_done() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine"}));
        let held = world.fail("PATCH", "", Fault::HoldBefore);
        tokio::join!(device.round(), async {
            held.arrived().await;
            world.delete(id);
            held.release();
        });
        assert_eq!(device.conflict().reason, Reason::DeletedThere);
    }
}

#[tokio::test]
async fn deleting_what_an_agent_has_since_edited_is_a_conflict() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"deleted": true}));
        world.edit(id, json!({"description": "An hour's findings"}));
        device.drain().await;
        assert_eq!(device.conflict().reason, Reason::EditedThere);

        device.keep(Side::Theirs);
        device.drain().await;
        assert!(world.task(id)["deleted_at"].is_null());
    }
}

#[tokio::test]
async fn a_pull_under_an_open_editor_hides_no_conflict() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        world.edit(id, json!({"title": "Theirs"}));
        device.drain().await;
        let seen = fields(json!({"title": "Before"}));
        device.edit_tasks(&TaskEdit { seen, ..TaskEdit::new(id, fields(json!({"title": "Mine"}))) }).unwrap();
        device.drain().await;
        let clash = &device.conflict().fields[0];
        assert_eq!([&clash.yours, &clash.theirs], ["Mine", "Theirs"]);
    }
}

#[tokio::test]
async fn a_pull_under_an_edit_of_several_tasks_hides_no_conflict_and_invents_none() {
    for world in servers().await {
        let calm = world.add(json!({"title": "Calm", "priority": "critical", "due_date": "2027-03-01"}));
        let (device, id) = world.shared(json!({"title": "Busy"})).await;
        for (field, theirs, mine) in [
            ("status", "review", "blocked"),
            ("priority", "low", "high"),
            ("owner", "scout", "me"),
            ("due_date", "2027-03-02", "2027-03-03"),
        ] {
            let ids = vec![calm, id];
            let seen_in = device.field_in(&ids, field).unwrap();
            world.edit(id, json!({ field: theirs }));
            device.drain().await;
            let set = fields(json!({ field: mine }));
            device.edit_tasks(&TaskEdit { ids, set, seen_in, ..TaskEdit::default() }).unwrap();
            device.drain().await;
            assert_eq!([&device.shown(calm)[field], &device.shown(id)[field]], [mine; 2]);
        }
        let mut kept: Vec<_> = device.conflicts(9).unwrap().into_iter().flat_map(|it| it.fields).collect();
        kept.sort_by_key(|clash| clash.theirs.to_string());
        assert!(
            kept.iter().map(|clash| &clash.theirs).eq(&["2027-03-02", "low", "review", "scout"]),
            "{kept:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn typing_while_syncs_land_loses_no_character_and_makes_no_conflict() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Plant"})).await;
        device.choose(json!({"conflictStrategy": "ask"}));
        world.link().set_latency(Duration::from_millis(700));
        world.fail("PATCH", "", Fault::RunThenDrop);
        let text = "Tulips go in before the first frost";
        let typing = async {
            for end in 1..=text.len() {
                let [seen, set] = [end - 1, end].map(|end| fields(json!({"description": text[..end]})));
                device.edit_tasks(&TaskEdit { seen, ..TaskEdit::new(id, set) }).unwrap();
                pass(1).await;
                assert_eq!(device.shown(id)["description"], text[..end]);
            }
        };
        let syncing = async {
            loop {
                device.round().await;
            }
        };
        tokio::select! { () = typing => {}, _ = syncing => {} }
        pass(1).await;
        assert_eq!(device.drain().await.health, Health::Synced);
        assert_eq!(world.task(id)["description"], text);
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_replay_sees_what_an_agent_does_meanwhile() {
    for world in standins().await {
        let ids: Vec<_> = (0..200).map(|_| world.add(json!({"title": "Before"}))).collect();
        let device = world.device().await;
        device
            .edit_tasks(&TaskEdit {
                ids: ids.clone(),
                ..TaskEdit::new(ids[0], fields(json!({"title": "Mine"})))
            })
            .unwrap();
        world.link().set_latency(Duration::from_millis(400));
        let first = world.fail("PATCH", "", Fault::HoldAfter);
        tokio::join!(device.drain(), async {
            first.arrived().await;
            first.release();
            world.edit(ids[199], json!({"title": "Theirs"}));
        });
        assert_eq!(device.conflict().fields[0].theirs, "Theirs");
    }
}

#[tokio::test(start_paused = true)]
async fn an_agents_write_that_is_pulled_while_ours_to_the_same_task_is_in_flight_is_not_overwritten_by_the_next()
 {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    device.set(id, json!({"status": "review"}));
    device.set(id, json!({"title": "Mine"}));
    let held = world.fail("PATCH", "", Fault::HoldAfter);
    tokio::join!(device.drain(), async {
        held.arrived().await;
        pass(1).await;
        world.edit(id, json!({"title": "Theirs"}));
        pass(30).await;
        held.release();
    });
    assert_eq!(device.conflict().fields[0].theirs, "Theirs");
}
