//! Runs the stand-in for the demo and for tests in other languages, steered through stdin.

use std::{error::Error, time::Duration};

use clap::Parser;
use clawtray_standin::{Flavour, Listener, Options, Server, sample};
use jiff::tz::TimeZone;
use tokio::io::{AsyncBufReadExt, BufReader};

/// A stand-in for the OpenClaw task server, on 127.0.0.1.
///
/// Prints its URL, then reads commands until standard input closes, and prints one line as each
/// takes effect: `cut`, `restore`, an empty line to switch between the two, `upgrade`, `latency MS` and
/// `mode NAME`. If STANDIN_TOKEN is set, requests must carry it.
#[derive(Parser)]
struct Arguments {
    /// 0 picks a free port
    #[arg(long, default_value_t = 0)]
    port: u16,
    #[arg(long, value_enum, default_value_t)]
    flavour: Flavour,
    /// The server's zone, such as Europe/Berlin
    #[arg(long, default_value = "UTC", value_parser = TimeZone::get)]
    time_zone: TimeZone,
    /// Start with the demo's projects and tasks
    #[arg(long)]
    sample: bool,
    /// Start with this many generated tasks
    #[arg(long, value_name = "N")]
    generate: Option<usize>,
    /// Decides the ids and the generated text
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The round trip to add to each request
    #[arg(long, value_name = "MS", default_value_t = 0)]
    latency_ms: u64,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let server = Server::new(Options {
        flavour: arguments.flavour,
        time_zone: arguments.time_zone,
        token: std::env::var("STANDIN_TOKEN").ok().filter(|t| !t.is_empty()),
        seed: arguments.seed,
        ..Options::default()
    });
    if arguments.sample {
        sample::demo(&server);
    }
    if let Some(count) = arguments.generate {
        sample::generate(&server, count, arguments.seed);
    }
    let listener = server.listen_on(arguments.port).await;
    let listener = listener.map_err(|e| format!("cannot use port {}: {e}", arguments.port))?;
    listener.set_latency(Duration::from_millis(arguments.latency_ms));
    println!("{}", listener.url());

    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Some(line) = lines.next_line().await? {
        // A mistake gets its one line too, so that a script never waits for ever.
        match obey(&line, &server, &listener) {
            Ok(done) => println!("{done}"),
            Err(problem) => println!("error: {problem}"),
        }
    }
    Ok(())
}

fn obey(line: &str, server: &Server, listener: &Listener) -> Result<String, Box<dyn Error>> {
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        [] if listener.is_cut() => return obey("restore", server, listener),
        [] => return obey("cut", server, listener),
        ["cut"] => listener.cut(),
        ["restore"] => listener.restore(),
        ["latency", ms] => listener.set_latency(Duration::from_millis(ms.parse()?)),
        ["mode", name] => server.set_mode(name.parse()?),
        ["upgrade"] => server.upgrade_dashboard(),
        _ => return Err("the commands are cut, restore, upgrade, latency MS and mode NAME".into()),
    }
    Ok(format!("ok: {}", words.join(" ")))
}
