//! `ringcheck models`: the built-in models.

use crate::status::Status;
use crate::{flags, terminal};
use ringcheck_jobs::Result;
use ringcheck_report::table::{Column, Table};
use std::path::PathBuf;

/// List the built-in models, or print one's source
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck models dijkstra-k-state > mine.ring")]
pub struct ModelsArgs {
    /// The model to print
    name: Option<PathBuf>,
}

pub fn run(args: ModelsArgs) -> Result<Status> {
    let Some(name) = args.name else {
        let rows = ringcheck_jobs::builtin_models()
            .map(|model| [model.name(), model.summary()].map(str::to_owned));
        terminal::print(Table::new(["model", "what it is"].map(Column::left)).render(rows));
        return Ok(Status::Holds);
    };
    // In `models NAME > NAME`, the shell has already made an empty file of that name.
    match name.to_str().and_then(ringcheck_model::builtin) {
        Some(builtin) => terminal::print(builtin.source),
        None => terminal::print(flags::model(&name)?.source()),
    }
    Ok(Status::Holds)
}
