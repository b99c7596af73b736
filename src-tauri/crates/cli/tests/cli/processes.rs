//! Processes that run side by side, and processes that are killed.

use std::thread;

use crate::support::{Cli, column};

#[tokio::test(flavor = "multi_thread")]
async fn many_processes_write_and_sync_together_and_each_change_is_sent_once() {
    let (cli, server, _listener) = Cli::connected().await;
    thread::scope(|scope| {
        for writer in 0..6 {
            let cli = &cli;
            scope.spawn(move || {
                for n in 0..5 {
                    let id = cli.add(&[&format!("{writer}.{n}")]);
                    cli.json(&["done", &id]);
                    // Another writer's change may have been queued as this one finished.
                    assert!(matches!(cli.try_json(&["sync"]), (0 | 3, status) if status["failed"] == 0));
                }
            });
        }
    });
    cli.json(&["sync"]);

    assert_eq!(column(&server.tasks().into(), "status"), ["completed"; 30]);
    let writes = |method: &str| {
        server.requests().iter().filter(|it| it.method == method && it.path.contains("/tasks")).count()
    };
    assert_eq!((writes("POST"), writes("PATCH")), (30, 30));
}

#[test]
fn processes_that_start_together_on_a_new_folder_all_succeed() {
    let cli = Cli::new();
    thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| cli.add(&["t"]))));
    assert_eq!(column(&cli.json(&["list"]), "title").len(), 8);
    assert_eq!(column(&cli.json(&["projects"]), "name"), ["Inbox"]);
}

#[cfg(target_os = "linux")]
mod killed {
    use serde_json::json;

    use super::*;
    use crate::support::PROGRAM;

    /// Runs the command, and has strace kill it as it enters its `nth` use of `call`. Says whether it lived.
    fn survives(cli: &Cli, call: &str, nth: usize, args: &[&str]) -> bool {
        let mut strace = cli.command("strace");
        strace.args([
            "-o/dev/null",
            &format!("-etrace={call}"),
            &format!("-einject={call}:signal=KILL:when={nth}"),
        ]);
        let output = strace.arg(PROGRAM).args(args).output().expect("strace is installed");
        assert!(output.status.success() || output.status.code().is_none(), "{output:?}");
        output.status.success()
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn at_each_write_of_an_edit_the_edit_is_whole_or_absent() {
        let (cli, server, _listener) = Cli::connected().await;
        let mut kills = 0;
        for call in ["pwrite64", "fsync"] {
            let lived =
                (1..).find(|nth| survives(&cli, call, *nth, &["add", &format!("{call} {nth}")])).unwrap();
            kills += lived - 1;
            assert_eq!(cli.json(&["list"])[0]["title"], format!("{call} {lived}"));
        }
        assert!(kills > 10, "only {kills} kills");

        // A task that was stored without its change, or the reverse, would show here.
        let mut shown = column(&cli.json(&["list"]), "id");
        cli.json(&["sync"]);
        let mut stored = column(&server.tasks().into(), "id");
        [&mut shown, &mut stored].into_iter().for_each(|ids| ids.sort_by_key(ToString::to_string));
        assert_eq!(shown, stored);
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn at_each_commit_and_request_of_a_replay_every_edit_arrives_once() {
        for call in ["fsync", "writev"] {
            let mut nth = 1;
            while !replay_survives(call, nth).await {
                nth += 1;
            }
            assert!(nth > 5, "only {nth} uses of {call}");
        }
    }

    async fn replay_survives(call: &str, nth: usize) -> bool {
        let (cli, server, _listener) = Cli::connected().await;
        cli.json(&["projects", "add", "Seed trays"]);
        let parent = cli.add(&["Parent", "project=Seed trays", "actual_effort=2"]);
        let child = cli.add(&["Child", &format!("parent_task_id={parent}")]);
        cli.json(&["edit", &parent, &format!("dependency_ids={child}"), "labels=x"]);
        cli.json(&["archive", &child]);

        let lived = survives(&cli, call, nth, &["sync"]);
        let status = cli.json(&["sync"]);

        let point = format!("killed at {call} {nth}");
        assert_eq!((&status["unreviewed"], server.task_count()), (&json!(0), 2), "{point}");
        assert_eq!(column(&server.projects().into(), "name").len(), 2, "{point}");
        let [parent, child] = [&parent, &child].map(|id| server.task(id.parse().unwrap()).unwrap());
        let arrived = json!([
            parent["dependency_ids"],
            parent["labels"],
            parent["actual_effort"],
            child["parent_task_id"]
        ]);
        assert_eq!(arrived, json!([[child["id"]], ["x"], "2", parent["id"]]), "{point}");
        assert!(child["archived_at"].is_string(), "{point}");
        lived
    }
}
