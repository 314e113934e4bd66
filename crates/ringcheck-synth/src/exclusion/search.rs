//! Uniform k-exclusion as a built-in specification.
//!
//! The search is that of any other specification. Only the formula is its own: it speaks of every
//! configuration from the start, which rules out deadlocks and finds a closed set with k privileges,
//! and so all that it has to learn is loops.

use crate::GRACE;
use crate::inspect::{Encoded, Flaw, Inspector};
use crate::race::{Encoder, Finish, Resolution, race};
use crate::recorder::TrimmedProof;
use crate::solver::Solver;
use crate::specification::Specification;
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{
    BadLoop, Cnf, ENCODING_VERSION, Encoding, Formula, Literal, Problem, RuleTable, Size,
    ViewNumber,
};
use ringcheck_model::{ChoiceId, Daemon, Filling, Local, Model, Purpose, Row, Sketch, SketchError};
use ringcheck_proof::{Refutation, Rejection};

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
    admit(problem, Encoding::Loops, budget)?;
    budget.phase(
        &format!("searching {}-state tables, lemmas", problem.states),
        None,
    );
    let inspector = inspector(problem, budget)?;
    let encode = || {
        Ok(EagerFormula {
            sketch: inspector.sketch(),
            formula: Formula::new(problem, Encoding::Loops, budget)?,
            loops: Vec::new(),
        })
    };
    Ok(match race(&inspector, &encode, effort, budget)? {
        Finish::Undecided(_) => None,
        Finish::Decided(Resolution::Table(filling), _) => Some(Answer::Table(table_of(
            inspector.sketch(),
            problem.states,
            &filling,
        ))),
        Finish::Decided(Resolution::Refuted(proof), EagerFormula { formula, loops, .. }) => Some(
            Answer::Refuted(checked(formula, loops, proof, &budget.with_grace(GRACE))?),
        ),
    })
}

/// Fails unless a formula and CaDiCaL's copy of it would fit.
pub fn admit(problem: Problem, encoding: Encoding, budget: &Budget) -> Result<(), Limit> {
    let size = Size::of(problem, encoding)?;
    budget.admit(Solver::bytes(size.clauses, size.variables) + size.bytes())
}

/// The certificate of a refuted formula, once the checker has built the formula anew and passed it.
pub fn checked(
    formula: Formula,
    loops: Vec<BadLoop>,
    proof: TrimmedProof,
    budget: &Budget,
) -> Result<Refutation, Limit> {
    let loops = loops
        .into_iter()
        .zip(proof.used)
        .filter_map(|(bad, used)| used.then_some(bad));
    let refutation = Refutation {
        problem: formula.problem(),
        encoding: formula.encoding(),
        encoding_version: ENCODING_VERSION,
        loops: loops.collect(),
        proof: proof.lrat,
    };
    drop(formula);
    match refutation.check(budget) {
        Ok(_) => Ok(refutation),
        Err(Rejection::Limit(limit)) => Err(limit),
        Err(Rejection::Invalid(why)) => panic!("the solver's proof is invalid: {why}"),
    }
}

/// Finds the flaws of the tables of `problem`.
pub fn inspector(
    Problem { setting, states }: Problem,
    budget: &Budget,
) -> Result<Inspector, Limit> {
    let text = format!(
        "model exclusion  var x: 0..{}  synthesize  privileges {}",
        states - 1,
        setting.k
    );
    let model = Model::parse("exclusion", &text).expect("it is a model");
    let sketch = match model.sketch(&[setting.n], &[], Purpose::Completion, budget) {
        Err(SketchError::Limit(limit)) => return Err(limit),
        sketch => sketch.expect("it suits every ring"),
    };
    let specification = Specification {
        sketch,
        set: Vec::new(),
        daemon: Daemon::Central,
        fairness: setting.fairness,
        expected: setting.n.to_string(),
    };
    Inspector::new(specification, Encoded::LegitimateSet, budget)
}

fn view_of(states: usize, row: &Row) -> ViewNumber {
    ViewNumber::of(states, [0, 1, 2].map(|side| Local(row.values[side] as u16)))
}

/// After the idle choice, each row has one for each state.
pub fn filling_of(sketch: &Sketch, table: &RuleTable) -> Filling {
    let choice = |row| {
        table
            .entry(view_of(table.states(), row))
            .map_or(0, |next| u32::from(next.0) + 1)
    };
    Filling(sketch.rows().iter().map(choice).map(ChoiceId).collect())
}

fn table_of(sketch: &Sketch, states: usize, filling: &Filling) -> RuleTable {
    RuleTable::from_fn(states, |view| {
        let row = sketch
            .rows()
            .binary_search_by_key(&view, |row| view_of(states, row));
        filling.0[row.ok()?].index().checked_sub(1).map(Local::new)
    })
}

struct EagerFormula<'a> {
    sketch: &'a Sketch,
    formula: Formula,
    loops: Vec<BadLoop>,
}

impl Encoder for EagerFormula<'_> {
    fn cnf(&self) -> &Cnf {
        self.formula.cnf()
    }

    fn fixed(&self) -> usize {
        self.cnf().count() - self.loops.len()
    }

    fn preferred(&self) -> Vec<Literal> {
        Vec::new()
    }

    fn candidate(&self, holds: &mut dyn FnMut(Literal) -> bool) -> Filling {
        filling_of(self.sketch, &self.formula.table(holds))
    }

    fn block(&mut self, _: &Filling, flaws: Vec<Flaw>, _: &Budget) -> Result<(), Limit> {
        for flaw in flaws {
            let bad = BadLoop {
                start: flaw.start,
                turns: flaw.steps.concat(),
                starved: flaw.starved,
            };
            (self.formula.block(&bad)).expect("only permitted loops are left to be found");
            self.loops.push(bad);
        }
        Ok(())
    }
}
