use std::{fs, path::PathBuf, thread};

use clawtray_engine::{MirrorShelf, model::fields::one};

use crate::home::{Home, KEYRING, add, files, titles};

const MARKER: &str = "zanzibarquokka";

#[test]
fn turning_it_on_leaves_no_readable_text_and_turning_it_off_gives_every_file_back() {
    let (_folder, home) = Home::new();
    add(&home.open(), MARKER);
    let backup = home.open().back_up().unwrap();
    let damaged = fs::read(home.data("clawtray.db")).unwrap().repeat(20)[16..].to_vec();
    fs::write(home.data("clawtray.db"), &damaged).unwrap();
    let engine = home.open();
    for storage in ["webview", "webview-web"] {
        fs::create_dir_all(home.data(storage)).unwrap();
        fs::write(home.data(storage).join("storage"), MARKER).unwrap();
    }
    assert!(home.holding(MARKER).len() >= 5);

    engine.turn_encryption_on(&KEYRING).unwrap().unwrap();
    add(&engine, &format!("{MARKER} again"));
    assert_eq!(home.holding(MARKER), [] as [PathBuf; 0]);
    let search = clawtray_engine::model::listing::Query { search: "zanzi".into(), ..Default::default() };
    assert_eq!(home.open().page(&search, 0, 9).unwrap().tasks, 2);

    engine.turn_encryption_off().unwrap();
    fs::remove_dir_all(home.0.join("keyring")).unwrap();
    assert_eq!(titles(&home.open()).len(), 2);
    assert!(home.holding(MARKER).contains(&backup.path));
    assert!(files(&home.data("damaged")).iter().any(|path| fs::read(path).unwrap() == damaged));
}

#[test]
fn without_its_key_the_store_is_locked_says_why_and_changes_nothing() {
    let (_folder, home) = Home::new();
    add(&home.open(), "Sow peas");
    let recovery_key = home.open().turn_encryption_on(&KEYRING).unwrap().unwrap();
    let contents = || ["clawtray.db", "keys.json"].map(|name| fs::read(home.data(name)).unwrap());
    let before = contents();

    for (state, why) in [("locked", "keyring is locked"), ("missing", "no keyring")] {
        fs::write(home.0.join(state), "").unwrap();
        let engine = home.open();
        assert!(engine.add_task(&one("title", "Lost")).unwrap_err().to_string().contains(why));
        fs::remove_file(home.0.join(state)).unwrap();
        assert_eq!(titles(&engine), ["Sow peas"]);
    }
    fs::remove_dir_all(home.0.join("keyring")).unwrap();
    let engine = home.open();
    assert!(engine.encryption().locked.unwrap().contains("not in the keyring"));
    assert!(engine.unlock(&"0".repeat(64)).unwrap_err().is_locked());
    assert!(contents() == before);

    engine.unlock(&recovery_key.expose().to_uppercase()).unwrap();
    engine.renew_protection(&KEYRING).unwrap();
    assert_eq!(titles(&home.open()), ["Sow peas"]);
    assert!(engine.unlock(recovery_key.expose()).is_err());
}

#[test]
fn a_tampered_database_is_rebuilt_from_a_backup_and_with_none_is_left_alone() {
    for offset in [0, 4096] {
        let (_folder, home) = Home::new();
        add(&home.open(), "Sow peas");
        home.open().turn_encryption_on(&KEYRING).unwrap();
        fs::remove_file(home.data("keys.json")).unwrap();
        home.damage(offset);
        let engine = home.open();
        _ = engine.all_tasks();
        assert_eq!(titles(&engine), ["Sow peas"]);

        engine.backups().unwrap().iter().for_each(|backup| fs::remove_file(&backup.path).unwrap());
        drop(engine);
        let tampered = home.damage(offset);
        assert!(home.open().all_tasks().unwrap_err().to_string().contains("altered or damaged"));
        assert!(fs::read(home.data("clawtray.db")).unwrap() == tampered);
    }
}

#[test]
fn a_sealed_record_is_new_each_time_and_opens_only_under_its_own_key() {
    let (_folder, home) = Home::new();
    let engine = home.open();
    engine.turn_encryption_on(&KEYRING).unwrap();
    let mut record = one("id", "a");
    record.extend(one("category", MARKER));
    let [sealed, mut moved] = [(); 2].map(|()| engine.conceal(MirrorShelf::Tasks, record.clone()).unwrap());
    assert!(sealed["sealed"] != moved["sealed"] && sealed["category"] == "");
    moved.extend(one("id", "b"));

    assert_eq!(engine.reveal(MirrorShelf::Tasks, vec![sealed.clone()]).unwrap(), [record]);
    assert!(engine.reveal(MirrorShelf::Tasks, vec![moved]).is_err());
    assert!(engine.reveal(MirrorShelf::Queue, vec![sealed]).is_err());
}

#[tokio::test]
async fn no_edit_is_lost_while_another_engine_replaces_the_file() {
    let (_folder, home) = Home::new();
    let engine = home.open();
    add(&engine, "first");
    let backup = engine.back_up().unwrap();
    let (stop, stopped) = tokio::sync::watch::channel(false);
    let writers = [(); 2].map(|()| {
        let (other, stopped) = (home.open(), stopped.clone());
        thread::spawn(move || (0..).map_while(|_| (!*stopped.borrow()).then(|| add(&other, "more"))).count())
    });

    engine.restore_backup(&backup.name).await.unwrap();
    for _ in 0..2 {
        engine.turn_encryption_on(&KEYRING).unwrap();
        engine.turn_encryption_off().unwrap();
    }
    stop.send(true).unwrap();

    let added: usize = writers.map(|writer| writer.join().unwrap()).iter().sum();
    engine.apply_recovered(None).unwrap();
    assert_eq!(titles(&home.open()).len(), 1 + added);
}
