//! `clawtray-cli`: the engine, from a terminal or a script.

mod args;
mod config;
mod doctor;
mod encryption;
mod output;
mod projects;
mod recovery;
mod review;
mod server;
mod tasks;
mod transfer;

use std::{io::ErrorKind, process::ExitCode};

use clap::{CommandFactory, Parser};
use clawtray_engine::{Engine, Error, ErrorCode, Options, Result, model::fields::one};

use crate::{
    args::{Args, Command},
    output::{Output, plain},
};

/// A pull frees on one thread what it allocated on another, which takes a third longer with glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Args { json, command } = Args::parse();
    let output = Output { json };
    // These two must work when the database does not open.
    let outcome = match command {
        Command::Doctor => doctor::run(output),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Args::command(), "clawtray-cli", &mut std::io::stdout());
            Ok(ExitCode::SUCCESS)
        }
        command => run(command, output),
    };
    match outcome {
        Ok(status) => status,
        // The reader has seen enough, as `head` does.
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error);
            if json {
                println!("{}", serde_json::json!({"error": error.to_string(), "code": error.code()}));
            }
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, out: Output) -> Result<ExitCode> {
    let engine = &Engine::open(Options::from_env()?)?;
    if !matches!(command, Command::Encryption { action: encryption::EncryptionAction::Status }) {
        encryption::unlock(engine)?;
    }
    let is_sync = matches!(command, Command::Sync { .. });
    let outcome = carry_out(engine, command, out);
    // `sync` is the one command that is expected to take a moment.
    if is_sync && let Err(error) = engine.back_up_if_due() {
        complain(&error);
    }
    report_rebuild(engine);
    outcome
}

fn report_rebuild(engine: &Engine) {
    if let Some(report) = engine.take_rebuilt() {
        eprintln!("clawtray-cli: {}", plain(&report));
    }
}

fn carry_out(engine: &Engine, command: Command, out: Output) -> Result<ExitCode> {
    match command {
        Command::Connect(args) => server::connect(engine, out, args),
        Command::Sync { full } => return server::sync(engine, out, full),
        Command::Status => server::status(out, &engine.status()?),
        Command::Add { title, fields } => tasks::add(engine, out, &title, &fields),
        Command::Edit(edit) => tasks::edit(engine, out, &edit),
        Command::Replace(edit) => tasks::replace(engine, out, &edit),
        Command::Done { id } => tasks::set(engine, out, &id, one("completed", true), "Completed"),
        Command::Reopen { id } => tasks::set(engine, out, &id, one("completed", false), "Reopened"),
        Command::Archive { id } => tasks::set(engine, out, &id, one("shelf", "archived"), "Archived"),
        Command::Restore { id } => tasks::set(engine, out, &id, one("shelf", "active"), "Restored"),
        Command::Delete { id } => tasks::set(engine, out, &id, one("shelf", "deleted"), "Deleted"),
        Command::Undo => tasks::reverted(out, engine.undo()?, "undo", "Undone"),
        Command::Redo => tasks::reverted(out, engine.redo()?, "redo", "Redone"),
        Command::Show { id } => tasks::show(engine, out, &id),
        Command::List { search, limit, all } => {
            tasks::list(engine, out, &search.unwrap_or_default(), all, limit)
        }
        Command::Projects { action } => projects::run(engine, out, action),
        Command::Queue { action } => review::queue(engine, out, action),
        Command::Conflicts { action } => review::conflicts(engine, out, action),
        Command::Recovered { action } => recovery::recovered(engine, out, action),
        Command::Backup { action } => recovery::backup(engine, out, action),
        Command::Encryption { action } => encryption::run(engine, out, action),
        Command::Import(args) => transfer::import(engine, out, args),
        Command::Export { format } => transfer::export(engine, out, format),
        Command::Config { key, value } => config::run(engine, out, key, value),
        Command::Doctor | Command::Completions { .. } => unreachable!("`main` runs these"),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Says what went wrong, with the command or option that gets past it.
fn complain(error: &Error) {
    let advice = match error.code() {
        Some(ErrorCode::NeedsCopy) => "\nUse `replace` in place of `edit` to do that.",
        Some(ErrorCode::NeedsToken) => "\nGive it with `connect URL --token-stdin`, or set CLAWTRAY_TOKEN.",
        Some(ErrorCode::OtherServer) => {
            "\nIf it is the same server, use `connect URL --same-server`. To move to it, use `connect URL --switch`."
        }
        Some(ErrorCode::BadRows) => "\nMend the file, or import the other rows with `--skip-bad-rows`.",
        Some(ErrorCode::AmbiguousDates) => "\nUse `--date-order dmy` or `--date-order mdy`.",
        Some(ErrorCode::Locked) => {
            "\nA passphrase or recovery key is asked for at a terminal, or read from CLAWTRAY_PASSPHRASE."
        }
        _ => "",
    };
    eprintln!("clawtray-cli: {}{advice}", plain(&error.to_string()));
}
