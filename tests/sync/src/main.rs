use std::process::ExitCode;

use clap::Parser;
use clawtray_sync_tests::simulation;

/// Runs the sync simulation on every core.
#[derive(Parser)]
struct Arguments {
    /// How many seeds to run
    #[arg(long, default_value_t = 100_000)]
    seeds: u64,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// Run only this seed, and print everything that happens
    #[arg(long, value_name = "SEED")]
    replay: Option<u64>,
}

fn main() -> ExitCode {
    let Arguments { seeds, from, replay } = Arguments::parse();
    if let Some(seed) = replay {
        println!("{}", simulation::run(seed, true));
        return ExitCode::SUCCESS;
    }
    match simulation::run_all(from..from + seeds) {
        Ok(tally) => println!("{seeds} seeds passed: {tally}"),
        Err(failure) => {
            eprintln!("{failure}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
