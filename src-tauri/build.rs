use std::{path::Path, process::Command};

use tauri_build::{AppManifest, Attributes};

fn main() {
    // So that `cargo install` works from a bare checkout. Make keeps it up to date otherwise.
    if !Path::new("ui/dist/index.html").exists() {
        npm(&["ci", "--no-audit", "--no-fund"]);
        npm(&["run", "build"]);
    }
    // Tauri watches the files that it embedded last time, and so would miss a new one.
    println!("cargo:rerun-if-changed=ui/dist");
    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    // Naming the commands is what closes them to every window that no capability lists.
    let attributes = Attributes::new()
        .app_manifest(AppManifest::new().commands(&["call"]))
        .capabilities_path_pattern("src-tauri/capabilities/*.json");
    tauri_build::try_build(attributes).expect("tauri.conf.json and the capabilities are valid");
}

fn npm(args: &[&str]) {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(args).status();
    assert!(status.expect("building the UI needs Node and npm").success(), "`npm {}` failed", args.join(" "));
}
