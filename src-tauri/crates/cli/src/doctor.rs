//! `doctor`: checks each thing that Clawtray relies on, and says how to fix what is wrong.

use std::process::ExitCode;

use clawtray_engine::{Engine, Error, KeyringState, Options, Result, TokenHome, remote::Cause};
use serde::Serialize;

use crate::{
    output::{Output, table},
    server::block_on,
};

#[derive(Serialize)]
struct Check {
    name: &'static str,
    result: Verdict,
    detail: String,
    fix: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Ok,
    /// Clawtray works without it.
    Warning,
    Problem,
}

fn ok(name: &'static str, detail: impl Into<String>) -> Check {
    Check { name, result: Verdict::Ok, detail: detail.into(), fix: None }
}

fn warning(name: &'static str, detail: &str, fix: &'static str) -> Check {
    Check { result: Verdict::Warning, fix: Some(fix), ..ok(name, detail) }
}

fn problem(name: &'static str, error: &Error, fix: &'static str) -> Check {
    Check { result: Verdict::Problem, fix: Some(fix), ..ok(name, error.to_string()) }
}

pub fn run(out: Output) -> Result<ExitCode> {
    let options = Options::from_env()?;
    let (folder, keyring) = (options.data_dir.display().to_string(), options.keyring.state());
    let mut checks = match Engine::open(options).and_then(|engine| {
        crate::report_rebuild(&engine);
        crate::encryption::unlock(&engine).and_then(|()| engine.check_database()).map(|()| engine)
    }) {
        Ok(engine) => [ok("database", format!("Intact, in {folder}."))]
            .into_iter()
            .chain(server_and_token(&engine)?)
            .collect(),
        Err(error) if error.is_locked() => {
            vec![problem("database", &error, "Run this at a terminal, or set CLAWTRAY_PASSPHRASE.")]
        }
        Err(error) => {
            let fix = "If it is damaged, `clawtray-cli backup now` sets it aside and rebuilds it.";
            vec![problem("database", &error, fix)]
        }
    };
    checks.push(match keyring {
        KeyringState::Ready => ok("keyring", "Unlocked."),
        KeyringState::Locked => {
            warning("keyring", "It is locked.", "Unlock it. The app then carries on by itself.")
        }
        KeyringState::Missing => warning(
            "keyring",
            "There is none, so a token lasts only until Clawtray quits.",
            "Install GNOME Keyring, KWallet or KeePassXC, or set CLAWTRAY_TOKEN.",
        ),
    });
    checks.push(match clawtray_desktop::has_tray_host() {
        true => ok("tray", "A panel shows tray icons."),
        false => warning(
            "tray",
            "Nothing shows tray icons, so closing the window only minimises it.",
            "On GNOME, turn on the AppIndicator extension.",
        ),
    });
    checks.push(match clawtray_desktop::has_notifications() {
        true => ok("notifications", "A notification server is running."),
        false => {
            warning("notifications", "No notification server answers.", "Start one, such as dunst or mako.")
        }
    });
    out.print(&checks, |checks| table(["", "", ""], 2, checks.iter().flat_map(rows)))?;
    Ok(if checks.iter().any(|check| check.result == Verdict::Problem) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn rows(check: &Check) -> impl Iterator<Item = [String; 3]> {
    let verdict = match check.result {
        Verdict::Ok => "ok",
        Verdict::Warning => "warning",
        Verdict::Problem => "PROBLEM",
    };
    let fix = check.fix.map(|fix| ["", "", fix]);
    [[verdict, check.name, &check.detail]].into_iter().chain(fix).map(|cells| cells.map(str::to_owned))
}

fn server_and_token(engine: &Engine) -> Result<Vec<Check>> {
    let (outcome, status) = (block_on(engine.check_server()), engine.status()?);
    let server = status.server.unwrap_or_default();
    let token = match status.token {
        TokenHome::None => "The server asks for none.",
        TokenHome::Environment => "The server accepts CLAWTRAY_TOKEN.",
        TokenHome::Keyring | TokenHome::Memory => "The server accepts the one in the keyring.",
    };
    let Err(error) = outcome else {
        return Ok(vec![ok("server", format!("{server} is well.")), ok("token", token)]);
    };
    let Error::Unavailable(outage) = &error else {
        return Ok(vec![warning(
            "server",
            &error.to_string(),
            "Use `clawtray-cli connect URL`, or go on working locally.",
        )]);
    };
    let fix = match outage.cause {
        Cause::Token => {
            return Ok(vec![problem(
                "token",
                &error,
                "Use `clawtray-cli connect URL --token-stdin`, or set CLAWTRAY_TOKEN.",
            )]);
        }
        Cause::Certificate => "Add the certificate's authority to those that the system trusts.",
        Cause::Insecure => "Connect by https://, or by the server's private or tailnet address.",
        Cause::NotOpenClaw | Cause::OtherServer => {
            "Sign in to the network if it asks, or `connect` to the right address."
        }
        Cause::Database | Cause::ReadOnly | Cause::Setup => {
            "Start the server's PostgreSQL, then restart the server."
        }
        Cause::Unreachable | Cause::Interrupted | Cause::Busy => {
            "Check that the server is running, and the network or VPN."
        }
    };
    Ok(vec![problem("server", &error, fix)])
}
