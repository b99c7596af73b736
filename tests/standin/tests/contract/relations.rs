//! Dependencies and subtasks.

use serde_json::json;

use crate::api::*;

const CIRCULAR: &str = "Circular subtask relationship detected";

#[tokio::test]
async fn adding_dependencies_saves_the_first_and_reports_failure() {
    for api in servers().await {
        let (old, first, second) = (api.task().await, api.task().await, api.task().await);
        let id = api.task_with(json!({ "dependency_ids": [old] })).await;
        for _ in 0..2 {
            let change = json!({ "add": [first, second], "remove": [old] });
            api.act(&id, "dependencies", change).await.fails(400, "newDeps is not defined");
            assert_eq!(api.read(&id).await["dependency_ids"], json!([old, first]));
        }
    }
}

#[tokio::test]
async fn removing_a_dependency_is_repeatable_and_lists_only_visible_ones() {
    for api in servers().await {
        let (removed, kept, deleted) = (api.task().await, api.task().await, api.task().await);
        let id = api.task_with(json!({ "dependency_ids": [removed, kept, deleted] })).await;
        api.remove(&deleted).await.ok();
        for _ in 0..2 {
            let reply = api.act(&id, "dependencies", json!({ "remove": [removed] })).await.ok();
            assert_eq!(reply, json!({ "dependencies": [api.read(&kept).await] }));
        }
        assert_eq!(api.read(&id).await["dependency_ids"], json!([kept, deleted]));
    }
}

#[tokio::test]
async fn a_dependency_cycle_is_refused() {
    for api in servers().await {
        let a = api.task().await;
        let b = api.task_with(json!({ "dependency_ids": [a] })).await;
        let c = api.task_with(json!({ "dependency_ids": [b] })).await;
        for target in [&c, &a] {
            let reply = api.act(&a, "dependencies", json!({ "add": [target] })).await;
            reply.fails(400, "Adding this dependency would create a circular dependency");
        }
    }
}

#[tokio::test]
async fn a_dependency_needs_a_known_target_and_a_visible_subject() {
    for api in servers().await {
        let (id, target) = (api.task().await, api.task().await);
        let unknown = api.act(&id, "dependencies", json!({ "add": [new_id()] })).await;
        unknown.fails(404, "Dependency not found: ");
        api.act(&id, "archive", json!({})).await.ok();
        for change in [json!({ "add": [target] }), json!({ "remove": [target] })] {
            api.act(&id, "dependencies", change).await.fails(404, "Task not found: ");
        }
    }
}

#[tokio::test]
async fn a_dependency_may_be_in_another_project() {
    for api in servers().await {
        let elsewhere = json!({ "project_id": api.new_project(json!({})).await });
        let (id, target) = (api.task().await, api.task_with(elsewhere).await);
        api.act(&id, "dependencies", json!({ "add": [target] })).await;
        assert_eq!(api.read(&id).await["dependency_ids"], json!([target]));
    }
}

#[tokio::test]
async fn an_unfinished_deleted_or_imaginary_dependency_stops_a_task_from_starting() {
    let missing_column = "column \"history\" does not exist";
    for api in servers().await {
        let deleted = api.task().await;
        api.remove(&deleted).await.ok();
        for dependency in [api.task().await, deleted, new_id()] {
            let start = json!({ "status": "in_progress", "dependency_ids": [dependency] });
            let id = api.task_with(start).await;
            let start = json!({ "status": "in_progress", "title": "New" });
            api.edit(&id, start.clone()).await.fails(400, missing_column);
            api.act(&id, "move", start).await.fails(400, missing_column);
            assert_has(&api.read(&id).await, json!({ "status": "blocked", "title": "Task" }));
        }
    }
}

#[tokio::test]
async fn a_completed_dependency_lets_a_task_start() {
    for api in servers().await {
        let done = api.task_with(json!({ "status": "completed" })).await;
        let id = api.task_with(json!({ "dependency_ids": [done] })).await;
        let task = api.edit(&id, json!({ "status": "in_progress" })).await.ok();
        assert_eq!(task["status"], "in_progress");
    }
}

#[tokio::test]
async fn linking_a_subtask_twice_is_called_a_cycle_but_patching_it_twice_is_not() {
    for api in servers().await {
        let (parent, child) = (api.task().await, api.task().await);
        let link = api.act(&parent, "subtasks", json!({ "task_id": child })).await.ok();
        assert_eq!(link, json!({ "parent_id": parent, "subtask_id": child }));
        assert_eq!(api.read(&child).await["parent_task_id"], parent);
        api.act(&parent, "subtasks", json!({ "task_id": child })).await.fails(400, CIRCULAR);
        api.edit(&child, json!({ "parent_task_id": parent })).await.ok();
    }
}

#[tokio::test]
async fn a_task_moves_to_its_grandparent_only_by_way_of_no_parent() {
    for api in servers().await {
        let top = api.task().await;
        let middle = api.task_with(json!({ "parent_task_id": top })).await;
        let bottom = api.task_with(json!({ "parent_task_id": middle })).await;
        api.edit(&bottom, json!({ "parent_task_id": top })).await.fails(400, CIRCULAR);
        api.edit(&bottom, json!({ "parent_task_id": null })).await.ok();
        api.edit(&bottom, json!({ "parent_task_id": top })).await.ok();
    }
}

#[tokio::test]
async fn true_parent_cycles_are_accepted() {
    for api in servers().await {
        let top = api.task().await;
        let child = api.task_with(json!({ "parent_task_id": top })).await;
        for parent in [&child, &top] {
            let reply = api.edit(&top, json!({ "parent_task_id": parent })).await;
            // Broken before any assertion, since a cycle left behind can hang a real server.
            api.edit(&top, json!({ "parent_task_id": null })).await.ok();
            assert_eq!(reply.ok()["parent_task_id"], *parent);
        }
    }
}

#[tokio::test]
async fn only_a_patch_can_set_a_parent_in_another_project() {
    for api in servers().await {
        let elsewhere = json!({ "project_id": api.new_project(json!({})).await });
        let (parent, child) = (api.task_with(elsewhere).await, api.task().await);
        let under = json!({ "parent_task_id": parent });
        api.create(under.clone()).await.fails(400, "Parent task must be in the same project");
        let link = api.act(&parent, "subtasks", json!({ "task_id": child })).await;
        link.fails(404, "Parent and child must be in the same project");
        api.edit(&child, under).await.ok();
    }
}

#[tokio::test]
async fn a_missing_parent_is_400_on_every_route() {
    for api in servers().await {
        let (parent, child) = (new_id(), api.task().await);
        let under = json!({ "parent_task_id": parent });
        api.create(under.clone()).await.fails(400, "Parent task not found: ");
        let link = api.act(&parent, "subtasks", json!({ "task_id": child })).await;
        link.fails(400, "Parent task not found: ");
        let message = "insert or update on table \"tasks\" violates foreign key constraint \
            \"tasks_parent_task_id_fkey\"";
        api.edit(&child, under).await.fails(400, message);
        api.act(&child, "subtasks", json!({})).await.fails(400, "Missing task_id field");
    }
}
