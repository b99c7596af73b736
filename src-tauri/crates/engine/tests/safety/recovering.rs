//! What outlives a rebuild, a restore, a clearing and a switch of servers.

use std::fs;

use clawtray_engine::{
    Engine, OnOtherServer, ProjectEdit, Salvage, TaskEdit, Urge,
    model::{
        Id,
        fields::{one, read},
    },
    web::Link,
};
use clawtray_standin::{Listener, Options, Server};
use serde_json::json;

use crate::home::{Home, KEYRING, add, titles};

/// The seed decides its ids, and so which server it is.
fn server(seed: u64) -> (Server, Id) {
    let server = Server::new(Options { seed, ..Options::default() });
    let task = server.add_task(server.add_project("Garden"), json!({"title": "Dig"}));
    (server, task)
}

async fn join(engine: &Engine, server: &Server) -> Listener {
    let listener = server.listen().await;
    engine.connect(&listener.url(), None, OnOtherServer::Switch).await.unwrap();
    engine.sync(Urge::Now).await.unwrap();
    listener
}

fn waiting(engine: &Engine) -> u32 {
    engine.status().unwrap().recovered
}

fn lose_database(home: &Home) -> Engine {
    fs::remove_file(home.data("clawtray.db")).unwrap();
    home.open()
}

/// Spoils the page with this number, and has the next engine find that.
fn rebuilt_without_page(home: &Home, page: usize) -> Engine {
    let mut bytes = fs::read(home.data("clawtray.db")).unwrap();
    bytes[page * 4096..][..4096].fill(0xff);
    fs::write(home.data("clawtray.db"), bytes).unwrap();
    home.open().back_up().unwrap_err();
    home.open()
}

/// All that the window would offer from its IndexedDB.
fn mirror_of(engine: &Engine) -> Salvage {
    let batch = engine.mirror(engine.mirror_start().unwrap()).unwrap().unwrap();
    let writes = serde_json::from_str(&batch.writes).unwrap();
    let mut tasks: Vec<_> = read(&writes, "tasks").unwrap();
    Salvage::Mirror { state: tasks.pop(), tasks, changes: read(&writes, "queue").unwrap() }
}

fn offer(engine: &Engine, found: &Salvage) {
    engine.salvage(found.clone()).unwrap();
    engine.salvage(Salvage::End).unwrap();
}

#[test]
fn a_bad_page_in_the_queue_costs_only_its_own_changes_and_they_are_counted() {
    let (_folder, home) = Home::new();
    let engine = home.open();
    let ids: Vec<_> = (0..40).map(|n| add(&engine, &format!("Row {n}"))).collect();
    drop(engine);
    let (bytes, mark) = (fs::read(home.data("clawtray.db")).unwrap(), format!("\"subject\":\"{}\"", ids[20]));
    let page = bytes.windows(mark.len()).rposition(|part| part == mark.as_bytes()).unwrap() / 4096;

    let engine = rebuilt_without_page(&home, page);

    let lost = 40 - titles(&engine).len();
    assert!((1..10).contains(&lost), "{lost}");
    assert!(engine.recovery().unwrap().unwrap().contains(&format!("unreadable: {lost} record")));
}

#[test]
fn a_bad_page_of_an_encrypted_file_spares_the_queue_and_the_settings() {
    let (_folder, home) = Home::new();
    let engine = home.open();
    engine.turn_encryption_on(&KEYRING).unwrap();
    add(&engine, "Sow peas");
    engine.change_settings(&one("myName", "gardener")).unwrap();
    drop(engine);

    let engine = rebuilt_without_page(&home, 1);

    assert_eq!(titles(&engine), ["Sow peas"]);
    assert_eq!(engine.settings().unwrap().my_name, "gardener");
}

#[test]
fn a_task_that_was_moved_since_the_backup_is_rebuilt_where_it_was_moved_to() {
    for from_mirror in [false, true] {
        let (_folder, home) = Home::new();
        let engine = home.open();
        let task = add(&engine, "Sow peas");
        engine.back_up().unwrap();
        let shed = engine.edit_project(&ProjectEdit::Add { name: "Shed".into(), parent: None }).unwrap().id;
        engine.edit_tasks(&TaskEdit::new(task, one("project_id", shed))).unwrap();
        let mirror = mirror_of(&engine);
        drop(engine);

        let engine = if from_mirror { lose_database(&home) } else { rebuilt_without_page(&home, 1) };
        if from_mirror {
            offer(&engine, &mirror);
        }

        assert_eq!(
            (json!(engine.all_tasks().unwrap())[0]["project_id"].clone(), waiting(&engine)),
            (json!(shed), 0)
        );
    }
}

#[tokio::test]
async fn recovered_changes_stay_with_their_own_server() {
    let ((_folder, home), (first, _), (second, _)) = (Home::new(), server(1), server(2));
    let engine = home.open();
    let _link = join(&engine, &first).await;
    add(&engine, "Sow peas");
    let count = engine.clear_queue().await.unwrap() as u32;

    let _link = join(&engine, &second).await;
    assert_eq!(engine.apply_recovered(None).unwrap().done, 0);

    let _link = join(&engine, &first).await;
    assert_eq!(engine.apply_recovered(None).unwrap().done, count);
    assert_eq!(titles(&engine), ["Dig", "Sow peas"]);
}

