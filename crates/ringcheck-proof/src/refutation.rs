//! The certificate that no table with up to a given number of states works.
//!
//! A proof covers a formula, not the way in which it was made. So the certificate records only the
//! question, and the checker builds the formula itself and replays every loop that is blocked.

use crate::lrat::Lrat;
use crate::outcome::ensure;
use crate::{Proved, Rejection};
use ringcheck_base::Budget;
use ringcheck_cnf::{BadLoop, ENCODING_VERSION, Encoding, Formula, FormulaError, Problem};
use serde::{Deserialize, Serialize};

/// A proof that the formula of a problem is unsatisfiable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refutation {
    /// The tables that are refuted.
    pub problem: Problem,
    /// How the problem is put as a formula.
    pub encoding: Encoding,
    /// The [`ENCODING_VERSION`] of the release that made the proof.
    pub encoding_version: u32,
    /// The loops whose clauses end the formula.
    pub loops: Vec<BadLoop>,
    /// The proof.
    pub proof: Lrat,
}

impl Refutation {
    /// Builds the formula that the proof is about.
    pub fn formula(&self, budget: &Budget) -> Result<Formula, Rejection> {
        ensure!(
            self.encoding_version == ENCODING_VERSION,
            "this release does not know version {} of the encoding",
            self.encoding_version
        );
        let mut formula = Formula::new(self.problem, self.encoding, budget)?;
        for (index, bad) in self.loops.iter().enumerate() {
            let wrong = |why| Rejection::Invalid(format!("loop {index} is wrong: {why}"));
            formula.block(bad).map_err(wrong)?;
        }
        Ok(formula)
    }

    /// Builds the formula and checks the proof against it.
    pub fn check(&self, budget: &Budget) -> Result<Proved, Rejection> {
        budget.phase("checking the proof", Some(self.proof.lemmas()));
        let formula = self.formula(budget)?;
        self.proof.refutes(formula.cnf(), budget)?;
        let Problem { setting, states } = self.problem;
        let scope = match self.encoding {
            Encoding::Periodic(period) => format!("the configurations of period {period}"),
            Encoding::Loops | Encoding::Ranks => "all configurations".into(),
        };
        Ok(Proved(format!(
            "no uniform {states}-state table works, nor any with fewer states ({setting}); \
             the formula is over {scope}"
        )))
    }
}

impl From<FormulaError> for Rejection {
    fn from(error: FormulaError) -> Self {
        match error {
            FormulaError::Invalid(why) => Self::Invalid(why.to_string()),
            FormulaError::Limit(limit) => Self::Limit(limit),
        }
    }
}
