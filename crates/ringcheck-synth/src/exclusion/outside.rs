//! Formulas for outside solvers, and the proofs that come back.

use crate::{period, quick_periodic_states};
use ringcheck_base::Budget;
use ringcheck_cnf::{
    BadProblem, ENCODING_VERSION, Encoding, Formula, FormulaError, Problem, Setting,
};
use ringcheck_proof::Refutation;
use ringcheck_proof::lrat::{self, Lrat, LratError};
use std::io::BufRead;

/// The formula for an outside solver. It needs no loops, so the arguments determine it. It is the
/// periodic one where the symmetry argument applies, unless `all_configurations` are asked for.
pub fn outside_formula(
    setting: Setting,
    states: Option<usize>,
    all_configurations: bool,
    budget: &Budget,
) -> Result<Formula, FormulaError> {
    setting.validate()?;
    let period = period(setting.n, setting.k).filter(|_| !all_configurations);
    let quick = period.map(|period| quick_periodic_states(setting, period));
    let states = states.or(quick).ok_or(BadProblem::NoStates)?;
    let encoding = period.map_or(Encoding::Ranks, Encoding::Periodic);
    budget.phase("building the formula", None);
    Formula::new(setting.with_states(states), encoding, budget)
}

/// An outside solver's proof that has been checked.
#[derive(Debug)]
pub struct OutsideProof {
    problem: Problem,
    pub(super) encoding: Encoding,
    lemmas: u64,
    /// The proof itself, if it was kept.
    proof: Option<Lrat>,
}

impl OutsideProof {
    /// Checks a proof of `formula`, as it streams by unless it is to be kept for a certificate.
    pub fn check(
        formula: &Formula,
        input: &mut dyn BufRead,
        keep: bool,
        budget: &Budget,
    ) -> Result<Self, LratError> {
        budget.phase("checking the proof, lemmas", None);
        let proof = keep.then(|| Lrat::read(input, budget)).transpose()?;
        let lemmas = match &proof {
            Some(proof) => lrat::check(formula.cnf(), &mut proof.binary(), budget)?,
            None => lrat::check(formula.cnf(), input, budget)?,
        };
        Ok(Self {
            problem: formula.problem(),
            encoding: formula.encoding(),
            lemmas,
            proof,
        })
    }

    /// What it refutes.
    pub fn problem(&self) -> Problem {
        self.problem
    }

    /// The number of clauses that it adds.
    pub fn lemmas(&self) -> u64 {
        self.lemmas
    }

    pub(super) fn into_refutation(self) -> Option<Refutation> {
        Some(Refutation {
            problem: self.problem,
            encoding: self.encoding,
            encoding_version: ENCODING_VERSION,
            loops: Vec::new(),
            proof: self.proof?,
        })
    }
}
