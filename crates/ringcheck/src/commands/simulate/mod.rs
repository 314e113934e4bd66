//! `ringcheck simulate`: one execution, on a ring of any size. It proves nothing.

mod daemon;
mod input;
mod record;
mod report;
mod ring;

use crate::limits::Limits;
use crate::load::{self, Overrides};
use crate::status::{Result, Status};
use daemon::RandomDaemon;
use fastrand::Rng;
use record::{End, Record};
use ring::Ring;
use ringcheck_base::Budget;
use std::path::PathBuf;

/// Where nothing says how long to run, a run ends after this many moves.
const DEFAULT_MOVES: u64 = 100_000;
/// The moves between two looks at the clock.
const BATCH: u64 = 4096;

/// Run one execution, on a ring that may be far too large to verify
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ringcheck simulate dijkstra-k-state --n 1000000 --seed 7 --steps 5000000
  ringcheck simulate kakugawa-yamashita --n 5 --from \"2.2.0 0.2.0 2.2.0 0.2.0 2.0.0\" --schedule \"0A 2C\"")]
pub struct Args {
    /// A model file or a built-in name
    model: PathBuf,

    /// The number of processes
    #[arg(short, long)]
    n: usize,

    /// The start, as traces print it; a final ... repeats the states before it [default: random]
    #[arg(long, value_name = "CONFIGURATION", allow_hyphen_values = true)]
    from: Option<String>,

    /// The seed of the random start and of the daemon's choices
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// The moves to make, each a process and its rule; + joins the moves of one step
    #[arg(long, value_name = "MOVES")]
    schedule: Option<String>,

    /// The steps to take [default: until a legitimate configuration, or 100,000 moves]
    #[arg(long, value_name = "COUNT", conflicts_with = "schedule")]
    steps: Option<u64>,

    /// The steps to list, from the start
    #[arg(long, value_name = "COUNT", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=10_000))]
    show: u64,

    #[command(flatten)]
    overrides: Overrides,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<Status> {
    let instance = args
        .overrides
        .instance(&load::model(&args.model)?, args.n)?;
    let budget = args.limits.start()?;
    // The values twice over, the ring's and the daemon's books, and a step in which all move.
    let each = 24 * instance.variables().len() as u64 + 256;
    let _memory = budget.reserve(each.saturating_mul(args.n as u64))?;

    let mut rng = Rng::with_seed(args.seed);
    let start = match &args.from {
        Some(text) => input::configuration(&instance, text)?,
        None => input::random(&instance, &mut rng),
    };
    let mut ring = Ring::new(&instance, start.clone())?;
    let mut record = Record::new(start, &ring, args.show);
    let end = args.execute(&mut ring, rng, &mut record, &budget)?;
    match args.json {
        true => report::print_json(&args, &ring, &record, &end),
        false => report::print_text(&args, &ring, &record, &end)?,
    }
    Ok(match end {
        _ if record.left_at.is_some() => Status::Fails,
        End::Deadlock => Status::Fails,
        End::Limit(_) => Status::Unknown,
        End::Legitimate | End::Silent | End::Done => Status::Holds,
    })
}

impl Args {
    fn execute(
        &self,
        ring: &mut Ring,
        rng: Rng,
        record: &mut Record,
        budget: &Budget,
    ) -> Result<End> {
        let (model, spec) = (ring.instance.model(), ring.instance.spec());
        let (kind, fairness) = (self.overrides.daemon(model), self.overrides.fairness(model));
        let mut daemon = RandomDaemon::new(kind, fairness, rng, ring);
        let schedule = self.schedule.as_deref().map(input::schedule);
        let steps = schedule
            .as_ref()
            .map(|steps| steps.len() as u64)
            .or(self.steps);
        let (mut touched, mut reported) = (Vec::new(), (0, 0));
        budget.phase("simulating", steps);
        loop {
            let scheduled = schedule
                .as_ref()
                .and_then(|steps| steps.get(record.steps as usize));
            let settled = record.settled_since.is_some();
            let moves = match (scheduled, steps) {
                (Some(step), _) => input::scheduled(ring, kind, step, record.steps)?,
                _ if ring.privileged().is_empty() => {
                    return Ok(if spec.silent && settled {
                        End::Silent
                    } else {
                        End::Deadlock
                    });
                }
                (_, Some(steps)) if record.steps == steps => return Ok(End::Done),
                (_, None) if settled && spec.declared_legitimate => return Ok(End::Legitimate),
                (_, None) if record.moves >= DEFAULT_MOVES => return Ok(End::Done),
                _ => daemon.choose(ring)?,
            };
            record.before(ring, &moves);
            ring.step(&moves, &mut touched)?;
            daemon.observe(ring, &moves, &touched);
            record.after(ring);
            if record.moves - reported.1 >= BATCH {
                if let Err(limit) = budget.advance(record.steps - reported.0) {
                    return Ok(End::Limit(limit));
                }
                reported = (record.steps, record.moves);
            }
        }
    }
}
