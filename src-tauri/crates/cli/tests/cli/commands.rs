use clawtray_standin::{Flavour, Options, Server};
use serde_json::json;

use crate::support::{Cli, PROGRAM, column};

#[test]
fn a_task_comes_back_in_the_task_object_schema() {
    let cli = Cli::new();
    let fields = [
        "due_date=2027-01-15",
        "labels=ops, tls",
        "estimated_effort=1.5",
        "metadata.openclaw.preferred_model=m",
    ];
    let mut task = cli.json(&[&["add", "-Renew fri !high", "priority=High"][..], &fields].concat());

    assert_eq!(cli.json(&["show", &task["id"].as_str().unwrap()[..6]]), task);
    for made_up in ["id", "project_id", "createdAt"] {
        assert!(task.as_object_mut().unwrap().remove(made_up).unwrap().is_string());
    }
    let expected = json!({
        "text": "-Renew fri !high", "title": "-Renew fri !high", "description": "", "category": "ops",
        "labels": ["ops", "tls"], "completed": false, "status": "backlog", "priority": "high", "owner": null,
        "parent_task_id": null, "dependency_ids": [], "start_date": null, "due_date": "2027-01-15",
        "estimated_effort": 1.5, "actual_effort": null, "completed_at": null, "recurrence_rule": null,
        "metadata": {"openclaw": {"preferred_model": "m"}}, "execution_lock": false, "execution_locked_by": null,
        "archived_at": null, "deleted_at": null, "archived": false, "deleted": false, "updatedAt": null,
    });
    assert_eq!(task, expected);
}

#[test]
fn an_empty_value_clears_a_field() {
    let cli = Cli::new();
    let id =
        cli.add(&["t", "owner=main", "labels=a", "due_date=2027-01-15", "description=d", "metadata.k=v"]);
    let task = cli.json(&["edit", &id, "owner=", "labels=", "due_date=", "description=", "metadata.k="]);
    let cleared = ["owner", "labels", "due_date", "description", "metadata"].map(|field| task[field].clone());
    assert_eq!(cleared, [json!(null), json!([]), json!(null), json!(""), json!({})]);
}

#[test]
fn list_leaves_out_archived_and_deleted_tasks_unless_asked() {
    let cli = Cli::new();
    let ids = ["Café one", "cafe two", "Cafe three", "Other"].map(|title| cli.add(&[title]));
    cli.json(&["archive", &ids[1]]);
    cli.json(&["delete", &ids[2]]);
    let titles = |args: &[&str]| column(&cli.json(&[&["list"], args].concat()), "title");

    assert_eq!(titles(&[]), ["Other", "Café one"]);
    assert_eq!(titles(&["--search", "-\"caf*", "--all"]), ["Cafe three", "cafe two", "Café one"]);
    assert_eq!(titles(&["--limit", "1"]), ["Other"]);
    assert_eq!(cli.json(&["list", "--search", "nothing"]), json!([]));
}

#[test]
fn bad_input_is_refused_with_its_cause_and_changes_nothing() {
    let cli = Cli::new();
    let id = cli.add(&["t"]);
    let queue = cli.json(&["queue"]);
    for (assignment, cause) in [
        ("due_date=2027-02-30", "YYYY-MM-DD"),
        ("priority=urgent", "low, medium, high or critical"),
        ("status=don", "“don” is none of"),
        ("colour=red", "no field called “colour”"),
        ("title= ", "can't be empty"),
        ("project=Nowhere", "no project called “Nowhere”"),
        (&format!("parent_task_id={id}"), "subtask of itself"),
        (&format!("title={}", "x".repeat(501)), "limit is 500"),
    ] {
        let (status, reply) = cli.try_json(&["edit", &id, "owner=main", assignment]);
        assert!(status == 1 && reply["error"].as_str().unwrap().contains(cause), "{assignment}: {reply}");
    }
    assert_eq!(cli.json(&["queue"]), queue);
    assert_eq!(cli.run(&["add", "two", "words"]).status.code(), Some(2));
}

#[test]
fn an_id_prefix_that_fits_several_tasks_is_refused() {
    let cli = Cli::new();
    let mut initials: Vec<String> = (0..17).map(|_| cli.add(&["t"])[..1].to_owned()).collect();
    initials.sort();
    let shared = initials.windows(2).find(|pair| pair[0] == pair[1]).unwrap();
    assert!(cli.try_json(&["done", &shared[0]]).1["error"].as_str().unwrap().starts_with("Several tasks"));
}

