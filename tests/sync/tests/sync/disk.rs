//! A disk that fills up.
#![cfg(unix)]

use std::{env, process::Command};

use clawtray_engine::{Engine, Error, Options, model::Timestamp};
use clawtray_sync_tests::{Device, fields};
use serde_json::json;

/// Set for the copy of this test that runs under a limit on the size of files.
const FOLDER: &str = "CLAWTRAY_FULL_FOLDER";

#[test]
fn an_edit_that_does_not_fit_is_refused_and_all_before_it_are_intact() {
    if let Some(folder) = env::var_os(FOLDER) {
        let engine = Engine::open(Options::new(folder)).unwrap();
        let task = fields(json!({"title": "Essay", "description": "word ".repeat(4_000)}));
        let outcomes = (0..1_000).map(|saved| (saved, engine.add_task(&task).err()));
        let (saved, refusal) = outcomes.into_iter().find(|(_, refusal)| refusal.is_some()).unwrap();
        assert!(matches!(refusal, Some(Error::Store(_))));
        assert_eq!(engine.all_tasks().unwrap().len(), saved);
        return println!("saved={saved};");
    }

    let device = Device::new(Timestamp::UNIX_EPOCH, |_| {});
    let child = Command::new("sh")
        .args(["-c", r#"trap "" XFSZ; ulimit -f 4000; exec "$0" --nocapture disk::"#])
        .arg(env::current_exe().unwrap())
        .env(FOLDER, device.data_dir())
        .output()
        .unwrap();
    let saved = device.all_tasks().unwrap().len();
    assert!(
        saved > 0 && String::from_utf8_lossy(&child.stdout).contains(&format!("saved={saved};")),
        "{child:?}"
    );
    assert!(device.inconsistent_records().unwrap().is_empty());
    device.add(json!({"title": "Once there is room"}));
}
