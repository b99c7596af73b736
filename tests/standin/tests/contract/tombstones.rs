//! Deleted and archived tasks.

use serde_json::json;

use crate::api::*;

#[tokio::test]
async fn each_kind_of_tombstone_needs_its_own_flag() {
    for api in servers().await {
        let (archived, deleted) = (api.task().await, api.task().await);
        assert_eq!(api.act(&archived, "archive", json!({})).await.ok()["archived"], true);
        api.remove(&deleted).await.ok();
        for (query, visible) in [
            ("", vec![]),
            ("include_archived=1&include_deleted=TRUE", vec![]),
            ("include_archived=true", vec![&archived]),
            ("include_deleted=true", vec![&deleted]),
            (TOMBSTONES, vec![&archived, &deleted]),
        ] {
            let listed = api.listed(query).await;
            for id in [&archived, &deleted] {
                assert_eq!(listed.contains(id), visible.contains(&id), "{query}");
                let status = if visible.contains(&id) { 200 } else { 404 };
                api.get(&format!("/tasks/{id}?{query}")).await.with_status(status);
            }
        }
    }
}

#[tokio::test]
async fn deleting_is_repeatable_and_replaces_archiving() {
    for api in servers().await {
        let id = api.task().await;
        api.act(&id, "archive", json!({})).await.ok();
        for _ in 0..2 {
            assert_eq!(api.remove(&id).await.ok(), json!({ "deleted": true, "id": id }));
        }
        assert!(api.read(&id).await["archived_at"].is_null());
        api.act(&id, "archive", json!({})).await.fails(400, "Cannot archive a deleted task");
    }
}

#[tokio::test]
async fn a_tombstone_accepts_edits_and_stays_hidden_until_restored() {
    for api in servers().await {
        let (archived, deleted) = (api.task().await, api.task().await);
        api.act(&archived, "archive", json!({})).await.ok();
        api.remove(&deleted).await.ok();
        for (id, mark) in [(archived, "archived_at"), (deleted, "deleted_at")] {
            assert!(api.edit(&id, json!({ "title": "New" })).await.ok()[mark].is_string());
            assert!(!api.listed("").await.contains(&id));

            let reply = api.act(&id, "restore", json!({})).await.ok();
            assert_eq!(reply["restored"], true);
            assert_has(&reply["task"], json!({ "title": "New", mark: null }));
            assert!(api.listed("").await.contains(&id));
        }
    }
}

#[tokio::test]
async fn a_deleted_child_blocks_deleting_its_parent_until_detached() {
    for api in servers().await {
        let parent = api.task().await;
        let child = api.task_with(json!({ "parent_task_id": parent })).await;
        api.remove(&child).await.ok();
        let refusal = "Cannot delete task with 1 subtasks. Delete subtasks first.";
        api.remove(&parent).await.fails(400, refusal);
        api.edit(&child, json!({ "parent_task_id": null })).await.ok();
        api.remove(&parent).await.ok();
    }
}
