//! `ringcheck synthesize`: fills the holes of a model, repairs one, or finds a uniform table.
//!
//! The text that it prints is a model, with the report in comments, so it can be saved as it is.

use super::tables::{Destinations, MAX_N, Outputs};
use crate::files::OutputFile;
use crate::flags::{self, one_of};
use crate::limits::Limits;
use crate::numbers::Sizes;
use crate::status::Status;
use crate::terminal;
use ringcheck_base::{Budget, Fairness};
use ringcheck_cnf::Setting;
use ringcheck_jobs::{Error, Result, fixed_consts};
use ringcheck_model::{ConstValues, Daemon, Model};
use ringcheck_proof::Certificate;
use ringcheck_report::document::Document;
use ringcheck_report::synthesis::{specification, table};
use ringcheck_report::text::Text;
use ringcheck_synth::{Request, RingSizes, SynthesisError, synthesize, synthesize_table};
use std::path::PathBuf;
use std::time::Instant;

/// Find the missing rules of a model or the least repair, or prove that there are none
#[derive(clap::Args)]
#[command(after_help = "\
Without a model, it looks for a uniform table that stabilizes one ring to k privileges.

Exit status: 0 it is found, 1 there is none, 2 the input is wrong, 3 it is unknown.

Examples:
  ringcheck synthesize --n 4 --k 2 --out four.ring
  ringcheck synthesize --n 5 --k 1 --states 3 --fairness unfair
  ringcheck synthesize dijkstra-k-state --n 4 --set K=2 --repair")]
pub struct SynthesizeArgs {
    /// A .ring file with `synthesize` statements, or with --repair any model
    model: Option<PathBuf>,

    /// The sizes at which one table is to work: 5, 2..9 or 3,5,7, or 3.. for all from 3
    #[arg(short, long, value_name = "SIZES")]
    n: Sizes,

    /// Which infinite executions count [default: as the model says; without one, weak]
    #[arg(long, value_name = "F", value_parser = one_of(Fairness::ALL, Fairness::name))]
    fairness: Option<Fairness>,

    /// Also write the algorithm to this file, as a model
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    destinations: Destinations,

    #[command(flatten)]
    for_model: ModelFlags,

    #[command(flatten)]
    for_exclusion: ExclusionFlags,

    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "With a model")]
#[group(requires = "model")]
struct ModelFlags {
    /// Change the fewest rows of the model's table that make it pass
    #[arg(long)]
    repair: bool,

    /// Search only the tables in which a move ends its mover's privilege
    #[arg(long)]
    self_disabling: bool,

    /// Who moves in a step [default: as the model says]
    #[arg(long, value_name = "D", value_parser = one_of(Daemon::ALL, Daemon::name))]
    daemon: Option<Daemon>,

    /// Give a const of the model another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = flags::setting)]
    set: Vec<ConstValues>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Without a model")]
#[group(conflicts_with = "model")]
struct ExclusionFlags {
    /// How many processes are privileged in a legitimate configuration
    #[arg(short, long, default_value_t = 2)]
    k: usize,

    /// The number of states of a process, at most 16 [default: the fewest that work]
    #[arg(long, value_name = "Q", value_parser = clap::value_parser!(u8).range(1..=16))]
    states: Option<u8>,

    /// Forbid moves that change nothing
    #[arg(long)]
    no_stutter: bool,
}

/// A result, in all the forms in which it may be asked for.
struct Delivery {
    document: Document,
    json: Text,
    source: Option<String>,
    certificate: Option<Certificate>,
}

pub fn run(args: SynthesizeArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    let model = args.model.as_deref().map(flags::model).transpose()?;
    let out = args.out.as_deref().map(OutputFile::for_model).transpose()?;
    let (outputs, answer) = match model {
        Some(model) => args.complete(&model, &budget)?,
        None => args.find_table(&budget)?,
    };
    let mut notes = Vec::new();
    if let (Some(file), Some(source)) = (&out, &answer.source) {
        file.write(source)?;
        notes.push(format!("The model is in {}.", file.path().display()));
    }
    notes.extend(outputs.write(&answer.document, answer.certificate)?);
    terminal::print(match outputs.json {
        true => answer.json,
        false => answer
            .document
            .after_model(answer.source.as_deref(), &notes),
    });
    Ok(answer.document.verdict.0.into())
}

impl SynthesizeArgs {
    fn complete(&self, model: &Model, budget: &Budget) -> Result<(Outputs, Delivery)> {
        let outputs = self.destinations.open()?;
        let request = Request {
            sizes: match self.n.onwards {
                true => RingSizes::From(self.n.numbers[0]),
                false => RingSizes::Listed(self.n.numbers.clone()),
            },
            set: fixed_consts(&self.for_model.set, &self.n.numbers, self.n.onwards)?,
            daemon: self.for_model.daemon.unwrap_or(model.daemon()),
            fairness: self.fairness.unwrap_or(model.fairness()),
            self_disabling: self.for_model.self_disabling,
            repair: self.for_model.repair,
            certificate: outputs.wants_certificate(),
        };
        let started = Instant::now();
        let result = synthesize(model, &request, budget).map_err(|error| match error {
            SynthesisError::Model(error) => error.into(),
            other => Error::input(other),
        })?;
        let answer = Delivery {
            document: specification::document(&result),
            json: Text::json(&specification::json(&result, started.elapsed())),
            source: result.algorithm.as_ref().map(|found| found.source.clone()),
            certificate: result.into_certificate(),
        };
        Ok((outputs, answer))
    }

    fn find_table(&self, budget: &Budget) -> Result<(Outputs, Delivery)> {
        let (&[n], false) = (&self.n.numbers[..], self.n.onwards) else {
            return Err(Error::input("without a model, --n takes one size"));
        };
        if !(2..=MAX_N).contains(&(n as u64)) {
            return Err(Error::input(format!("--n {n} is not in 2..={MAX_N}")));
        }
        let setting = Setting {
            n,
            k: self.for_exclusion.k,
            fairness: self.fairness.unwrap_or(Fairness::Weak),
            stutter: !self.for_exclusion.no_stutter,
        };
        let outputs = self.destinations.open_for(setting)?;
        let (started, states) = (Instant::now(), self.for_exclusion.states.map(usize::from));
        let result = synthesize_table(setting, states, budget).map_err(Error::input)?;
        let answer = Delivery {
            document: table::document(&result),
            json: Text::json(&table::json(&result, started.elapsed())),
            source: result.table.passed().map(|found| found.source.clone()),
            certificate: result.into_certificate(),
        };
        Ok((outputs, answer))
    }
}
