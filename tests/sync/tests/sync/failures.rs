//! Changes that fail or are refused, and the Failed list.

use clawtray_engine::{ErrorCode, QueueStatus, TaskEdit, Urge};
use clawtray_standin::{Fault, Flavour, Rule};
use clawtray_sync_tests::fields;
use serde_json::json;

use crate::{
    app::App,
    world::{servers, standin, standins},
};

#[tokio::test(start_paused = true)]
async fn a_failing_change_backs_off_five_times_and_then_waits_in_the_failed_list() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        let fault = world.link().inject(Rule::new("PATCH", "", Fault::error(500, "Disk on fire")).always());
        device.set(id, json!({"title": "Mine"}));
        for retries in 1..=5 {
            device.round().await;
            let item = device.queued();
            let jitter =
                item.retry_at.unwrap().duration_since(device.clock.now()).as_millis() - (500 << retries);
            assert!((0..1_000).contains(&jitter), "{jitter}");
            assert_eq!((item.retries, item.status), (retries, QueueStatus::Pending));
            device.sync(Urge::Routine).await.unwrap();
            assert_eq!(fault.hits(), retries as usize);
        }
        assert_eq!(device.round().await.failed, 1);
        let item = device.queued();
        assert_eq!(
            (&*item.summary, item.error.as_deref()),
            ("Change the title of “Mine”", Some("Disk on fire"))
        );

        fault.remove();
        assert_eq!(device.round().await.failed, 1);
        device.retry(Some(&item.id)).unwrap();
        device.drain().await;
        assert_eq!(world.task(id)["title"], "Mine");
    }
}

#[tokio::test(start_paused = true)]
async fn the_app_retries_by_itself_when_each_delay_is_over() {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    let app = App::start(&device).await;
    world.link().inject(Rule::new("PATCH", "", Fault::error(500, "Not now")).times(3));
    device.set(id, json!({"title": "Mine"}));
    app.within(2 + 3 + 5 + 1, |status| status.pending == 0).await;
    assert_eq!(world.task(id)["title"], "Mine");
}

#[tokio::test(start_paused = true)]
async fn one_refusal_in_a_bulk_archive_holds_back_none_of_the_rest() {
    for world in standins().await {
        let ids: Vec<_> = (0..30).map(|_| world.add(json!({"title": "Old"}))).collect();
        let device = world.device().await;
        world.fail("POST", &ids[3].to_string(), Fault::error(400, "Cannot archive this task"));
        let set = fields(json!({"archived": true}));
        device.edit_tasks(&TaskEdit { ids: ids.clone(), set, ..TaskEdit::default() }).unwrap();
        assert_eq!(device.round().await.summary, "Online · 1 failed");
        assert_eq!(world.tasks().iter().filter(|task| task["archived_at"].is_string()).count(), 29);

        device.discard(&device.queued().id).unwrap();
        assert_eq!(device.shown(ids[3])["archived"], false);
    }
}

#[tokio::test]
async fn a_status_that_the_server_refuses_fails_alone_and_editing_it_mends_it() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine", "status": "drafting"}));
        let made = device.add(world.here(json!({"title": "New", "status": "drafting"})));
        let child = device.add(json!({"title": "Beneath it", "parent_task_id": made}));
        let status = device.round().await;
        assert_eq!((status.failed, status.pending, &world.task(id)["title"]), (2, 1, &json!("Mine")));
        assert!(device.failed(9).unwrap().iter().all(|item| item.error.as_ref().unwrap().contains("status")));

        for id in [id, made] {
            device.set(id, json!({"status": "ready"}));
        }
        device.drain().await;
        assert_eq!([&world.task(id)["status"], &world.task(made)["status"]], ["ready"; 2]);
        assert_eq!(world.task(child)["parent_task_id"], json!(made));
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_that_is_accepted_but_not_stored_is_not_shown_as_saved() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        world.fail("PATCH", "", Fault::Reply(200, world.task(id).to_string()));
        device.set(id, json!({"owner": "scout"}));
        device.round().await;
        assert!(device.queued().error.unwrap().contains("did not store the owner"));
    }
}

