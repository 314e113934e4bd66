//! `ringcheck quorum`: the sets and the protocols of permission-based mutual exclusion.

use crate::files::{self, OutputFile};
use crate::flags::one_of;
use crate::limits::Limits;
use crate::numbers::Numbers;
use crate::status::Status;
use crate::{backstop, terminal};
use ringcheck_base::Budget;
use ringcheck_jobs::{Error, Result};
use ringcheck_quorum::{
    self as quorum, Channels, Interim, NamedQuorums, Priority, QuorumSource, Scheme, SourceError,
};
use ringcheck_report::quorum::{Checked, Listing, Presentation, Verified};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// Build and check quorums, and verify Maekawa's protocol and its relatives on them
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck quorum verify --scheme grid --n 4 --protocol maekawa")]
pub struct QuorumArgs {
    #[command(subcommand)]
    command: QuorumCommand,
}

#[derive(clap::Subcommand)]
enum QuorumCommand {
    Build(BuildArgs),
    Check(CheckArgs),
    Verify(QuorumVerifyArgs),
}

/// Print the sets of a scheme, as a file that `check` and `verify` read
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck quorum build --scheme plane --n 13")]
struct BuildArgs {
    /// The scheme
    #[arg(long, value_name = "S", value_parser = one_of(Scheme::ALL, Into::into))]
    scheme: Scheme,

    /// The number of processes
    #[arg(long)]
    n: usize,

    #[command(flatten)]
    outputs: OutputFlags,
}

/// Check that the sets meet, and report their size, load, cost and risk of deadlock
///
/// Several files or schemes are taken together, as sets that the processes use in turn.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck quorum check --scheme triangle-1,triangle-2 --n 10")]
struct CheckArgs {
    #[command(flatten)]
    sets: SetFlags,

    #[command(flatten)]
    outputs: OutputFlags,

    #[command(flatten)]
    limits: Limits,
}

/// Check exclusion and freedom from deadlock in every reachable state of a protocol
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ringcheck quorum verify --scheme plane --n 7 --protocol maekawa --requesters 1..4")]
struct QuorumVerifyArgs {
    #[command(flatten)]
    sets: SetFlags,

    /// The protocol. ricart-agrawala and lamport ask everyone, so --n is enough for them
    #[arg(long, value_name = "P", value_parser = one_of(quorum::Protocol::ALL, Into::into))]
    protocol: quorum::Protocol,

    /// The order in which a channel delivers
    #[arg(long, default_value = "fifo", value_parser = one_of(Channels::ALL, Into::into))]
    channels: Channels,

    /// How maekawa, maekawa-corrected and sanders-full rank requests: by sequence number and id,
    /// or by id alone
    #[arg(long, default_value = "sequence", value_parser = one_of(Priority::ALL, Into::into))]
    priority: Priority,

    /// After one property has failed, search for the other however many states it takes
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    outputs: OutputFlags,

    /// Also write the message sequence chart of the first counterexample
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
struct SetFlags {
    /// A file with one set a line, in process order: `1 2 3` or `R_1 = {1, 2, 3}`
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Take the sets of a scheme
    #[arg(
        long = "scheme",
        value_name = "S",
        value_delimiter = ',',
        value_parser = one_of(Scheme::ALL, Into::into),
        requires = "n"
    )]
    schemes: Vec<Scheme>,

    /// The number of processes
    #[arg(long)]
    n: Option<usize>,

    /// Add each process to its own set
    #[arg(long)]
    include_self: bool,

    /// The members of a file's sets are M servers, apart from the processes that ask
    #[arg(long, value_name = "M")]
    arbiters: Option<usize>,

    /// The processes that ask, such as 1..4 or 1,3,7 [default: all]
    #[arg(long, value_name = "LIST")]
    requesters: Option<Numbers>,
}

