//! The `ringcheck` command line. A command parses its flags, calls the library, and prints.

mod backstop;
mod commands;
mod files;
mod flags;
mod limits;
mod numbers;
mod progress;
mod signals;
mod status;
mod terminal;

use clap::Parser;
use status::Status;
use std::process::ExitCode;
// The library installs the allocator that counts memory.
use ringcheck as _;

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

/// CaDiCaL takes options from these variables, and one of them makes it write a trace file.
#[expect(
    unsafe_code,
    reason = "the environment may be changed only while there is one thread"
)]
fn forget_solver_variables() {
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"CADICAL") {
            // SAFETY: this is the first thing that `main` does, so no other thread exists.
            unsafe { std::env::remove_var(name) };
        }
    }
}

fn main() -> ExitCode {
    forget_solver_variables();
    let result = Cli::parse_from(flags::arguments()).command.run();
    progress::clear();
    match result.unwrap_or_else(|error| terminal::report(&error)) {
        // Or else a script would go on with whatever an earlier run left in the file.
        Status::Holds if files::has_unwritten() => Status::Unknown,
        status => status,
    }
    .into()
}
