//! `ringcheck verify`: every property of a model, over every configuration.

use crate::backstop::Series;
use crate::files::OutputFile;
use crate::flags::{self, OverrideFlags, one_of};
use crate::limits::Limits;
use crate::numbers::Sizes;
use crate::status::Status;
use crate::terminal;
use clap::builder::RangedU64ValueParser;
use ringcheck_base::{Budget, Limit};
use ringcheck_jobs::{Case, Error, Result, Row, Sweep};
use ringcheck_report::Format;
use ringcheck_report::text::Text;
use ringcheck_report::verify::SweepReport;
use ringcheck_verify::{Engine, MAX_HORIZON};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// What stands for the size in a certificate's name.
const SIZE: &str = "{n}";
/// clap takes `{n}` for a line break, unless a style code parts it.
const CERTIFICATE_HELP: &str =
    "Write a certificate for `check-proof`; with several sizes, put {\x1b[0mn} in the name";

/// Check a model's properties over every configuration of a ring
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ringcheck verify dijkstra-3-state --n 3..
  ringcheck verify kakugawa-yamashita-repaired --n 5,7,11
  ringcheck verify dijkstra-k-state --n 5 --set K=3 --html report.html")]
pub struct Args {
    /// A model file or a built-in name [default: Kakugawa and Yamashita's algorithm for each size,
    /// as published]
    model: Option<PathBuf>,

    /// The number of processes: 5, or 5,7,11, or 2..11, or 3.. for every size from 3
    #[arg(short, long, value_name = "SIZES")]
    n: Sizes,

    #[command(flatten)]
    overrides: OverrideFlags,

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

    /// Print one line of JSON for each size
    #[arg(long)]
    json: bool,

    /// Write a report on all the sizes, as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[arg(long, value_name = "FILE", help = CERTIFICATE_HELP)]
    certificate: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<Status> {
    let budget = args.limits.start()?;
    let model = args.model.as_deref().map(flags::model).transpose()?;
    let single = args.n.numbers.len() == 1;
    let sweep = Sweep {
        overrides: args.overrides.into(),
        engine: args.engine,
        steps: args.steps,
        within: args.within,
        moves: args.moves,
        rounds: args.rounds,
        faults: args.faults,
        // A table of several sizes has no room for them.
        distances: args.json || args.html.is_some() || single,
        curve: args.html.is_some(),
        certificate: args.certificate.is_some(),
        onwards: args.n.onwards,
        ..Sweep::new(model, args.n.numbers)
    };
    let cases = sweep.cases()?;
    let format = flags::format(args.json);
    let html = OutputFile::optional(args.html.as_deref())?;
    let certificates = match &args.certificate {
        Some(pattern) => certificate_files(pattern, cases.clone().collect())?,
        None => VecDeque::new(),
    };
    let mut report = SweepReport::new(&sweep, cases.clone(), format);
    if html.is_some() {
        report = report.with_page();
    }
    terminal::print(report.heading());
    let printer = Printer {
        report,
        format,
        html,
        certificates,
        written: Vec::new(),
    };
    printer.run_all(cases, &budget)
}

/// One file for each case.
fn certificate_files(pattern: &Path, cases: Vec<Case>) -> Result<VecDeque<OutputFile>> {
    let template = pattern.to_str().filter(|text| text.contains(SIZE));
    if template.is_none() && cases.len() > 1 {
        return Err(Error::input(format!(
            "a certificate is for one size; for several, put {SIZE} in the name, \
             as in --certificate 'ring-{SIZE}.json'"
        )));
    }
    let file = |case: &Case| match template {
        Some(text) => OutputFile::new(text.replace(SIZE, &case.n.to_string()).as_ref()),
        None => OutputFile::new(pattern),
    };
    cases.iter().map(file).collect()
}

struct Printer {
    report: SweepReport,
    format: Format,
    html: Option<OutputFile>,
    /// The files of the cases that are still to come.
    certificates: VecDeque<OutputFile>,
    /// A sentence on each file that has been written.
    written: Vec<String>,
}

impl Series for Printer {
    type Job = Case;
    type Done = Row;

    fn run(case: Case, budget: &Budget) -> Result<Row> {
        case.run(budget)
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
        if self.format == Format::Text {
            terminal::print(Text::lines(self.written));
        }
        Ok(())
    }
}
