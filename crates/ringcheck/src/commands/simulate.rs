//! `ringcheck simulate`: one execution, on a ring of any size. It proves nothing.

use crate::files::OutputFile;
use crate::flags::{self, OverrideFlags};
use crate::limits::Limits;
use crate::status::Status;
use crate::terminal;
use ringcheck_jobs::{Error, Overrides, Result};
use ringcheck_report::format::grouped;
use ringcheck_report::sample;
use ringcheck_report::simulate::{diagram, json, text};
use ringcheck_report::space_time::MOST_CELLS;
use ringcheck_simulate::{End, Options, SimulateError, sample, simulate};
use std::path::PathBuf;

/// Run one execution, on a ring that may be far too large to verify
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ringcheck simulate dijkstra-k-state --n 1000000 --seed 7 --steps 5000000
  ringcheck simulate herman --n 101 --runs 200
  ringcheck simulate kakugawa-yamashita --n 5 --from \"2.2.0 0.2.0 2.2.0 0.2.0 2.0.0\" --schedule \"0A 2C\"")]
pub struct SimulateArgs {
    /// A model file or a built-in name
    model: PathBuf,

    /// The number of processes
    #[arg(short, long)]
    n: usize,

    /// The start, as traces print it; a final ... repeats the states before it [default: random]
    #[arg(long, value_name = "CONFIGURATION", allow_hyphen_values = true)]
    from: Option<String>,

    /// The seed of the random start, the daemon's choices and the coins
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// The moves to make, each a process and its rule; + joins the moves of one step
    #[arg(long, value_name = "MOVES")]
    schedule: Option<String>,

    /// The steps to take [default: until a legitimate configuration, or 100,000 moves]
    #[arg(long, value_name = "COUNT", conflicts_with = "schedule")]
    steps: Option<u64>,

    /// Make R runs, each until it is legitimate or has taken --steps, and give their mean steps
    #[arg(long, value_name = "R", conflicts_with_all = ["schedule", "show"])]
    #[arg(value_parser = clap::value_parser!(u64).range(2..))]
    runs: Option<u64>,

    /// The steps to list, from the start
    #[arg(long, value_name = "COUNT", default_value_t = Options::SHOW)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=10_000))]
    show: u64,

    #[command(flatten)]
    overrides: OverrideFlags,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    /// Draw the listed steps as a space-time diagram
    #[arg(long, value_name = "FILE", conflicts_with = "runs")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: SimulateArgs) -> Result<Status> {
    let budget = args.limits.start()?;
    let (model, overrides) = (flags::model(&args.model)?, Overrides::from(args.overrides));
    let instance = overrides.instance(&model, args.n)?;
    let svg = OutputFile::optional(args.svg.as_deref())?;
    if svg.is_some() && args.n as u64 * args.show.max(1) > MOST_CELLS {
        return Err(Error::input(format!(
            "--svg draws at most {} processes times steps; lower --n or --show",
            grouped(MOST_CELLS)
        )));
    }
    let options = Options {
        daemon: overrides.daemon(&model),
        fairness: overrides.fairness(&model),
        seed: args.seed,
        from: args.from,
        schedule: args.schedule,
        steps: args.steps,
        show: args.show,
    };
    let explained = |error| match error {
        SimulateError::Start(why) => Error::input(format!("--from: {why}")),
        SimulateError::Schedule(why) => Error::input(format!("--schedule: {why}")),
        SimulateError::Model(fault) => fault.into(),
        SimulateError::Limit(limit) => limit.into(),
    };
    if let Some(runs) = args.runs {
        let sample = sample(&instance, &options, runs, &budget).map_err(explained)?;
        terminal::print(match args.json {
            true => sample::json(&instance, &options, &sample),
            false => sample::text(&instance, &options, &sample),
        });
        return Ok(match sample.mean {
            Ok(_) => Status::Holds,
            Err(unsettled) if unsettled.simulation.failed() => Status::Fails,
            Err(_) => Status::Unknown,
        });
    }
    let simulation = simulate(&instance, &options, &budget).map_err(explained)?;
    terminal::print(match args.json {
        true => json(&instance, &options, &simulation),
        false => text(&instance, &options, &simulation)?,
    });
    if let Some(file) = svg {
        file.write(&diagram(&instance, &simulation)?)?;
    }
    Ok(match simulation.end {
        _ if simulation.failed() => Status::Fails,
        End::Limit(_) => Status::Unknown,
        _ => Status::Holds,
    })
}
