use tauri_build::{AppManifest, Attributes};

fn main() {
    // Tauri watches the files that it embedded last time, and so would miss a new one.
    println!("cargo:rerun-if-changed=ui/dist");
    // Naming the commands is what closes them to every window that no capability lists.
    let attributes = Attributes::new()
        .app_manifest(AppManifest::new().commands(&["call"]))
        .capabilities_path_pattern("src-tauri/capabilities/*.json");
    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    tauri_build::try_build(attributes).expect("tauri.conf.json and the capabilities are valid");
}
