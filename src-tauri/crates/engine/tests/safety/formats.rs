//! Files written by the first version must open in every later one.
//!
//! Samples are never rewritten. `NEW_SAMPLES=format-2 cargo test -p clawtray-engine --test safety formats`
//! writes those of a new format, in a folder of that name.

use std::{env, fs, path::Path};

use clawtray_engine::{
    MirrorShelf, Protection,
    model::{Fields, fields::one},
};

use crate::home::{Home, add, titles};

const PASSPHRASE: &str = "a passphrase for the sample";
const TITLE: &str = "Prune the quince";

fn record() -> Fields {
    one("id", "sample").into_iter().chain(one("title", TITLE)).collect()
}

fn write(samples: &Path) {
    let (_folder, home) = Home::new();
    fs::create_dir(samples).expect("the folder is a new one");
    add(&home.open(), TITLE);
    fs::copy(home.data("clawtray.db"), samples.join("plain.db")).unwrap();
    let engine = home.open();
    engine.turn_encryption_on(&Protection::Passphrase(PASSPHRASE.to_owned().into())).unwrap();
    let sealed = engine.conceal(MirrorShelf::Tasks, record()).unwrap();
    fs::write(samples.join("sealed-record.json"), serde_json::to_string_pretty(&sealed).unwrap()).unwrap();
    drop(engine);
    fs::copy(home.data("clawtray.db"), samples.join("encrypted.db")).unwrap();
    fs::copy(home.data("keys.json"), samples.join("keys.json")).unwrap();
}

#[test]
fn the_files_of_format_1_open() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/safety/format-1");
    if let Some(name) = env::var_os("NEW_SAMPLES") {
        write(&samples.with_file_name(name));
    }
    for (database, keys) in [("plain.db", None), ("encrypted.db", Some("keys.json"))] {
        let (_folder, home) = Home::new();
        fs::create_dir(home.data("")).unwrap();
        fs::copy(samples.join(database), home.data("clawtray.db")).unwrap();
        keys.inspect(|keys| _ = fs::copy(samples.join(keys), home.data(keys)).unwrap());

        let engine = home.open();
        engine.unlock(PASSPHRASE).unwrap();

        assert_eq!(titles(&engine), [TITLE]);
        assert_eq!((engine.queue(9).unwrap().len(), engine.status().unwrap().recovered), (2, 0));
        assert!(engine.inconsistent_records().unwrap().is_empty());
        if keys.is_some() {
            let sealed = serde_json::from_slice(&fs::read(samples.join("sealed-record.json")).unwrap());
            assert_eq!(engine.reveal(MirrorShelf::Tasks, vec![sealed.unwrap()]).unwrap(), [record()]);
        }
    }
}
