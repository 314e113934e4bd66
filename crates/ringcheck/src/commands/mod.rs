//! The subcommands. Each has its flags in `Args`, whose help ends with an example, and a `run`.

mod completions;

use crate::status::{Result, Status};

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Completions(args) => completions::run(args),
        }
    }
}
