//! The complete search over all configurations.
//!
//! The solver proposes a table that has no deadlock and a closed set with k privileges. Its bad
//! loops are blocked, and the solver is asked again, until a table has none or no table is left.
//!
//! Two strategies race, each with its own solver. The winner is the one that finishes with less
//! *work*, a count of steps that is the same in every run. So neither the speed of the threads nor
//! their number changes the answer.

use crate::flaws::{Critic, Strategy};
use crate::solver::{Solved, Solver, checked};
use crate::turns::{Ring, Turns};
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{Encoding, Problem, RuleTable};
use ringcheck_proof::Refutation;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

const STRATEGIES: [Strategy; 2] = [Strategy::Broad, Strategy::Focused];

/// The time for checking an answer that came just before the timeout, so that it is not lost.
pub const GRACE: Duration = Duration::from_secs(10);

/// The conflicts between two looks at the race.
const SLICE: i32 = 4000;

/// Most calls end after a few conflicts, so what CaDiCaL does at the start of each must be cheap.
const OPTIONS: [(&str, i32); 3] = [("lucky", 0), ("ilb", 2), ("inprocessing", 0)];

/// The answer to a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// This table works.
    Table(RuleTable),
    /// No table works.
    Refuted(Refutation),
}

/// Decides `problem`. The result is `None` only if that takes more than `effort` units of work.
pub fn search(problem: Problem, effort: u64, budget: &Budget) -> Result<Option<Answer>, Limit> {
    // This refuses a problem that is too large before the ring is listed.
    crate::solver::admit(problem, Encoding::Loops, budget)?;
    let name = format!("searching {}-state tables, lemmas", problem.states);
    budget.phase(&name, None);
    let race = Race {
        problem,
        ring: Ring::new(problem, budget)?,
        bound: AtomicU64::new(effort),
        budget,
    };
    let lanes_a_thread = STRATEGIES.len().div_ceil(rayon::current_num_threads());
    let ends: Vec<End> = (STRATEGIES.par_chunks(lanes_a_thread))
        .flat_map_iter(|strategies| race.run(strategies))
        .collect();
    let limit = ends.iter().find_map(|end| end.as_ref().err()).cloned();
    match ends.into_iter().flatten().min_by_key(|(rank, _)| *rank) {
        Some((_, Answer::Refuted(refutation))) => Ok(Some(Answer::Refuted(checked(
            refutation,
            &budget.with_grace(GRACE),
        )?))),
        Some((_, table)) => Ok(Some(table)),
        None => limit.map_or(Ok(None), Err),
    }
}

/// An answer with its work and its strategy, or the limit that ended a lane.
type End = Result<((u64, usize), Answer), Limit>;

struct Race<'a> {
    problem: Problem,
    ring: Ring,
    /// A lane with more work than this cannot win.
    bound: AtomicU64,
    budget: &'a Budget,
}

impl Race<'_> {
    /// Runs some lanes on this thread, always the one that is behind.
    fn run(&self, strategies: &[Strategy]) -> Vec<End> {
        let (mut lanes, mut ends) = (Vec::new(), Vec::new());
        for &strategy in strategies {
            match Lane::new(self, strategy) {
                Ok(lane) => lanes.push(lane),
                Err(limit) => ends.push(Err(limit)),
            }
        }
        while let Some(index) = (0..lanes.len()).min_by_key(|&index| lanes[index].work())
            && lanes[index].work() <= self.bound.load(Relaxed)
        {
            let Some(solved) = lanes[index].step(&self.ring).transpose() else {
                continue;
            };
            let lane = lanes.remove(index);
            ends.push(solved.map(|table| {
                let rank = (lane.work(), lane.strategy as usize);
                self.bound.fetch_min(rank.0, Relaxed);
                let refuted = || Answer::Refuted(lane.solver.into_refutation());
                (rank, table.map_or_else(refuted, Answer::Table))
            }));
        }
        ends
    }
}

struct Lane {
    strategy: Strategy,
    solver: Solver,
    critic: Critic,
    /// The work that is not the solver's.
    loop_work: u64,
}

impl Lane {
    fn new(race: &Race, strategy: Strategy) -> Result<Self, Limit> {
        Ok(Self {
            strategy,
            solver: Solver::new(race.problem, Encoding::Loops, &OPTIONS, race.budget)?,
            critic: Critic::new(strategy, race.problem.states),
            loop_work: 0,
        })
    }

    fn work(&self) -> u64 {
        self.solver.ticks() + self.loop_work
    }

    /// Tries one candidate. Once the lane is done, gives the working table if there is one.
    fn step(&mut self, ring: &Ring) -> Result<Option<Option<RuleTable>>, Limit> {
        let table = match self.solver.solve(Some(SLICE))? {
            Solved::Satisfied(table) => table,
            Solved::Refuted => return Ok(Some(None)),
            Solved::Undecided => return Ok(None),
        };
        let mut turns = Turns::new(ring, &table);
        let loops = self.critic.bad_loops(&mut turns)?;
        self.loop_work += turns.work();
        if loops.is_empty() {
            return Ok(Some(Some(table)));
        }
        loops.into_iter().for_each(|bad| self.solver.block(bad));
        Ok(None)
    }
}
