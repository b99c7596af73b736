use std::fs;

use serde_json::{Value, json};

use crate::support::{Cli, PROGRAM, column};

#[tokio::test(flavor = "multi_thread")]
async fn a_stale_change_from_a_backup_waits_for_review_and_overwrites_nothing() {
    let (cli, _server, _listener) = Cli::connected().await;
    let id = cli.add(&["Sow peas", "project=Garden"]);
    cli.json(&["backup", "now"]);
    cli.json(&["sync"]);
    cli.json(&["edit", &id, "title=Sow early peas"]);
    cli.json(&["sync"]);
    fs::write(cli.0.path().join("clawtray.db"), "junk").unwrap();

    let told = String::from_utf8(cli.run(&["status"]).stderr).unwrap();
    assert!(told.contains("Waiting for your review: 1 unsent change"), "{told}");
    assert_eq!(cli.json(&["queue"]), json!([]));
    cli.json(&["recovered", "apply", "--all"]);
    cli.json(&["sync"]);

    assert_eq!(column(&cli.json(&["list"]), "title"), ["Sow early peas"]);
    assert_eq!(cli.json(&["conflicts"]), json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dump_of_the_dashboards_queue_is_sent_only_once_it_is_applied() {
    let (cli, _server, _listener) = Cli::connected().await;
    let id = cli.add(&["Sow peas", "project=Garden", "owner=ada"]);
    cli.json(&["sync"]);
    let dump = cli.0.path().join("dump.json");
    let items = json!([
        {"id": "1-a", "operation": "create", "taskId": null, "timestamp": 1, "data": {"text": "Net the cherries"}},
        {"id": "2-b", "operation": "update", "taskId": id, "timestamp": 2, "data": {"completed": true}},
        {"id": "3-c", "operation": "delete", "taskId": id, "timestamp": 3, "data": {"id": id}},
    ]);
    fs::write(&dump, items.to_string()).unwrap();

    assert_eq!(cli.json(&["import", dump.to_str().unwrap()])["recovered"], 3);
    assert_eq!(cli.json(&["import", dump.to_str().unwrap()])["unchanged"], 3);
    cli.json(&["sync"]);
    assert_eq!(column(&cli.json(&["list"]), "status"), ["backlog"]);
    let effects = json!([{"field": "status", "label": "status", "now": "backlog", "then": "completed"}]);
    assert_eq!(cli.json(&["recovered"])[1]["effects"], effects);

    cli.json(&["recovered", "discard", "3-c"]);
    assert_eq!(cli.json(&["recovered", "apply", "--all"]), json!({"done": 2, "left": 0}));
    cli.json(&["sync"]);
    let task = cli.json(&["show", &id]);
    assert_eq!([&task["title"], &task["status"], &task["owner"]], ["Sow peas", "completed", "ada"]);
    assert_eq!(column(&cli.json(&["list"]), "id").len(), 2);
}

#[test]
fn with_no_keyring_and_no_terminal_encryption_takes_its_secrets_from_the_environment() {
    let cli = Cli::new();
    let with = |secret: &str, args: &[&str]| -> Value {
        let output =
            cli.command(PROGRAM).env("CLAWTRAY_PASSPHRASE", secret).arg("--json").args(args).output();
        serde_json::from_slice(&output.unwrap().stdout).unwrap()
    };
    cli.add(&["Sow peas"]);
    assert_eq!(cli.try_json(&["encryption", "on"]).0, 1);
    assert_eq!(cli.json(&["encryption", "status"])["enabled"], false);

    let on = with("long enough", &["encryption", "on", "--passphrase"]);
    assert_eq!(cli.try_json(&["list"]).1["code"], "locked");
    assert_eq!(cli.json(&["encryption", "status"])["keyHome"], "passphrase");
    assert!(with("another one", &["list"])["error"].as_str().unwrap().contains("not the passphrase"));

    assert_eq!(with(on["recoveryKey"].as_str().unwrap(), &["encryption", "off"])["enabled"], false);
    assert_eq!(column(&cli.json(&["list"]), "title"), ["Sow peas"]);
}
