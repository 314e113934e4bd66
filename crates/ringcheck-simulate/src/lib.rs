//! One execution, on a ring of any size. It proves nothing.
//!
//! It runs on the verifier's tables where they are small, and otherwise evaluates each view that it
//! meets, so it also takes processes that have millions of states.
//!
//! ```
//! use ringcheck_base::Budget;
//! use ringcheck_model::{Model, builtin};
//! use ringcheck_simulate::{End, Options, simulate};
//!
//! let model = Model::parse("", builtin("dijkstra-k-state").unwrap().source)?;
//! let instance = model.instantiate(50, &[])?;
//! let simulation = simulate(&instance, &Options::for_model(&model), &Budget::default())?;
//! assert_eq!((simulation.end, simulation.privileged), (End::Legitimate, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod daemon;
mod input;
mod outcomes;
mod runs;
mod simulation;
mod simulator;
mod start;

pub use runs::{Mean, Sample, Unsettled, sample};
pub use simulation::{Change, End, ListedStep, Simulation};

use daemon::RandomDaemon;
use fastrand::Rng;
use outcomes::{Outcomes, Tabulated};
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_model::{Daemon, Diagnostic, Instance, Model};
use simulator::Simulator;

/// Where nothing says how long to run, a run ends after this many moves.
const DEFAULT_MOVES: u64 = 100_000;
/// A guess at the moves of a run that goes on until it settles.
const USUAL_MOVES: u64 = 1 << 12;
/// The moves or views between two looks at the budget. One view of a large model takes a millisecond.
const BATCH: u64 = 16;

/// The settings of one run of [`simulate`].
#[derive(Clone, Debug)]
pub struct Options {
    /// Who moves in a step.
    pub daemon: Daemon,
    /// What the daemon owes to each process.
    pub fairness: Fairness,
    /// The seed of the random start, the daemon's choices and the coins.
    pub seed: u64,
    /// The start, as traces print it, in place of a random one. A final `...` repeats the states.
    pub from: Option<String>,
    /// The moves to make, such as `0A 2:C 1+3`.
    pub schedule: Option<String>,
    /// The steps to take. By default it stops in a declared legitimate set, or after 100,000 moves.
    pub steps: Option<u64>,
    /// The steps to list, from the start.
    pub show: u64,
}

impl Options {
    /// The default of [`Self::show`].
    pub const SHOW: u64 = 100;

    /// The model's own daemon and fairness, and a random start from seed 0.
    pub fn for_model(model: &Model) -> Self {
        Self {
            daemon: model.daemon(),
            fairness: model.fairness(),
            seed: 0,
            from: None,
            schedule: None,
            steps: None,
            show: Self::SHOW,
        }
    }
}

/// Why there is no simulation.
#[derive(Debug, thiserror::Error)]
pub enum SimulateError {
    /// [`Options::from`] is no configuration.
    #[error("{0}")]
    Start(String),
    /// The daemon cannot follow [`Options::schedule`].
    #[error("{0}")]
    Schedule(String),
    /// The model has a fault in a view that was reached.
    #[error(transparent)]
    Model(#[from] Diagnostic),
    /// A limit was met before the first step.
    #[error(transparent)]
    Limit(#[from] Limit),
}

type Result<T> = std::result::Result<T, SimulateError>;

/// When a run ends, if nothing goes wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    /// As its options say.
    AsAsked,
    /// Also as soon as it meets the model's target, with [`End::Legitimate`].
    WhenSettled,
}

/// Runs one execution of `instance`.
pub fn simulate(instance: &Instance, options: &Options, budget: &Budget) -> Result<Simulation> {
    let moves = options.steps.unwrap_or(USUAL_MOVES);
    let tables = Tabulated::for_moves(instance, moves, budget);
    run(instance, tables.as_ref(), options, Stop::AsAsked, budget)
}

fn run(
    instance: &Instance,
    tables: Option<&Tabulated>,
    options: &Options,
    stop: Stop,
    budget: &Budget,
) -> Result<Simulation> {
    budget.admit(Simulator::bytes(instance))?;
    let mut rng = Rng::with_seed(options.seed);
    let mut ring = match &options.from {
        Some(text) => {
            let values = input::configuration(instance, text)?;
            Simulator::new(Outcomes::new(instance, tables, values), budget)?
        }
        None => start::random(instance, tables, &mut rng, budget)?,
    };
    if ring.distance_from_assumption() > 0 {
        return Err(SimulateError::Start(
            "it does not meet the `assume` lines".into(),
        ));
    }
    let mut simulation = Simulation::new(&ring);
    let mut daemon = RandomDaemon::new(options.daemon, options.fairness, rng, &ring);
    let schedule = options.schedule.as_deref().map(input::schedule);
    let steps = (schedule.as_ref().map(|steps| steps.len() as u64)).or(options.steps);
    let spec = instance.spec();
    let (mut touched, mut reported) = (Vec::new(), (0, 0));
    if stop == Stop::AsAsked {
        budget.phase("simulating", steps);
    }
    let end = loop {
        let scheduled = (schedule.as_ref()).and_then(|steps| steps.get(simulation.steps as usize));
        let settled = simulation.settled_since.is_some();
        let moves = match (scheduled, steps) {
            _ if settled && stop == Stop::WhenSettled => break End::Legitimate,
            (Some(step), _) => input::scheduled(
                &ring,
                options.daemon,
                step,
                simulation.steps,
                &mut daemon.rng,
            )?,
            _ if ring.privileged().is_empty() && spec.silent && settled => break End::Silent,
            _ if ring.privileged().is_empty() => break End::Deadlock,
            (_, Some(steps)) if simulation.steps == steps => break End::Done,
            (_, None) if settled && spec.declared_legitimate => break End::Legitimate,
            (_, None) if simulation.moves >= DEFAULT_MOVES => break End::Done,
            _ => daemon.choose(&ring)?,
        };
        simulation.before(&ring, &moves, options.show);
        let states = moves
            .iter()
            .map(|update| (update.process, &update.next[..]));
        ring.assign(states, &mut touched)?;
        daemon.observe(&ring, &moves, &touched);
        simulation.after(&ring);
        if ring.distance_from_assumption() > 0 {
            break End::LeftAssumption;
        }
        if simulation.moves - reported.1 >= BATCH {
            // The progress of a sample is counted in runs.
            let done = if stop == Stop::AsAsked {
                simulation.steps - reported.0
            } else {
                0
            };
            if let Err(limit) = budget.advance(done) {
                break End::Limit(limit);
            }
            reported = (simulation.steps, simulation.moves);
        }
    };
    Ok(simulation.ended(end, ring))
}

#[cfg(test)]
mod tests {
    use super::*;
    use ringcheck_model::builtins;

    #[test]
    fn the_tables_and_the_program_give_the_same_execution() {
        let budget = &Budget::default();
        for (builtin, &daemon) in itertools::iproduct!(builtins(), Daemon::ALL) {
            let model = Model::parse("", builtin.source).unwrap();
            let mut sizes = [5, 4, 3, 2].into_iter();
            let instance = sizes.find_map(|n| model.instantiate(n, &[]).ok()).unwrap();
            let options = Options {
                daemon,
                steps: Some(Options::SHOW),
                ..Options::for_model(&model)
            };
            let tables = Tabulated::for_moves(&instance, u64::MAX, budget).unwrap();
            let [with, without] = [Some(&tables), None].map(|tables| {
                let run = run(&instance, tables, &options, Stop::AsAsked, budget).unwrap();
                (run.trace(&instance), run.end, run.settled_since)
            });
            assert_eq!(with, without, "{} {daemon}", builtin.name);
        }
    }
}
