//! Projects and saved views.

use clawtray_engine::{ProjectEdit, Urge, ViewEdit, ViewState, model::fields::json};
use clawtray_sync_tests::id_of;
use serde_json::{Value, json};

use crate::world::{servers, unique};

#[tokio::test]
async fn projects_made_offline_arrive_nested_and_can_be_edited_by_the_ids_they_had() {
    for world in servers().await {
        let device = world.device().await;
        let outer = device.add_project(&unique("House"), None);
        let id = device.add_project("Kitchen", Some(outer));
        let task = device.add(json!({"title": "Paint", "project_id": id}));
        device.drain().await;
        let route = format!("projects/{}", world.task(task)["project_id"].as_str().unwrap());
        let stored = || world.ok("GET", &route, Value::Null);
        assert_eq!(
            stored()["metadata"]["parent_project_id"],
            json!(device.find_project(&outer.to_string()).unwrap())
        );

        world.ok("PATCH", &route, json!({"description": "An agent's note"}));
        let name = "Pantry".to_owned();
        for edit in [
            ProjectEdit::Rename { id, name },
            ProjectEdit::Move { id, parent: None },
            ProjectEdit::Archive { id },
        ] {
            device.edit_project(&edit).unwrap();
        }
        device.drain().await;
        assert_eq!(
            json!(["name", "description", "status", "metadata"].map(|field| stored()[field].clone())),
            json!(["Pantry", "An agent's note", "archived", {}])
        );
        device.undo().unwrap();
        device.drain().await;
        assert_eq!(stored()["status"], "active");
    }
}

#[tokio::test]
async fn a_saved_view_is_made_renamed_deleted_and_brought_back() {
    for world in servers().await {
        let device = world.device().await;
        let names = || {
            json(Vec::from_iter(
                world.list(&format!("views?project_id={}", world.project)).iter().map(|view| &view["name"]),
            ))
        };
        let id = device.add_view("Bulbs", world.project);
        device.drain().await;
        assert_eq!(names(), json!(["Bulbs"]));
        device.edit_view(&ViewEdit::Rename { id, name: "Spring".into() }).unwrap();
        device.drain().await;
        assert_eq!(names(), json!(["Spring"]));
        device.edit_view(&ViewEdit::Delete { id }).unwrap();
        device.drain().await;
        assert_eq!(names(), json!([]));
        device.undo().unwrap();
        device.drain().await;
        assert_eq!(names(), json!(["Spring"]));
        assert_eq!(device.open_view(id).unwrap().search, "tulips");
    }
}

#[tokio::test]
async fn the_web_dashboards_view_opens_keeps_its_unknown_keys_and_goes_when_deleted_there() {
    for world in servers().await {
        let filters = json!({"filter": "overdue", "sort": "alpha", "colour": "teal"});
        let id = id_of(&world.ok(
            "POST",
            "views",
            world.here(json!({"name": "Late", "filters": filters, "created_by": "web"})),
        ));
        let (device, route) = (world.device().await, format!("views/{id}"));
        let state = device.open_view(id).unwrap();
        assert_eq!(json((state.filter, state.sort)), json!(["overdue", "alpha"]));
        device
            .edit_view(&ViewEdit::Replace { id, state: ViewState { search: "roses".into(), ..state } })
            .unwrap();
        device.drain().await;
        let filters = &world.ok("GET", &route, Value::Null)["filters"];
        assert_eq!([&filters["search"], &filters["colour"]], ["roses", "teal"]);

        world.ok("DELETE", &route, Value::Null);
        device.drain().await;
        assert!(device.open_view(id).is_err());
    }
}

#[tokio::test]
async fn a_view_that_someone_has_just_renamed_is_a_conflict_in_a_routine_round_too() {
    for world in servers().await {
        let device = world.device().await;
        let id = device.add_view("Bulbs", world.project);
        device.drain().await;
        world.ok(
            "PATCH",
            &format!("views/{}", device.current_id(id).unwrap().unwrap()),
            json!({"name": "Theirs"}),
        );
        device.edit_view(&ViewEdit::Rename { id, name: "Mine".into() }).unwrap();
        device.sync(Urge::Routine).await.unwrap();
        assert_eq!(device.conflict().fields[0].theirs, "Theirs");
    }
}
