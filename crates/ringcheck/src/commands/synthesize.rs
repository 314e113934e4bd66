//! `ringcheck synthesize`: a complete search for a uniform rule table.
//!
//! The text that it prints is a model, with the report in comments, so it can be saved as it is.

use super::tables::{Destinations, Question};
use crate::files::OutputFile;
use crate::limits::Limits;
use crate::status::Status;
use crate::terminal;
use ringcheck_jobs::{Error, Result};
use ringcheck_report::synthesis::table;
use ringcheck_report::text::Text;
use std::path::PathBuf;
use std::time::Instant;

/// Find a uniform rule table that stabilizes a ring to k privileges, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 a table is found, 1 there is none, 2 the input is wrong, 3 a limit was met.

Examples:
  ringcheck synthesize --n 4 --k 2 --out four.ring
  ringcheck synthesize --n 5 --k 1 --states 3 --fairness unfair")]
pub struct Args {
    #[command(flatten)]
    question: Question,

    /// The number of states of a process, at most 16 [default: the fewest that work]
    #[arg(long, value_name = "Q", value_parser = clap::value_parser!(u8).range(1..=16))]
    states: Option<u8>,

    /// Also write the table to this file, as a model
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    destinations: Destinations,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<Status> {
    let budget = args.limits.start()?;
    let setting = args.question.setting()?;
    let outputs = args.destinations.open_for(setting)?;
    let out = args.out.as_deref().map(OutputFile::for_model).transpose()?;
    let started = Instant::now();
    let result = ringcheck_synth::synthesize_table(setting, args.states.map(usize::from), &budget);
    let result = result.map_err(Error::input)?;
    let (document, json) = (
        table::document(&result),
        table::json(&result, started.elapsed()),
    );
    let source = result.table.passed().map(|found| found.source.clone());
    let mut notes = Vec::new();
    if let (Some(file), Some(source)) = (&out, &source) {
        file.write(source)?;
        notes.push(format!("The model is in {}.", file.path().display()));
    }
    notes.extend(outputs.write(&document, result.into_certificate())?);
    terminal::print(match outputs.json {
        true => Text::json(&json),
        false => document.after_model(source.as_deref(), &notes),
    });
    Ok(document.verdict.0.into())
}
