//! Counterexample-guided search.
//!
//! The solver proposes a table. Its flaws are blocked, and the solver is asked again, until a table
//! has none or no table is left.
//!
//! Two strategies race, each with its own solver. The winner is the one that finishes with less
//! *work*, a count of steps that is the same in every run. So neither the speed of the threads nor
//! their number changes the answer.

use crate::inspect::{Critic, Flaw, Inspector, Strategy};
use crate::recorder::TrimmedProof;
use crate::solver::{Solved, Solver};
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{Cnf, Literal};
use ringcheck_model::Filling;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const STRATEGIES: [Strategy; 2] = [Strategy::Broad, Strategy::Focused];

/// The conflicts between two looks at the race.
const SLICE: i32 = 4000;

/// Most calls end after a few conflicts, so what CaDiCaL does at the start of each must be cheap.
const OPTIONS: [(&str, i32); 3] = [("lucky", 0), ("ilb", 2), ("inprocessing", 0)];

/// A formula that every working table satisfies, and that learns from flaws.
pub trait Encoder: Send {
    fn cnf(&self) -> &Cnf;
    /// The number of clauses that do not come from flaws. They stand first.
    fn fixed(&self) -> usize;
    /// The literals that the solver should make true where it can.
    fn preferred(&self) -> Vec<Literal>;
    /// The table of a satisfying assignment.
    fn candidate(&self, holds: &mut dyn FnMut(Literal) -> bool) -> Filling;
    /// Adds clauses that rule out these flaws of `candidate`, and with them the candidate.
    fn block(
        &mut self,
        candidate: &Filling,
        flaws: Vec<Flaw>,
        budget: &Budget,
    ) -> Result<(), Limit>;
}

/// How a search was decided.
pub enum Resolution {
    /// No flaw was found in this table.
    Table(Filling),
    /// The formula is unsatisfiable.
    Refuted(TrimmedProof),
}

/// How a race ended.
pub enum Finish<E> {
    /// With the winner's decision and formula.
    Decided(Resolution, E),
    /// With the effort spent, and these formulas.
    Undecided(Vec<E>),
}

/// Searches with up to `effort` units of work for each strategy, which gets a formula from `encode`.
pub fn race<E: Encoder>(
    inspector: &Inspector,
    encode: &(dyn Fn() -> Result<E, Limit> + Sync),
    effort: u64,
    budget: &Budget,
) -> Result<Finish<E>, Limit> {
    let race = Race {
        inspector,
        encode,
        bound: AtomicU64::new(effort),
        budget,
    };
    let lanes_a_thread = STRATEGIES.len().div_ceil(rayon::current_num_threads());
    let ends: Vec<_> = (STRATEGIES.par_chunks(lanes_a_thread))
        .flat_map_iter(|strategies| race.run(strategies))
        .collect();
    let limit = ends.iter().find_map(|end| end.as_ref().err()).cloned();
    let mut ends: Vec<LaneEnd<E>> = ends.into_iter().flatten().collect();
    // Of those that are undecided, the one that is ahead may depend on the threads.
    ends.sort_by_key(|end| {
        (
            end.decision.as_ref().map_or(u64::MAX, |_| end.work),
            end.strategy,
        )
    });
    match (ends.first_mut().and_then(|end| end.decision.take()), limit) {
        (Some(decision), _) => Ok(Finish::Decided(decision, ends.swap_remove(0).encoder)),
        (None, Some(limit)) => Err(limit),
        (None, None) => Ok(Finish::Undecided(
            ends.into_iter().map(|end| end.encoder).collect(),
        )),
    }
}

/// A lane that has stopped.
struct LaneEnd<E> {
    work: u64,
    strategy: Strategy,
    decision: Option<Resolution>,
    encoder: E,
}

struct Race<'a, E> {
    inspector: &'a Inspector,
    encode: &'a (dyn Fn() -> Result<E, Limit> + Sync),
    /// A lane with more work than this cannot win.
    bound: AtomicU64,
    budget: &'a Budget,
}

struct Lane<E> {
    encoder: E,
    solver: Solver,
    critic: Critic,
}

impl<E> Lane<E> {
    fn work(&self) -> u64 {
        self.solver.ticks() + self.critic.work
    }
}

/// What one step of a lane came to.
enum LaneStatus {
    Going,
    Flawless(Filling),
    Refuted,
}

impl<E: Encoder> Race<'_, E> {
    /// Runs some lanes on this thread, always the one that is behind.
    fn run(&self, strategies: &[Strategy]) -> Vec<Result<LaneEnd<E>, Limit>> {
        let (mut lanes, mut ends) = (Vec::new(), Vec::new());
        for &strategy in strategies {
            match self.lane(strategy) {
                Ok(lane) => lanes.push(lane),
                Err(limit) => ends.push(Err(limit)),
            }
        }
        while let Some(index) = (0..lanes.len()).min_by_key(|&index| lanes[index].work()) {
            let running = lanes[index].work() <= self.bound.load(Relaxed);
            let status = match running {
                true => self.step(&mut lanes[index]),
                false => Ok(LaneStatus::Going),
            };
            if !running || !matches!(status, Ok(LaneStatus::Going)) {
                let lane = lanes.remove(index);
                ends.push(status.map(|status| self.end(lane, status)));
            }
        }
        ends
    }

    fn lane(&self, strategy: Strategy) -> Result<Lane<E>, Limit> {
        let encoder = (self.encode)()?;
        let mut solver = Solver::new(encoder.cnf(), &OPTIONS, self.budget)?;
        encoder
            .preferred()
            .into_iter()
            .for_each(|literal| solver.prefer(literal));
        let critic = Critic::new(strategy, self.inspector.sketch());
        Ok(Lane {
            encoder,
            solver,
            critic,
        })
    }

    /// Tries one candidate.
    fn step(&self, lane: &mut Lane<E>) -> Result<LaneStatus, Limit> {
        let Lane {
            encoder,
            solver,
            critic,
        } = lane;
        let candidate = match solver.solve(Some(SLICE))? {
            Solved::Satisfied => encoder.candidate(&mut |variable| solver.holds(variable)),
            Solved::Refuted => return Ok(LaneStatus::Refuted),
            Solved::Undecided => return Ok(LaneStatus::Going),
        };
        let flaws = self.inspector.flaws(&candidate, critic)?;
        if flaws.is_empty() {
            return Ok(LaneStatus::Flawless(candidate));
        }
        encoder.block(&candidate, flaws, self.budget)?;
        solver.load(encoder.cnf()).map(|()| LaneStatus::Going)
    }

    fn end(&self, lane: Lane<E>, status: LaneStatus) -> LaneEnd<E> {
        let work = lane.work();
        if !matches!(status, LaneStatus::Going) {
            self.bound.fetch_min(work, Relaxed);
        }
        LaneEnd {
            work,
            strategy: lane.critic.strategy,
            decision: match status {
                LaneStatus::Going => None,
                LaneStatus::Flawless(table) => Some(Resolution::Table(table)),
                LaneStatus::Refuted => Some(Resolution::Refuted(
                    lane.solver.into_proof(lane.encoder.fixed()),
                )),
            },
            encoder: lane.encoder,
        }
    }
}
