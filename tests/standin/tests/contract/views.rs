//! Saved views.

use serde_json::{Value, json};

use crate::api::*;

fn view(api: &Api) -> Value {
    json!({
        "project_id": api.project, "name": "Open", "created_by": "contract", "sort": "newest",
        "filters": { "filter": "pending", "unknown": { "kept": [1] } },
    })
}

#[tokio::test]
async fn a_view_ignores_the_clients_id_so_a_repeat_duplicates_it() {
    for api in servers().await {
        let fields = merged(view(&api), json!({ "id": new_id() }));
        let first = api.post("/views", fields.clone()).await.created();
        let second = api.post("/views", fields.clone()).await.created();
        assert_has(&first, view(&api));
        assert!(first["id"] != fields["id"] && first["id"] != second["id"]);
        let listed = api.get(&format!("/views?project_id={}", api.project)).await.ok();
        assert_eq!(listed, json!([second, first]));
    }
}

#[tokio::test]
async fn a_view_needs_its_fields_and_a_project() {
    for api in servers().await {
        for name in ["project_id", "name", "filters", "created_by"] {
            let mut fields = view(&api);
            fields.as_object_mut().unwrap().remove(name);
            api.post("/views", fields).await.fails(400, &format!("Missing required field: {name}"));
        }
        let orphan = merged(view(&api), json!({ "project_id": new_id() }));
        api.post("/views", orphan).await.fails(400, "insert or update on table \"saved_views\"");
        api.get("/views").await.fails(400, "project_id query parameter required");
    }
}

#[tokio::test]
async fn editing_a_view_replaces_its_filters_whole() {
    for api in servers().await {
        let created = api.post("/views", view(&api)).await.created();
        let path = format!("/views/{}", id_of(&created));
        assert_eq!(api.patch(&path, json!({ "created_by": "other" })).await.ok(), created);
        let fields = json!({ "name": "Late", "filters": { "filter": "overdue" }, "sort": null });
        let edited = api.patch(&path, fields.clone()).await.ok();
        assert_has(&edited, fields);
        assert_eq!(api.get(&path).await.ok(), edited);
    }
}

#[tokio::test]
async fn a_deleted_view_is_gone_yet_patching_it_succeeds_with_no_body() {
    for api in servers().await {
        let id = id_of(&api.post("/views", view(&api)).await.created());
        let path = format!("/views/{id}");
        assert_eq!(api.delete(&path).await.ok(), json!({ "deleted": true, "id": id }));
        api.delete(&path).await.fails(404, "Saved view not found");
        api.get(&path).await.fails(404, "Saved view not found");
        assert_eq!(api.patch(&path, json!({ "name": "New" })).await.ok(), "");
    }
}
