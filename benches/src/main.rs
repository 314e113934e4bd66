//! Times the `ringcheck` binary as whole processes, alone and beside SPIN and Storm.

mod cases;
mod measure;
mod mutants;
mod mutate;
mod spin;
mod storm;
mod suites;

use clap::Parser;
use measure::Ringcheck;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Time the ringcheck binary. A wrong verdict is an error.
#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The binary to time [default: build the release one]
    #[arg(long, global = true, value_name = "FILE")]
    binary: Option<PathBuf>,

    /// Run ringcheck this many times for each case, and report the run of median time
    #[arg(long, global = true, default_value = "1")]
    runs: NonZero<usize>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print time, peak memory and configurations a second
    Run {
        /// Keep the cases whose suite or command line holds all these words
        words: Vec<String>,

        /// Which cases to run
        #[arg(long, value_enum, default_value_t)]
        size: cases::Size,

        /// List the cases without running them
        #[arg(long)]
        list: bool,
    },
    /// Count the one-row mutants of seven rings that are proved free of livelock for every size
    Mutants {
        /// How many to draw of each ring
        #[arg(long, default_value = "40")]
        draws: usize,

        /// The seed of the draws
        #[arg(long, default_value = "2")]
        seed: u64,
    },
    /// Run ringcheck and SPIN on the same models, and print the ratio of their times
    Spin {
        /// Models and sizes, such as dijkstra-3-state:12 [default: the small or the large set]
        #[arg(value_name = "MODEL:N")]
        models: Vec<String>,

        /// Take the large set, on which SPIN needs minutes
        #[arg(long, conflicts_with = "models")]
        large: bool,
    },
    /// Run ringcheck and Storm on the same models with coins, and print the ratio of their times
    Storm {
        /// Each a model with its flags, such as "herman --n 13" [default: the standard set]
        cases: Vec<String>,

        /// A Python that has stormpy
        #[arg(long, default_value = "python3", value_name = "FILE")]
        python: PathBuf,
    },
}

fn run(cli: Cli) -> Result<()> {
    let ringcheck = || Ringcheck::find(cli.binary, cli.runs);
    match cli.command {
        Command::Run { words, size, list } => {
            let cases = cases::select(size, &words)?;
            if !list {
                return suites::run(&ringcheck()?, &cases);
            }
            cases
                .iter()
                .for_each(|case| println!("{:<10} {}", case.suite, case.arguments));
            Ok(())
        }
        Command::Storm { cases, python } if cases.is_empty() => {
            storm::compare(&ringcheck()?, &python, &storm::cases())
        }
        Command::Storm { cases, python } => storm::compare(&ringcheck()?, &python, &cases),
        Command::Mutants { draws, seed } => mutants::run(&ringcheck()?, draws, seed),
        Command::Spin { models, large } if models.is_empty() => spin::compare(
            &ringcheck()?,
            if large { &spin::LARGE } else { &spin::SMALL },
        ),
        Command::Spin { models, .. } => spin::compare(&ringcheck()?, &models),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
