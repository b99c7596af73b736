//! Connecting, syncing and the status.

use std::{
    future::Future,
    io::{self, IsTerminal},
    process::ExitCode,
};

use clawtray_engine::{
    Engine, Error, ErrorCode, OnOtherServer, Result, SyncStatus, TokenHome, Urge, remote::Token,
};

use crate::{args::Connect, output::Output};

const UNFINISHED: u8 = 3;

pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work)
}

pub fn connect(engine: &Engine, out: Output, args: Connect) -> Result<()> {
    let on_other = match args {
        Connect { same_server: true, .. } => OnOtherServer::Keep,
        Connect { switch: true, .. } => OnOtherServer::Switch,
        _ => OnOtherServer::Ask,
    };
    let token = if args.token_stdin { Token::parse(&io::read_to_string(io::stdin())?)? } else { None };
    let connected = block_on(async {
        match engine.connect(&args.url, token, on_other).await {
            Err(error) if error.code() == Some(ErrorCode::NeedsToken) && io::stdin().is_terminal() => {
                let token = Token::parse(&rpassword::prompt_password(format!("{error} Token: "))?)?;
                engine.connect(&args.url, token, on_other).await
            }
            outcome => outcome,
        }
    })?;
    if connected.token == TokenHome::Memory {
        eprintln!(
            "clawtray-cli: There is no unlocked keyring to keep the token in. Set CLAWTRAY_TOKEN when you sync."
        );
    }
    out.print(&connected, |connected| {
        let notes = [
            (connected.set_aside, "Unsent changes set aside until the previous server is connected again"),
            (connected.brought_back, "Unsent changes for this server that are back in the queue"),
        ];
        let notes: String = notes
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("\n{what}: {count}."))
            .collect();
        format!("Connected to {}. Run `clawtray-cli sync` to get its tasks.{notes}", connected.server)
    })
}

pub fn sync(engine: &Engine, out: Output, full: bool) -> Result<ExitCode> {
    let (after, problem) = match block_on(engine.sync(if full { Urge::Full } else { Urge::Now })) {
        Err(error @ Error::NoServer) => (engine.status()?, Some(error)),
        other => other.map(|after| (after.clone(), after.outage.map(Error::from)))?,
    };
    if out.json || problem.is_none() {
        status(out, &after)?;
    } else {
        out.print(&after, |after| after.summary.clone())?;
    }
    problem.iter().for_each(crate::complain);
    let is_finished = problem.is_none() && after.pending + after.failed + after.conflicts == 0;
    Ok(if is_finished { ExitCode::SUCCESS } else { ExitCode::from(UNFINISHED) })
}

pub fn status(out: Output, status: &SyncStatus) -> Result<()> {
    out.print(status, |status| {
        let lines = [
            Some(status.summary.clone()),
            status.outage.as_ref().map(ToString::to_string),
            status.server.as_ref().map(|server| format!("Server: {server}")),
            status.last_sync_time.map(|time| format!("Last sync: {}", crate::output::local_time(time))),
            (status.recovered > 0).then(|| "See `clawtray-cli recovered` for what waits for review.".into()),
            (status.failed > 0).then(|| "See `clawtray-cli queue` for what failed, and why.".into()),
            (status.conflicts + status.unreviewed > 0)
                .then(|| "See `clawtray-cli conflicts` for both values.".into()),
        ];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    })
}
