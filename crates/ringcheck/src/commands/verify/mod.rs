//! `ringcheck verify`: every property of a model, over every configuration.

mod certificate;
mod histogram;
mod json;
mod overview;
mod page;
mod text;
mod violation;
mod words;

use crate::files::OutputFile;
use crate::limits::Limits;
use crate::load::{self, Overrides, Size, one_of};
use crate::numbers::Numbers;
use crate::status::{Error, Result, Status};
use crate::terminal;

use overview::Overview;
use ringcheck_base::{Budget, Verdict};
use ringcheck_model::Instance;
use ringcheck_verify::{Engine, Options, Report, Steps};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Check a model's properties over every configuration of a ring
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ringcheck verify kakugawa-yamashita-repaired --n 5,7,11
  ringcheck verify dijkstra-k-state --n 5 --set K=3 --html report.html")]
pub struct Args {
    /// A model file or a built-in name [default: Kakugawa and Yamashita's algorithm for each size,
    /// as published]
    model: Option<PathBuf>,

    /// The number of processes: 5, or 5,7,11, or 2..11
    #[arg(short, long, value_name = "SIZES")]
    n: Numbers,

    #[command(flatten)]
    overrides: Overrides,

    /// Also find the most steps that it takes to reach a legitimate configuration
    #[arg(long)]
    steps: bool,

    /// How to cover the configurations
    #[arg(long, default_value = "auto", value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Engine,

    /// Print one line of JSON for each size
    #[arg(long)]
    json: bool,

    /// Write a report on all the sizes, as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write a certificate for `check-proof`; with several sizes, put {n} in the name
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

/// The verification of one size.
struct Run<'a> {
    instance: &'a Instance,
    options: Options,
    report: Report,
    time: Duration,
}

pub fn run(args: Args) -> Result<Status> {
    let sizes = args.sizes()?;
    let html = args.html.as_deref().map(output_file).transpose()?;
    let mut certificates = certificate::Files::new(args.certificate.as_deref(), &sizes)?;
    let budget = args.limits.start()?;
    let overview = Overview::new(&sizes, &args);
    let as_table = sizes.len() > 1 && !args.json;
    if as_table {
        out!("{}", overview.header());
    }

    let mut runs = Vec::new();
    for size in &sizes {
        let run = match &size.instance {
            Ok(instance) => Ok(args.verify(instance, &budget)?),
            Err(unmet) => Err(unmet),
        };
        match &run {
            _ if as_table => out!("{}", overview.line(size, run.as_ref().ok())),
            Ok(run) if args.json => terminal::print_json(&json::report(run)),
            Ok(run) => out!("{}", text::report(run)?),
            Err(unmet) => terminal::print_json(&json::skipped(size, unmet)),
        }
        if let Ok(run) = run {
            certificates.write_next(&run, &budget)?;
            runs.push(run);
        }
    }
    if as_table {
        out!("{}", text::summary(&runs));
    }
    certificates.announce(args.json);
    if let Some(file) = html {
        file.write(&page::report(&overview, &sizes, &runs)?)?;
        if !args.json {
            outln!("The report is in {}.", file.path().display());
        }
    }
    Ok(Verdict::overall(runs.iter().map(Run::outcome)).into())
}

/// In `verify --html mine.ring`, the flag has taken the model for its file.
fn output_file(path: &Path) -> Result<OutputFile> {
    if path
        .extension()
        .is_some_and(|extension| extension == "ring")
    {
        let path = path.display();
        return Err(Error::input(format!(
            "{path} is a name for a model; give the output another"
        )));
    }
    OutputFile::new(path)
}

impl Args {
    fn sizes(&self) -> Result<Vec<Size>> {
        let named = self.model.as_deref().map(load::model).transpose()?;
        let mut rings = Vec::new();
        for &n in &self.n.0 {
            let paper = || load::parse(ringcheck_model::paper_model(n));
            rings.push((
                named.clone().map_or_else(paper, Ok)?,
                n,
                &self.overrides.set[..],
            ));
        }
        load::sizes(rings)
    }

    fn verify<'a>(&self, instance: &'a Instance, budget: &Budget) -> Result<Run<'a>> {
        let model = instance.model();
        let options = Options {
            daemon: self.overrides.daemon(model),
            fairness: self.overrides.fairness(model),
            engine: self.engine,
            steps: self.steps,
            distances: self.steps && self.html.is_some(),
            certificate: self.certificate.is_some(),
            ..Options::for_model(model)
        };
        let started = Instant::now();
        let report = ringcheck_verify::verify(instance, &options, budget)?;
        Ok(Run {
            instance,
            options,
            report,
            time: started.elapsed(),
        })
    }
}

impl Run<'_> {
    /// The verdict on all that was asked: the properties, and the steps too.
    fn outcome(&self) -> Verdict {
        match self.report.steps {
            Some(Steps::Unknown(_)) => self.report.verdict().max(Verdict::Unknown),
            _ => self.report.verdict(),
        }
    }
}