#[tokio::test]
async fn a_backup_never_changes_the_server() {
    let ((_folder, home), (first, _), (second, _)) = (Home::new(), server(1), server(2));
    let (engine, address) = (home.open(), |engine: &Engine| engine.web_site().unwrap().1);
    let _link = join(&engine, &first).await;
    let backup = engine.back_up().unwrap();

    let _link = join(&engine, &first).await;
    let moved = address(&engine);
    engine.restore_backup(&backup.name).await.unwrap();
    assert_eq!(address(&engine), moved);

    let _link = join(&engine, &second).await;
    let other = address(&engine);
    let refusal = engine.restore_backup(&backup.name).await.unwrap_err();
    assert!(refusal.to_string().contains("another server"));
    // The refused restore has made the only backup of the second server.
    fs::remove_file(&engine.backups().unwrap()[0].path).unwrap();
    drop(engine);
    let engine = rebuilt_without_page(&home, 1);
    assert_eq!((address(&engine), titles(&engine).len()), (other, 0));
}

#[tokio::test]
async fn restoring_keeps_todays_settings_and_each_conflict_once() {
    let ((_folder, home), (server, task)) = (Home::new(), server(1));
    let engine = home.open();
    let _link = join(&engine, &server).await;
    let before = engine.back_up().unwrap();
    engine.change_settings(&one("conflictStrategy", "ask")).unwrap();
    engine.edit_tasks(&TaskEdit::new(task, one("title", "Mine"))).unwrap();
    server.edit_task(task, json!({"title": "Theirs"}));
    engine.sync(Urge::Now).await.unwrap();
    assert!(engine.conflicts(9).unwrap()[0].open);
    let (after, settings) = (engine.back_up().unwrap(), engine.settings().unwrap());

    for backup in [after, before] {
        engine.restore_backup(&backup.name).await.unwrap();

        let [conflict] = &engine.conflicts(9).unwrap()[..] else { panic!("not one conflict") };
        assert_eq!((conflict.open, &conflict.fields[0].yours), (false, &json!("Mine")));
        assert_eq!(engine.settings().unwrap(), settings);
    }
}

#[tokio::test]
async fn changes_that_come_to_wait_for_review_outlive_the_database() {
    for way in ["clearing", "rebuild", "salvage"] {
        let ((_folder, home), (server, task)) = (Home::new(), server(1));
        let mut engine = home.open();
        let _link = join(&engine, &server).await;
        engine.edit_tasks(&TaskEdit::new(task, one("title", "Mine"))).unwrap();
        let mirror = mirror_of(&engine);
        if way == "clearing" {
            engine.clear_queue().await.unwrap();
        } else {
            drop(engine);
            engine = if way == "rebuild" { rebuilt_without_page(&home, 1) } else { lose_database(&home) };
        }
        if way == "salvage" {
            offer(&engine, &mirror);
        }
        drop(engine);

        assert_eq!(waiting(&lose_database(&home)), 1, "{way}");
    }
}

#[tokio::test]
async fn a_mirror_that_is_offered_again_brings_back_nothing_that_was_discarded() {
    let ((_folder, home), (server, task)) = (Home::new(), server(1));
    let engine = home.open();
    let _link = join(&engine, &server).await;
    engine.edit_tasks(&TaskEdit::new(task, one("title", "Mine"))).unwrap();
    let (mirror, (_folder, home)) = (mirror_of(&engine), Home::new());
    let engine = home.open();
    offer(&engine, &mirror);
    assert_eq!(engine.discard_recovered(None).unwrap().done, 1);

    offer(&engine, &mirror);

    assert_eq!((waiting(&engine), engine.backups().unwrap().len()), (0, 1));
}

#[tokio::test]
async fn a_web_dashboard_is_disowned_once_the_copies_that_it_was_given_are_forgotten() {
    let ((_folder, home), (server, _)) = (Home::new(), server(1));
    let engine = home.open();
    let _link = join(&engine, &server).await;
    let (site, _) = engine.web_site().unwrap();
    let backup = engine.back_up().unwrap();
    assert!(matches!(engine.web_link(&site).unwrap(), Link::Online(_)));

    engine.clear_state().await.unwrap();
    assert!(matches!(engine.web_link(&site).unwrap(), Link::Replaced));
    engine.restore_backup(&backup.name).await.unwrap();
    assert!(matches!(engine.web_link(&site).unwrap(), Link::Replaced));
}

#[test]
fn a_mirror_of_a_store_with_no_cached_replies_comes_to_an_end() {
    let (_folder, home) = Home::new();
    let engine = home.open();
    add(&engine, "A task");

    let first = engine.mirror(engine.mirror_start().unwrap()).unwrap();
    let mut batches = std::iter::successors(first, |batch| engine.mirror(batch.cursor.clone()).unwrap());

    assert!(batches.by_ref().take(5).any(|batch| !batch.more));
    assert!(!batches.next().unwrap().more);
}