#[derive(clap::Args)]
struct OutputFlags {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    /// Also write a page that draws the sets and any counterexample
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(args: QuorumArgs) -> Result<Status> {
    match args.command {
        QuorumCommand::Build(args) => build(args),
        QuorumCommand::Check(args) => check(args),
        QuorumCommand::Verify(args) => verify(args),
    }
}

fn build(args: BuildArgs) -> Result<Status> {
    let page = OutputFile::optional(args.outputs.html.as_deref())?;
    let system = quorum::build(args.scheme, args.n, &Budget::default()).map_err(error)?;
    present(&Listing(system), args.outputs.json, page)?;
    Ok(Status::Holds)
}

fn check(args: CheckArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    let page = OutputFile::optional(args.outputs.html.as_deref())?;
    let systems = args.sets.source()?.load(&budget).map_err(error)?;
    let requesters = systems[0]
        .requesters(args.sets.requesters())
        .map_err(error)?;
    let quorums = Vec::from_iter(systems.iter().map(|system| &system.quorums));
    let analysis = quorum::check(&quorums, &requesters, &budget);
    let verdict = analysis.intersection.verdict();
    present(&Checked { systems, analysis }, args.outputs.json, page)?;
    Ok(verdict.into())
}

fn verify(args: QuorumVerifyArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    let page = OutputFile::optional(args.outputs.html.as_deref())?;
    let svg = OutputFile::optional(args.svg.as_deref())?;
    let system = args
        .sets
        .source()?
        .load_for(args.protocol, &budget)
        .map_err(error)?;
    let mut options = quorum::Options::new(args.protocol, &system.quorums);
    options.requesters = system.requesters(args.sets.requesters()).map_err(error)?;
    (options.channels, options.priority) = (args.channels, args.priority);
    if args.keep_going {
        options.patience = u64::MAX;
    }
    let (job, json) = (Arc::new((system, options)), args.outputs.json);
    let known = Arc::new(Mutex::new(None::<Interim>));
    let (same_job, latest) = (job.clone(), known.clone());
    backstop::last_words(move |limit| {
        let latest = latest.lock().ok().and_then(|mut known| known.take());
        let report = latest.ok_or(limit.clone())?.stopped_by(limit);
        conclude(&same_job, report, json, None, None)
    });
    let watch = |interim: &Interim| {
        let interim = Some(interim.clone());
        *known.lock().unwrap_or_else(PoisonError::into_inner) = interim;
    };
    let report = quorum::verify_watched(&job.0.quorums, &job.1, &budget, &watch);
    backstop::last_words(|limit| Err(limit.into()));
    conclude(&job, report, json, page, svg)
}

fn conclude(
    (system, options): &(NamedQuorums, quorum::Options),
    report: quorum::Report,
    json: bool,
    page: Option<OutputFile>,
    svg: Option<OutputFile>,
) -> Result<Status> {
    let verified = Verified {
        system,
        options,
        report,
    };
    present(&verified, json, page)?;
    if let Some(file) = svg {
        super::draw(file, verified.svg(), "counterexample")?;
    }
    Ok(verified.report.verdict().into())
}

fn present(result: &impl Presentation, json: bool, page: Option<OutputFile>) -> Result<()> {
    terminal::print(if json { result.json() } else { result.text() });
    page.map_or(Ok(()), |file| file.write(&result.page()))
}

fn error(error: SourceError) -> Error {
    match error {
        SourceError::Limit(limit) => limit.into(),
        other => Error::input(other),
    }
}

impl SetFlags {
    fn source(&self) -> Result<QuorumSource> {
        self.files
            .iter()
            .try_for_each(|path| files::note_input(path))?;
        Ok(QuorumSource {
            files: self.files.clone(),
            schemes: self.schemes.clone(),
            n: self.n,
            arbiters: self.arbiters,
            include_self: self.include_self,
        })
    }

    fn requesters(&self) -> Option<&[usize]> {
        self.requesters.as_ref().map(|numbers| &numbers.0[..])
    }
}
