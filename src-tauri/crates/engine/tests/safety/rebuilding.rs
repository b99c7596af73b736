use std::fs;

use crate::home::{Home, add, files, titles};

#[test]
fn a_damaged_database_is_kept_as_it_was_and_rebuilt_from_the_newest_backup_that_reads() {
    for offset in [0, 4096, 40_000] {
        let (_folder, home) = Home::new();
        let engine = home.open();
        add(&engine, "Sow peas");
        engine.back_up().unwrap();
        add(&engine, "Sow beans");
        fs::write(engine.back_up().unwrap().path, "junk").unwrap();
        drop(engine);
        let damaged = home.damage(offset);

        let engine = home.open();
        // Damage past the schema shows only when it is read.
        _ = engine.all_tasks();

        assert_eq!(titles(&engine), ["Sow peas"]);
        assert!(engine.recovery().unwrap().unwrap().contains("rebuilt from the backup"));
        assert!(files(&home.data("damaged")).iter().any(|path| fs::read(path).unwrap() == damaged));
    }
}

#[cfg(unix)]
#[test]
fn unsent_changes_that_a_damaged_file_still_gives_need_no_backup() {
    let (_folder, home) = Home::new();
    add(&home.open(), "Sow peas");
    let mut bytes = fs::read(home.data("clawtray.db")).unwrap();
    // The second page is the root of the first table, `records`.
    bytes[4096..8192].fill(0xff);
    fs::write(home.data("clawtray.db"), bytes).unwrap();

    let engine = home.open();
    assert!(engine.all_tasks().unwrap_err().to_string().contains("Try again"));

    assert_eq!(titles(&engine), ["Sow peas"]);
}

#[cfg(unix)]
#[test]
fn a_database_that_is_deleted_under_a_running_engine_takes_no_more_edits() {
    let (_folder, home) = Home::new();
    let engine = home.open();
    add(&engine, "Sow peas");
    engine.back_up().unwrap();
    fs::remove_file(home.data("clawtray.db")).unwrap();

    assert!(engine.status().unwrap_err().to_string().contains("missing"));
    add(&engine, "Sow beans");

    assert_eq!(titles(&home.open()), ["Sow beans", "Sow peas"]);
}

#[test]
fn a_backup_is_due_once_a_day_and_never_of_an_empty_store() {
    let (_folder, home) = Home::new();
    let engine = home.open();
    assert_eq!((engine.recovery().unwrap(), engine.back_up_if_due().unwrap()), (None, None));
    add(&engine, "Sow peas");
    assert!(engine.back_up_if_due().unwrap().is_some());
    assert_eq!(engine.back_up_if_due().unwrap(), None);
}

#[cfg(unix)]
#[tokio::test]
async fn restoring_keeps_later_edits_for_review_and_reaches_an_engine_that_is_open() {
    let (_folder, home) = Home::new();
    let (engine, other) = (home.open(), home.open());
    add(&engine, "Sow peas");
    let backup = engine.back_up().unwrap();
    add(&other, "Sow beans");
    assert_eq!(other.page(&Default::default(), 0, 9).unwrap().tasks, 2);

    engine.restore_backup(&backup.name).await.unwrap();

    assert_eq!(other.page(&Default::default(), 0, 9).unwrap().tasks, 1);
    assert_eq!(other.apply_recovered(None).unwrap().done, 1);
    assert_eq!(titles(&engine), ["Sow beans", "Sow peas"]);
    assert!(engine.inconsistent_records().unwrap().is_empty());
}

#[tokio::test]
async fn a_damaged_backup_is_refused_and_changes_nothing() {
    let (_folder, home) = Home::new();
    let engine = home.open();
    let backup = engine.back_up().unwrap();
    add(&engine, "Sow peas");
    fs::write(&backup.path, "junk").unwrap();

    assert!(engine.restore_backup(&backup.name).await.unwrap_err().to_string().contains("damaged"));
    assert_eq!(titles(&engine), ["Sow peas"]);
}

#[cfg(unix)]
#[test]
fn a_data_folder_that_is_already_there_is_closed_to_others_unless_it_is_everyones() {
    use std::os::unix::fs::PermissionsExt;
    for (before, after) in [(0o755, 0o700), (0o1777, 0o1777)] {
        let (_folder, home) = Home::new();
        fs::create_dir(home.data("")).unwrap();
        fs::set_permissions(home.data(""), fs::Permissions::from_mode(before)).unwrap();
        home.open();
        assert_eq!(fs::metadata(home.data("")).unwrap().permissions().mode() & 0o7777, after);
    }
}

#[cfg(unix)]
#[test]
fn only_the_owner_may_read_any_file() {
    use std::os::unix::fs::PermissionsExt;
    let (_folder, home) = Home::new();
    let engine = home.open();
    engine.turn_encryption_on(&crate::home::KEYRING).unwrap();
    add(&engine, "Sow peas");
    for path in files(&home.data("")) {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}
