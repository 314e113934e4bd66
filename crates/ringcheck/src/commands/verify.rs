//! `ringcheck verify`: every property of a model, over every configuration.

use crate::backstop::{Series, Sink};
use crate::files::OutputFile;
use crate::flags::{self, one_of};
use crate::limits::Limits;
use crate::numbers::Sizes;
use crate::status::Status;
use crate::terminal;
use clap::builder::RangedU64ValueParser;
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_jobs::{Case, Error, Result, Row, Sweep, file_names, run_cases};
use ringcheck_model::{ConstValues, Daemon};
use ringcheck_report::text::Text;
use ringcheck_report::verify::{SweepFormat, SweepReport, diagram};
use ringcheck_verify::{Engine, MAX_HORIZON, Options};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// clap takes `{n}` for a line break, unless a style code parts it.
const CERTIFICATE_HELP: &str = "Write a certificate for `check-proof`; in a sweep, put what varies in the name: \
     {\x1b[0mn}, {daemon}, {fairness}, or a const as in {K}";

/// Check a model's properties over every configuration of a ring
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ringcheck verify dijkstra-3-state --n 3..
  ringcheck verify kakugawa-yamashita-repaired --n 5,7,11
  ringcheck verify dijkstra-k-state --n 3..5 --set K=2..n --daemon central,distributed
  ringcheck verify dijkstra-k-state --n 5 --set K=3 --html report.html")]
pub struct VerifyArgs {
    /// A model file or a built-in name [default: Kakugawa and Yamashita's algorithm for each size,
    /// as published]
    model: Option<PathBuf>,

    /// The number of processes: 5, or 5,7,11, or 2..11, or 3.. for every size from 3
    #[arg(short, long, value_name = "SIZES")]
    n: Sizes,

    /// Who moves in a step; may be a list [default: as the model says]
    #[arg(long, value_name = "D", value_delimiter = ',')]
    #[arg(value_parser = one_of(Daemon::ALL, Daemon::name))]
    daemon: Vec<Daemon>,

    /// Which infinite executions count; may be a list [default: as the model says]
    #[arg(long, value_name = "F", value_delimiter = ',')]
    #[arg(value_parser = one_of(Fairness::ALL, Fairness::name))]
    fairness: Vec<Fairness>,

    /// Give a const of the model other values: K=4, or K=2,4, or K=2..n+2; may be repeated
    #[arg(long, value_name = "NAME=VALUES", value_parser = flags::setting)]
    set: Vec<ConstValues>,

    /// Also find the most steps that it takes to reach a legitimate configuration; with coins or
    /// the random daemon, the expected steps
    #[arg(long)]
    steps: bool,

    /// Also find the most moves, summed over the steps
    #[arg(long)]
    moves: bool,

    /// Also find the most rounds
    #[arg(long)]
    rounds: bool,

    /// Measure only from starts that differ from a legitimate one in at most F processes
    #[arg(long, value_name = "F")]
    faults: Option<usize>,

    /// Also find the least probability of reaching one within K steps
    #[arg(long, value_name = "K")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(..=MAX_HORIZON as u64))]
    within: Option<usize>,

    /// How to cover the configurations
    #[arg(long, default_value = "auto", value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Engine,

    /// How to print the results
    #[arg(long, default_value = "text")]
    #[arg(value_parser = one_of(SweepFormat::ALL, SweepFormat::name))]
    format: SweepFormat,

    /// Print one line of JSON for each case, as `--format json` does
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Write a report on all the cases, as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Draw the first counterexample, or else a worst execution, as a space-time diagram
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[arg(long, value_name = "FILE", help = CERTIFICATE_HELP)]
    certificate: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: VerifyArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    let model = args.model.as_deref().map(flags::model).transpose()?;
    let format = if args.json {
        SweepFormat::Json
    } else {
        args.format
    };
    let mut sweep = Sweep::new(model, args.n.numbers);
    (sweep.daemons, sweep.fairnesses) = (args.daemon, args.fairness);
    (sweep.set, sweep.onwards) = (args.set, args.n.onwards);
    sweep.options = Options {
        engine: args.engine,
        steps: args.steps,
        within: args.within,
        moves: args.moves,
        rounds: args.rounds,
        faults: args.faults,
        distances: format == SweepFormat::Json || args.html.is_some() || args.svg.is_some(),
        curve: args.html.is_some(),
        certificate: args.certificate.is_some(),
        ..sweep.options
    };
    let mut cases = sweep.cases()?;
    // A table has no room for the distances, but the text on one case has.
    if let ([only], SweepFormat::Text) = (&mut cases[..], format) {
        only.options.distances = true;
    }
    let html = OutputFile::optional(args.html.as_deref())?;
    let files = |pattern: Option<PathBuf>| match pattern {
        Some(pattern) => case_files(&pattern, &cases),
        None => Ok(VecDeque::new()),
    };
    let (certificates, diagrams) = (files(args.certificate)?, files(args.svg)?);
    let mut report = SweepReport::new(&sweep, &cases, format);
    if html.is_some() {
        report = report.with_page();
    }
    terminal::print(report.heading());
    let printer = SweepPrinter {
        report,
        format,
        html,
        certificates,
        diagrams,
        written: Vec::new(),
    };
    printer.run_all(cases, &budget)
}

/// One file for each case.
fn case_files(pattern: &Path, cases: &[Case]) -> Result<VecDeque<OutputFile>> {
    match (pattern.to_str(), cases) {
        (Some(pattern), _) => (file_names(pattern, cases)?.iter())
            .map(|name| OutputFile::new(name.as_ref()))
            .collect(),
        (None, [_]) => Ok([OutputFile::new(pattern)?].into()),
        (None, _) => Err(Error::cannot(
            "write",
            pattern,
            "a name for several files must be UTF-8",
        )),
    }
}

struct SweepPrinter {
    report: SweepReport,
    format: SweepFormat,
    html: Option<OutputFile>,
    /// The files of the cases that are still to come.
    certificates: VecDeque<OutputFile>,
    diagrams: VecDeque<OutputFile>,
    /// A sentence on each file that has been written.
    written: Vec<String>,
}

impl Series for SweepPrinter {
    type Job = Case;
    type Done = Row;

    fn run(cases: &[Case], budget: &Budget, each: Sink<Row>) -> Result<()> {
        run_cases(cases, budget, each)
    }

    fn abandon(case: Case, limit: Limit) -> Row {
        case.abandon(limit)
    }

    fn status(row: &Row) -> Status {
        row.verdict().map_or(Status::Holds, Status::from)
    }

    /// A certificate is written at once, so that no later case can cost this one its file.
    fn print(&mut self, row: Row) -> Result<()> {
        terminal::print(self.report.row(&row)?);
        if let Some(file) = self.diagrams.pop_front() {
            super::draw(file, diagram(&row)?, "counterexample or worst execution")?;
        }
        let Some(file) = self.certificates.pop_front() else {
            return Ok(());
        };
        let path = file.path().display();
        match row.certificate() {
            None => file.waive(),
            Some(Ok(certificate)) => {
                file.write_with(|out| write!(out, "{certificate}"))?;
                self.written.push(format!("The certificate is in {path}."));
            }
            Some(Err(why)) => {
                terminal::warn(format!(
                    "{path} was not written, as there is no certificate: {why}"
                ));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        terminal::print(self.report.summary());
        if let Some((file, page)) = self.html.zip(self.report.page()) {
            file.write(&page)?;
            (self.written).push(format!("The report is in {}.", file.path().display()));
        }
        if self.format == SweepFormat::Text {
            terminal::print(Text::lines(self.written));
        }
        Ok(())
    }
}
