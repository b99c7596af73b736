//! Keeps the committed TypeScript types the same as the Rust ones. `make bindings` rewrites them.

use std::{collections::BTreeMap, fs, path::Path};

use clawtray_engine::Event;
use ts_rs::{Config, TS};

use super::{Call, Failure, Reply, ShellEvent};

fn export(folder: &Path) {
    let config = Config::new().with_large_int("number").with_out_dir(folder);
    for export in [
        Call::export_all,
        clawtray_engine::MirrorWrites::export_all,
        Reply::export_all,
        Failure::export_all,
        Event::export_all,
        ShellEvent::export_all,
    ] {
        export(&config).unwrap();
    }
}

fn files(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            found.extend(files(&entry.path()));
        } else {
            found.insert(entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
        }
    }
    found
}

#[test]
fn the_committed_typescript_types_match_the_rust_ones() {
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("ui/src/bindings");
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        _ = fs::remove_dir_all(&committed);
        return export(&committed);
    }
    let fresh = tempfile::tempdir().unwrap();
    export(fresh.path());
    assert!(files(fresh.path()) == files(&committed), "run `make bindings`");
}
