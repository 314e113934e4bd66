//! The `ringcheck` command line.

#[macro_use]
mod terminal;

mod commands;
mod execution;
mod files;
mod format;
mod html;
mod limits;
mod load;
mod numbers;
mod progress;
mod status;
mod table;
mod trace_table;

use clap::Parser;
use std::process::ExitCode;

/// An exhaustive model checker and synthesizer for self-stabilizing ring algorithms
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Exit status: 0 it holds, 1 it does not, 2 the input is wrong, 3 a limit was met.

Example:
  ringcheck verify dijkstra-k-state --n 5"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let result = Cli::parse().command.run();
    progress::clear();
    result.unwrap_or_else(|error| error.report()).into()
}
