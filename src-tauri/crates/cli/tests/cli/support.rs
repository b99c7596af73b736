use std::process::{Command, Output, Stdio};

use clawtray_standin::{Listener, Options, Server};
use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_clawtray-cli");

/// One data folder, on a machine with no keyring.
pub struct Cli(pub TempDir);

impl Cli {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that has synced once with a new stand-in.
    pub async fn connected() -> (Self, Server, Listener) {
        let (cli, server) = (Self::new(), Server::new(Options::default()));
        let listener = server.listen().await;
        server.add_project("Garden");
        cli.json(&["connect", &listener.url()]);
        cli.json(&["sync"]);
        (cli, server, listener)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("CLAWTRAY_DATA_DIR", self.0.path()).env_remove("CLAWTRAY_TOKEN").stdin(Stdio::null());
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", self.0.path().display()));
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(PROGRAM).args(args).output().unwrap()
    }

    /// The exit status, and the one JSON value on standard output.
    pub fn try_json(&self, args: &[&str]) -> (i32, Value) {
        let output = self.run(&[&["--json"], args].concat());
        let value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{args:?} gave {output:?}"));
        (output.status.code().unwrap(), value)
    }

    pub fn json(&self, args: &[&str]) -> Value {
        let (status, value) = self.try_json(args);
        assert_eq!(status, 0, "{args:?} gave {value}");
        value
    }

    pub fn add(&self, args: &[&str]) -> String {
        self.json(&[&["add"], args].concat())["id"].as_str().unwrap().to_owned()
    }

    pub fn text(&self, args: &[&str]) -> String {
        String::from_utf8(self.run(args).stdout).unwrap()
    }
}

/// One field of each item in a list.
pub fn column(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
