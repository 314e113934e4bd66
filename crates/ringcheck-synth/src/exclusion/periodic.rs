//! The search over periodic configurations alone, which can refute but cannot find a table.

use super::search::{admit, checked};
use crate::Climb;
use crate::solver::{Solved, Solver};
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{Encoding, Formula, MAX_STATES, Problem, Setting, Size};
use ringcheck_proof::Refutation;

/// The most clauses in a formula that counts as quick.
const QUICK_CLAUSES: u64 = 300_000;

/// Each formula on the way up has at least this many times fewer clauses than the next.
const RUNG: u64 = 6;

/// The formula lists its variables in the order in which their values follow, and CaDiCaL's
/// heuristics only disturb that. Without them its time is linear in the size of the formula.
const OPTIONS: [(&str, i32); 9] = [
    ("bump", 0),
    ("compact", 0),
    ("forcephase", 1),
    ("inprocessing", 0),
    ("lucky", 0),
    ("reduce", 0),
    ("rephase", 0),
    ("restart", 0),
    ("stabilize", 0),
];

/// A refutation of `problem` over the configurations with this period, if its formula has one.
pub fn refute_periodic(
    problem: Problem,
    period: usize,
    budget: &Budget,
) -> Result<Option<Refutation>, Limit> {
    let name = format!("searching {}-state tables, period {period}", problem.states);
    budget.phase(&name, None);
    admit(problem, Encoding::Periodic(period), budget)?;
    let formula = Formula::new(problem, Encoding::Periodic(period), budget)?;
    let mut solver = Solver::new(formula.cnf(), &OPTIONS, budget)?;
    // It takes about one lemma for each rank of each configuration.
    budget.phase(&name, Some((problem.states as u64).pow(2 * period as u32)));
    match solver.solve(None)? {
        Solved::Refuted => {
            let proof = solver.into_proof(formula.cnf().count());
            checked(formula, Vec::new(), proof, budget).map(Some)
        }
        Solved::Satisfied | Solved::Undecided => Ok(None),
    }
}

fn clauses(setting: Setting, states: usize, period: usize) -> u64 {
    let size = Size::of(setting.with_states(states), Encoding::Periodic(period));
    size.map_or(u64::MAX, |size| size.clauses)
}

/// The most states, and at least one, whose periodic formula is quick to refute.
pub fn quick_periodic_states(setting: Setting, period: usize) -> usize {
    let quick = |&states: &usize| clauses(setting, states, period) <= QUICK_CLAUSES;
    (1..=MAX_STATES).take_while(quick).last().unwrap_or(1)
}

/// Refutes `states` states by way of a few smaller formulas, so that a limit leaves a result. If
/// that many cannot fit, it refutes only as many as is quick.
pub fn climb_periodic(setting: Setting, period: usize, states: usize, budget: &Budget) -> Climb {
    let mut climb = Climb::default();
    let mut rungs = vec![states];
    if let Err(limit) = admit(
        setting.with_states(states),
        Encoding::Periodic(period),
        budget,
    ) {
        climb.stopped = Some((states, limit));
        rungs[0] = quick_periodic_states(setting, period).min(states);
    }
    for states in (2..rungs[0]).rev() {
        let above = clauses(setting, rungs[rungs.len() - 1], period);
        if clauses(setting, states, period) <= above / RUNG {
            rungs.push(states);
        }
    }
    for &states in rungs.iter().rev() {
        match refute_periodic(setting.with_states(states), period, budget) {
            Ok(None) => break,
            Ok(refutation) => climb.refutation = refutation,
            Err(limit) => {
                climb.stopped = Some((states, limit));
                break;
            }
        }
    }
    climb
}
