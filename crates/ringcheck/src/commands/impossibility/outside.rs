//! Formulas and proofs that are exchanged with outside solvers and checkers.

use crate::files::OutputFile;
use crate::terminal;
use ringcheck_base::Budget;
use ringcheck_cnf::{ENCODING_VERSION, Encoding, Formula, FormulaError, Problem};
use ringcheck_jobs::{Error, Result};
use ringcheck_proof::lrat::{self, Lrat, LratError};
use ringcheck_proof::{Refutation, Rejection};
use ringcheck_report::format::counted;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// An outside solver's proof that has been checked.
pub struct Outside {
    pub problem: Problem,
    pub encoding: Encoding,
    pub lemmas: u64,
    /// The proof itself, if it was kept for a certificate.
    pub refutation: Option<Refutation>,
}

pub fn formula((problem, encoding): (Problem, Encoding), budget: &Budget) -> Result<Formula> {
    budget.phase("building the formula", None);
    Formula::new(problem, encoding, budget).map_err(|error| match error {
        FormulaError::Invalid(why) => Error::input(why),
        FormulaError::Limit(limit) => Error::Limit(limit),
    })
}

/// Writes the formula, and gives a sentence on it.
pub fn write_formula(formula: &Formula, file: &OutputFile) -> Result<String> {
    let cnf = formula.cnf();
    file.write_with(|out| cnf.write_dimacs(out))?;
    Ok(format!(
        "The formula for {} is in {}: {} and {}.",
        counted(formula.problem().states, "state"),
        file.path().display(),
        counted(cnf.variables(), "variable"),
        counted(cnf.count(), "clause"),
    ))
}

/// Writes a refutation as a formula and its proof, and gives a sentence on each.
pub fn write_refutation(
    refutation: Option<&Refutation>,
    dimacs: &OutputFile,
    lrat: &OutputFile,
    budget: &Budget,
) -> Result<Vec<String>> {
    let Some(refutation) = refutation else {
        terminal::warn("nothing was refuted, so no formula and no proof were written");
        return Ok(Vec::new());
    };
    // The search may have used up the time, and what it finished should still be written.
    let formula = refutation.formula(&Budget::new(budget.free_memory(), None));
    let formula = formula.map_err(|rejection| match rejection {
        Rejection::Limit(limit) => limit,
        Rejection::Invalid(why) => panic!("a refutation that was checked is invalid: {why}"),
    })?;
    let note = write_formula(&formula, dimacs)?;
    lrat.write_with(|out| refutation.proof.write_text(out))?;
    Ok(vec![
        note,
        format!("Its proof is in {}.", lrat.path().display()),
    ])
}

/// Checks the proof in `file`, as it streams by unless it is to be kept. The inner error is the
/// reason why it is invalid.
pub fn check(
    formula: &Formula,
    file: File,
    path: &Path,
    keep: bool,
    budget: &Budget,
) -> Result<std::result::Result<Outside, String>> {
    budget.phase(&format!("checking {}, lemmas", path.display()), None);
    let (problem, encoding) = (formula.problem(), formula.encoding());
    let mut input = BufReader::with_capacity(1 << 16, file);
    let checked = if keep {
        Lrat::read(&mut input, budget).and_then(|proof| {
            let lemmas = lrat::check(formula.cnf(), &mut proof.binary(), budget)?;
            Ok((lemmas, Some(proof)))
        })
    } else {
        lrat::check(formula.cnf(), &mut input, budget).map(|lemmas| (lemmas, None))
    };
    match checked {
        Ok((lemmas, proof)) => Ok(Ok(Outside {
            problem,
            encoding,
            lemmas,
            refutation: proof.map(|proof| Refutation {
                problem,
                encoding,
                encoding_version: ENCODING_VERSION,
                loops: Vec::new(),
                proof,
            }),
        })),
        Err(LratError::Rejected(Rejection::Invalid(why))) => Ok(Err(why)),
        Err(LratError::Rejected(Rejection::Limit(limit))) => Err(limit.into()),
        Err(error) => Err(Error::input(format!(
            "cannot read {}: {error}",
            path.display()
        ))),
    }
}
