use clawtray_engine::{Event, model::Id};
use clawtray_standin::Flavour;
use serde_json::{Value, json};

use crate::rig::Rig;

#[tokio::test]
async fn a_task_has_the_servers_shape_but_for_plain_dates() {
    let rig = Rig::new().await;
    let fields = json!({"title": "Sow", "labels": ["beds", "spring"], "due_date": "2027-03-01", "estimated_effort": 1.5});
    let id = rig.add(fields).await;
    let mut expected = rig.server.task(id).unwrap();
    assert_eq!(std::mem::replace(&mut expected["due_date"], json!("2027-03-01")), "2027-02-28T23:00:00.000Z");

    assert_eq!(rig.window.json(&format!("/api/tasks/{id}")).await, expected);
    assert_eq!(rig.list().await[0]["project_name"], "Garden");
}

#[tokio::test]
async fn the_six_operations_work_offline_and_reach_each_server() {
    for flavour in Flavour::ALL {
        let rig = Rig::with(flavour, "").await;
        let mut ids = Vec::new();
        for title in ["Edit", "Move", "Archive", "Restore", "Delete"] {
            ids.push(rig.add(json!({"title": title})).await);
        }
        rig.go_offline().await;
        let send = async |method, n: usize, action, body| {
            let (status, reply) =
                rig.window.send(method, &format!("/api/tasks/{}{action}", ids[n]), &body).await;
            assert_eq!(status, 200, "{reply}");
            reply
        };
        let new = json!({"id": Id::new_v4(), "project_id": rig.project, "text": "New", "category": "Seeds"});
        for _repeated in 0..2 {
            let (status, made) = rig.window.send("POST", "/api/tasks", &new).await;
            assert_eq!((status, &made["id"], &made["labels"]), (201, &new["id"], &json!(["Seeds"])));
        }
        assert_eq!(send("PATCH", 0, "", json!({"priority": "high"})).await["priority"], "high");
        assert_eq!(send("POST", 1, "/move", json!({"status": "review"})).await["status"], "review");
        assert_eq!(send("POST", 2, "/archive", json!({})).await["archived"], true);
        assert!(send("POST", 3, "/archive", json!({})).await["task"]["archived_at"].is_string());
        assert_eq!(send("POST", 3, "/restore", json!({})).await["restored"], true);
        assert_eq!(send("DELETE", 4, "", json!({})).await, json!({"deleted": true, "id": ids[4]}));

        let titles = |tasks: &[Value]| tasks.iter().map(|task| task["title"].clone()).collect::<Vec<_>>();
        assert_eq!(titles(&rig.list().await), ["Edit", "Move", "Restore", "New"]);
        assert_eq!(rig.window.get(&format!("/api/tasks/{}", ids[2])).await.0, 404);
        let board = rig.window.json(&format!("/api/views/board?project_id={}", rig.project)).await;
        assert_eq!(titles(board["columns"]["review"].as_array().unwrap()), ["Move"]);

        rig.come_back().await;
        let states: Vec<_> = (rig.server.tasks().iter())
            .map(|task| {
                json!([
                    task["status"],
                    task["priority"],
                    task["archived_at"].is_string(),
                    task["deleted_at"].is_string()
                ])
            })
            .collect();
        let expected = json!([
            ["backlog", "high", false, false],
            ["review", "medium", false, false],
            ["backlog", "medium", true, false],
            ["backlog", "medium", false, false],
            ["backlog", "medium", false, true],
            ["backlog", "medium", false, false],
        ]);
        assert_eq!(json!(states), expected, "{flavour:?}");
    }
}

#[tokio::test]
async fn both_windows_share_edits_and_undo() {
    let rig = Rig::new().await;
    let id = rig.device.add(json!({"title": "From the app", "project": "Garden"}));
    assert_eq!(rig.list().await[0]["title"], "From the app");
    rig.window.send("PATCH", &format!("/api/tasks/{id}"), &json!({"text": "From the page"})).await;
    assert_eq!(rig.device.shown(id)["title"], "From the page");
    rig.device.undo().unwrap();
    assert_eq!(rig.list().await[0]["title"], "From the app");
}

#[tokio::test]
async fn lists_take_in_child_projects_and_a_graph_survives_a_cycle() {
    let rig = Rig::new().await;
    let child = json!({"name": "Shed", "metadata": {"parent_project_id": rig.project}});
    let child = rig.window.send("POST", "/api/projects", &child).await.1["id"].take();
    let paint = json!({"title": "Paint", "project_id": child});
    let paint = rig.window.send("POST", "/api/tasks", &paint).await.1["id"].take();
    let family = format!("/api/tasks/all?project_id={}&include_child_projects=true", rig.project);
    assert_eq!((rig.list().await.len(), &rig.window.json(&family).await[0]["id"]), (0, &paint));

    let top = rig.add(json!({"title": "Top", "dependency_ids": [paint]})).await;
    let below = rig.add(json!({"title": "Below", "parent_task_id": top})).await;
    rig.agent_edits(top, json!({"parent_task_id": below})).await;
    let graph = rig.window.json(&format!("/api/tasks/{top}?includeGraph=true")).await;
    assert_eq!((&graph["subtasks"][0]["subtasks"], &graph["dependencies"][0]["id"]), (&json!([]), &paint));
}

#[tokio::test]
async fn what_is_not_saved_is_named_in_the_reply_or_a_notice() {
    let rig = Rig::new().await;
    let id = rig.add(json!({"title": "Sow", "due_date": "2027-03-01"})).await;
    let (mut events, path) = (rig.device.subscribe(), format!("/api/tasks/{id}"));
    let (status, reply) = rig.window.send("PATCH", &path, &json!({"due_date": "soon"})).await;
    assert!(status == 400 && reply["error"].as_str().unwrap().contains("due date"), "{reply}");

    let (_, task) =
        rig.window.send("PATCH", &path, &json!({"title": "Reap", "recurrence_rule": "daily"})).await;
    assert_eq!(
        json!([task["title"], task["recurrence_rule"], task["due_date"]]),
        json!(["Reap", null, "2027-03-01"])
    );
    let notices: Vec<_> = std::iter::from_fn(|| events.try_recv().ok())
        .filter_map(|event| if let Event::Notice(notice) = event { Some(notice.body) } else { None })
        .collect();
    assert!(notices.len() == 2 && notices[1].contains("repeat rule"), "{notices:?}");
}

#[tokio::test]
async fn deleting_a_task_that_an_agent_has_since_worked_on_is_a_conflict() {
    let rig = Rig::new().await;
    let id = rig.add(json!({"title": "Sow"})).await;
    rig.list().await;
    rig.agent_edits(id, json!({"description": "Findings"})).await;
    rig.window.send("DELETE", &format!("/api/tasks/{id}"), &json!({})).await;
    let status = rig.device.round().await;
    assert_eq!(status.conflicts + status.unreviewed, 1);
}