#[tokio::test]
async fn a_synced_tasks_project_and_repeat_rule_change_only_by_a_copy() {
    for world in servers().await {
        let id = world.add(json!({"title": "Plant", "labels": ["garden"]}));
        let child = world.add(json!({"title": "Dig", "parent_task_id": id}));
        let (device, waiting) = world.shared(json!({"title": "Water", "dependency_ids": [id]})).await;
        let project = device.add_project(&crate::world::unique("Allotment"), None);
        for set in [json!({"project_id": project}), json!({"recurrence_rule": "weekly"})] {
            let refusal = device.edit_tasks(&TaskEdit::new(id, fields(set))).unwrap_err();
            assert_eq!(refusal.code(), Some(ErrorCode::NeedsCopy));
        }

        let set = fields(json!({"project_id": project, "recurrence_rule": "weekly"}));
        let copy = device.replace_with_copy(id, &set).unwrap().id;
        device.drain().await;
        let stored = world.task(copy);
        assert_eq!(stored["project_id"], json!(device.find_project(&project.to_string()).unwrap()));
        assert_eq!([&stored["recurrence_rule"], &stored["labels"][0]], ["weekly", "garden"]);
        assert!(world.task(id)["deleted_at"].is_string());
        assert_eq!(world.task(child)["parent_task_id"], json!(copy));
        assert_eq!(world.task(waiting)["dependency_ids"], json!([copy]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_over_the_later_servers_size_limit_is_refused_with_that_reason() {
    let world = standin(Flavour::Later).await;
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    device.set(id, json!({"description": "語".repeat(190_000)}));
    assert!(device.round().await.online);
    assert!(device.queued().error.unwrap().contains("1 MiB"));
}

#[tokio::test]
async fn a_refused_edit_does_not_make_a_later_delete_look_like_a_conflict() {
    for world in servers().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.choose(json!({"conflictStrategy": "server-wins"}));
        device.set(id, json!({"status": "drafting"}));
        device.set(id, json!({"shelf": "deleted"}));
        device.round().await;
        assert_eq!(device.conflicts(9).unwrap(), []);
        assert!(world.task(id)["deleted_at"].is_string());
    }
}

#[tokio::test(start_paused = true)]
async fn starting_a_task_waits_while_completing_its_dependency_backs_off() {
    for world in standins().await {
        let first = world.add(json!({"title": "Dig"}));
        let (device, id) = world.shared(json!({"title": "Plant", "dependency_ids": [first]})).await;
        let fault = Rule::new("PATCH", &format!("tasks/{first}"), Fault::error(500, "Disk on fire")).always();
        let fault = world.link().inject(fault);
        device.set(first, json!({"completed": true}));
        device.set(id, json!({"status": "in_progress"}));
        assert_eq!((device.round().await.failed, fault.hits()), (0, 1));
        fault.remove();
        device.drain().await;
        assert_eq!(world.task(id)["status"], "in_progress");
    }
}

#[tokio::test(start_paused = true)]
async fn a_crash_in_the_servers_code_is_tried_again() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        world.fail("PATCH", "", Fault::error(400, "Cannot read properties of undefined (reading 'id')"));
        device.set(id, json!({"title": "Mine"}));
        assert_eq!(device.round().await.failed, 0);
        device.drain().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_behind_hundreds_that_are_held_still_goes() {
    let world = standin(Flavour::Current).await;
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    let refused = device.add(world.here(json!({"title": "Refused", "status": "drafting"})));
    (0..600).for_each(|n| device.set(refused, json!({"title": format!("Held {n}")})));
    device.set(id, json!({"title": "Mine"}));
    let status = device.sync(Urge::Now).await.unwrap();
    assert_eq!((status.pending, &world.task(id)["title"]), (600, &json!("Mine")));
}

#[tokio::test]
async fn a_copy_can_go_into_an_inbox_that_is_not_there_yet() {
    let (device, id) = standin(Flavour::Current).await.shared(json!({"title": "Before"})).await;
    let copy = device.replace_with_copy(id, &fields(json!({"project": "Inbox"}))).unwrap();
    let inbox = device.projects().unwrap().into_iter().find(|project| project.inbox);
    assert_eq!(inbox.map(|inbox| inbox.id), Some(copy.project_id));
}
