//! `ringcheck completions`: a completion script for a shell.

use crate::status::Status;
use clap::CommandFactory;
use ringcheck_jobs::Result;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck completions bash > ~/.local/share/bash-completion/completions/ringcheck")]
pub struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: CompletionsArgs) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut crate::Cli::command(),
        "ringcheck",
        &mut script,
    );
    crate::terminal::print(&*String::from_utf8_lossy(&script));
    Ok(Status::Holds)
}
