//! An engine in a scratch folder, on a Wednesday in Berlin.

use std::{ops::Deref, sync::Arc};

use clawtray_engine::{
    Engine, ExportFormat, ImportOptions, ImportReport, Options, Result,
    model::{Fields, Id, TaskObject, fields::json},
};
use jiff::tz::TimeZone;
use serde_json::Value;
use tempfile::TempDir;

pub const SKIP: ImportOptions = ImportOptions { skip_bad_rows: true, date_order: None };

pub struct Desk(Engine, TempDir);

impl Deref for Desk {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.0
    }
}

pub fn id(n: u128) -> Id {
    Id::from_u128(n)
}

pub fn fields(object: Value) -> Fields {
    serde_json::from_value(object).unwrap()
}

pub fn counts(report: &ImportReport) -> [u32; 3] {
    [report.added, report.updated, report.unchanged]
}

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = Options {
            clock: Arc::new(|| "2027-01-06T09:00:00Z".parse().unwrap()),
            time_zone: TimeZone::get("Europe/Berlin").ok(),
            ..Options::new(folder.path())
        };
        Self(Engine::open(options).unwrap(), folder)
    }

    pub fn try_load(&self, file: impl AsRef<[u8]>, options: ImportOptions) -> Result<ImportReport> {
        let path = self.1.path().join("input");
        std::fs::write(&path, file).unwrap();
        self.import(&path, &options, drop)
    }

    #[track_caller]
    pub fn load(&self, file: impl ToString) -> ImportReport {
        self.try_load(file.to_string(), ImportOptions::default()).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self, file: impl AsRef<[u8]>) -> String {
        self.try_load(file, ImportOptions::default()).unwrap_err().to_string()
    }

    pub fn dump(&self, format: ExportFormat) -> String {
        let mut out = Vec::new();
        self.export(format, &mut out, drop).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[track_caller]
    pub fn titled(&self, title: &str) -> TaskObject {
        self.all_tasks().unwrap().into_iter().find(|task| task.title == title).unwrap()
    }

    /// One field of every task, oldest first.
    pub fn column(&self, key: &str) -> Value {
        let tasks: Vec<Value> = serde_json::from_str(&self.dump(ExportFormat::Json)).unwrap();
        json(Vec::from_iter(tasks.iter().map(|task| &task[key])))
    }
}
