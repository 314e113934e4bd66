//! `ringcheck models`: the built-in models.

use crate::load;
use crate::status::{Result, Status};
use crate::table::{Column, Table};
use std::path::PathBuf;

/// List the built-in models, or print one's source
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck models dijkstra-k-state > mine.ring")]
pub struct Args {
    /// The model to print
    name: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    if let Some(name) = args.name {
        // In `models NAME > NAME`, the shell has already made an empty file of that name.
        match name.to_str().and_then(ringcheck_model::builtin) {
            Some(builtin) => out!("{}", builtin.source),
            None => out!("{}", load::model(&name)?.source()),
        }
        return Ok(Status::Holds);
    }
    let mut rows = Vec::new();
    for builtin in ringcheck_model::builtins() {
        rows.push(vec![
            builtin.name.to_owned(),
            load::parse(builtin)?.summary().to_owned(),
        ]);
    }
    out!(
        "{}",
        Table::new(["model", "what it is"].map(Column::left)).render(&rows)
    );
    Ok(Status::Holds)
}
