//! Import and export for the window. Files are chosen here, so that a page never names a path.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use clawtray_engine::{Engine, Error, ExportFormat, ImportOptions, ImportReport, Progress, Result};
use tauri::{Manager, Window, Wry, async_runtime::spawn_blocking};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};
use tempfile::NamedTempFile;

use super::{ShellEvent, emit};
use crate::shell::shell;

/// Kept for a second try with other options.
static LAST_IMPORTED: Mutex<Option<PathBuf>> = Mutex::new(None);

pub async fn import(window: &Window, options: ImportOptions, again: bool) -> Result<Option<ImportReport>> {
    with_dialog(window, move |dialog, engine, progress| {
        let mut file = LAST_IMPORTED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if !again {
            *file =
                dialog.set_title("Import tasks").blocking_pick_file().and_then(|file| file.into_path().ok());
        }
        file.as_ref().map(|file| engine.import(file, &options, progress)).transpose()
    })
    .await
}

pub async fn export(window: &Window, format: ExportFormat) -> Result<Option<u32>> {
    with_dialog(window, move |dialog, engine, progress| {
        let name = match format {
            ExportFormat::Json => "tasks.json",
            ExportFormat::Csv => "tasks.csv",
        };
        let file = dialog.set_title("Export tasks").set_file_name(name).blocking_save_file();
        let file = file.and_then(|file| file.into_path().ok());
        file.map(|file| replace(&file, |out| engine.export(format, out, progress))).transpose()
    })
    .await
}

/// A dialog waits on the user and a large file on the disk, so neither may hold up a worker.
async fn with_dialog<T: Send + 'static>(
    window: &Window,
    job: impl FnOnce(FileDialogBuilder<Wry>, &Engine, &dyn Fn(Progress)) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (app, dialog) = (window.app_handle().clone(), window.dialog().file().set_parent(window));
    spawn_blocking(move || {
        job(dialog, &shell(&app).engine, &|progress| emit(&app, &ShellEvent::Transfer { progress }))
    })
    .await
    .map_err(|error| Error::Refused(format!("The transfer stopped: {error}")))?
}

/// Leaves whatever is at `path` alone until the new file is whole and on disk.
fn replace<T>(path: &Path, write: impl FnOnce(&mut NamedTempFile) -> Result<T>) -> Result<T> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    let written = write(&mut file)?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|failure| failure.error)?;
    Ok(written)
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use super::*;

    #[test]
    fn an_export_that_fails_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tasks.json");
        replace(&path, |out| Ok(out.write_all(b"old")?)).unwrap();
        let failed = replace::<()>(&path, |out| {
            out.write_all(b"half")?;
            Err(Error::Refused("full".into()))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