#[test]
fn a_title_cannot_drive_the_terminal() {
    let cli = Cli::new();
    let id = cli.add(&["a\u{1b}[2Jb\rc"]);
    for args in [&["list"][..], &["show", &id], &["queue"]] {
        assert!(cli.text(args).contains("a\u{fffd}[2Jb\u{fffd}c"), "{args:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn offline_edits_wait_in_the_queue_and_one_sync_delivers_them() {
    let (cli, server, listener) = Cli::connected().await;
    listener.cut();
    let id = cli.add(&["Plant", "project=garden"]);
    for args in
        [&["edit", &id, "title=Plant tulips"][..], &["archive", &id], &["restore", &id], &["delete", &id]]
    {
        cli.json(args);
    }
    let (exit, status) = cli.try_json(&["sync"]);
    assert_eq!((exit, &status["online"], &status["pending"]), (3, &json!(false), &json!(5)));
    assert_eq!(
        column(&cli.json(&["queue"]), "operation"),
        ["create", "update", "ARCHIVE", "RESTORE", "delete"]
    );

    listener.restore();
    assert_eq!(cli.json(&["sync"])["pending"], 0);
    let stored = server.task(id.parse().unwrap()).unwrap();
    assert!(stored["title"] == "Plant tulips" && stored["deleted_at"].is_string());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_change_can_be_retried_and_discarded() {
    let (cli, _server, _listener) = Cli::connected().await;
    let id = cli.add(&["t"]);
    cli.json(&["edit", &id, "status=drafting"]);
    let (exit, status) = cli.try_json(&["sync"]);
    assert_eq!((exit, &status["failed"]), (3, &json!(1)));
    assert!(cli.text(&["queue"]).contains("does not accept that status"));

    let queue = cli.json(&["queue", "retry"]);
    assert_eq!(column(&queue, "status"), ["pending"]);
    assert_eq!(cli.json(&["queue", "discard", queue[0]["id"].as_str().unwrap()]), json!([]));
    assert_eq!(cli.json(&["show", &id])["status"], "backlog");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conflict_shows_both_values_and_is_decided_field_by_field() {
    let (cli, server, _listener) = Cli::connected().await;
    assert_eq!(cli.json(&["config", "conflict-strategy", "ask"]), "ask");
    let id = cli.add(&["Before"]);
    cli.json(&["sync"]);
    cli.json(&["edit", &id, "title=Mine", "owner=me"]);
    server.edit_task(id.parse().unwrap(), json!({"title": "Theirs", "owner": "main"}));
    assert_eq!(cli.try_json(&["sync"]).1["conflicts"], 1);
    let shown = cli.text(&["conflicts"]);
    assert!(["Before", "Mine", "Theirs"].iter().all(|value| shown.contains(value)), "{shown}");

    cli.json(&["conflicts", "resolve", "1", "yours", "--except", "owner"]);
    cli.json(&["sync"]);
    let stored = server.task(id.parse().unwrap()).unwrap();
    assert_eq!((&stored["title"], &stored["owner"]), (&json!("Mine"), &json!("main")));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_synced_task_changes_project_only_as_a_copy() {
    let (cli, server, _listener) = Cli::connected().await;
    let id = cli.add(&["t"]);
    cli.json(&["sync"]);
    assert_eq!(cli.try_json(&["edit", &id, "project=Garden"]).1["code"], "needs_copy");

    let copy = cli.json(&["replace", &id, "project=Garden"]);
    cli.json(&["sync"]);
    let live: Vec<_> = server.tasks().into_iter().filter(|task| task["deleted_at"].is_null()).collect();
    assert_eq!(column(&live.into(), "id"), [copy["id"].clone()]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_token_comes_from_the_environment_and_reaches_no_file() {
    let token = "a-token-that-must-not-be-stored";
    let server =
        Server::new(Options { flavour: Flavour::Later, token: Some(token.into()), ..Options::default() });
    let (cli, listener) = (Cli::new(), server.listen().await);
    assert_eq!(cli.try_json(&["connect", &listener.url()]).1["code"], "needs_token");

    for args in [&["connect", &listener.url()][..], &["add", "t"], &["sync"]] {
        assert!(
            cli.command(PROGRAM).env("CLAWTRAY_TOKEN", token).args(args).output().unwrap().status.success()
        );
    }
    assert_eq!(server.task_count(), 1);
    let found = cli.command("grep").args(["-rl", token]).arg(cli.0.path()).output().unwrap();
    assert_eq!(found.status.code(), Some(1), "{found:?}");
}

#[test]
fn a_search_with_thousands_of_matches_gives_the_newest_that_are_not_archived() {
    let cli = Cli::new();
    let task = |n: i64| {
        let title = format!("{} {n}", if n % 6 == 0 { "rare" } else { "common" });
        json!({"title": title, "archived": n == 1, "createdAt": jiff::Timestamp::from_second(1_700_000_000 - n).unwrap()})
    };
    let file = cli.0.path().join("tasks.json");
    std::fs::write(&file, json!((0..2_500).map(task).collect::<Vec<_>>()).to_string()).unwrap();
    cli.json(&["import", file.to_str().unwrap()]);

    let newest = |word| column(&cli.json(&["list", "--search", word, "--limit", "2"]), "title");
    assert_eq!(newest("common"), ["common 2", "common 3"]);
    assert_eq!(newest("rare"), ["rare 0", "rare 6"]);
}
