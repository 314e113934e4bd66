//! `ringcheck export`: a model in another checker's language.

use crate::flags::{self, OverrideFlags};
use crate::limits::Limits;
use crate::status::Status;
use crate::terminal;
use ringcheck_export::{ExportError, Target};
use ringcheck_jobs::{Error, Overrides, Result};
use std::path::PathBuf;

/// Write a model for SPIN, NuSMV, TLC, PRISM or Storm, with its properties and the commands that check them
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck export dijkstra-3-state --n 5 --to promela > dijkstra-3-state.pml")]
pub struct ExportArgs {
    /// A model file or a built-in name
    model: PathBuf,

    /// The number of processes
    #[arg(short, long)]
    n: usize,

    /// The language to write
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::one_of(Target::ALL, Target::name))]
    to: Target,

    #[command(flatten)]
    overrides: OverrideFlags,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: ExportArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    let (model, overrides) = (flags::model(&args.model)?, Overrides::from(args.overrides));
    let instance = overrides.instance(&model, args.n)?;
    let (daemon, fairness) = (overrides.daemon(&model), overrides.fairness(&model));
    match ringcheck_export::export(&instance, daemon, fairness, args.to, &budget) {
        Ok(text) => terminal::print(text),
        Err(ExportError::Tabulate(error)) => return Err(error.into()),
        Err(ExportError::Instance(error)) => return Err(error.into()),
        Err(ExportError::Refused(why)) => return Err(Error::input(why)),
    }
    Ok(Status::Holds)
}
