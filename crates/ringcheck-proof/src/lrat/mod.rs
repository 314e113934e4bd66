//! Proofs that a formula is unsatisfiable, in the standard LRAT format, and their checker.
//!
//! The clauses of the formula have the numbers 1, 2, and so on. A step adds a clause under a new
//! number, with hints that name the clauses which imply it, or it deletes clauses.

mod checker;
mod reader;
mod stored;

pub use checker::check;
pub use stored::Lrat;

use crate::Rejection;
use ringcheck_base::Limit;
use ringcheck_cnf::Literal;
use std::io;

/// One step of a proof.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The number of the clause that is added, or `None` to delete the clauses in `hints`.
    pub adds: Option<i64>,
    /// The literals of the new clause.
    pub literals: Vec<Literal>,
    /// Numbers of clauses. A negative one begins the hints for a resolvent with that clause.
    pub hints: Vec<i64>,
}

/// Why a proof was not accepted.
#[derive(Debug, thiserror::Error)]
pub enum LratError {
    /// It could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is not LRAT. The text is a clause that says why.
    #[error("{0}")]
    Format(String),
    /// It is LRAT, but was not found to refute the formula.
    #[error(transparent)]
    Rejected(#[from] Rejection),
}

impl From<Limit> for LratError {
    fn from(limit: Limit) -> Self {
        Self::Rejected(limit.into())
    }
}
