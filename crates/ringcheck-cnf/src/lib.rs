//! "Some rule table works", as a propositional formula. This crate has no solver.
//!
//! An [`OpenFormula`] is for the holes of any model. The rest is for uniform k-exclusion.
//!
//! Every [`Encoding`] keeps one promise: if a table works, the formula is satisfiable. So a
//! refutation of the formula shows that no table works. Each module says why its clauses keep the
//! promise, by giving the assignment that a working table leads to.
//!
//! The encodings speak of *turns*. In its turn a process moves if it is privileged, and otherwise
//! keeps its state. An execution is weakly fair exactly when it can be read as a sequence of turns
//! that gives each process infinitely many. A stutter and an idle turn then have the same effect,
//! so one clause covers both.
//!
//! Stored refutations refer to variables and clauses by number. The formulas of
//! [`ENCODING_VERSION`] must therefore never change, not even in their order.

mod cnf;
mod formula;
mod legitimate;
mod loops;
mod names;
mod numbering;
mod open;
mod periodic;
mod problem;
mod ranks;
mod size;
mod table;

pub use cnf::{Cnf, Literal};
pub use formula::{ENCODING_VERSION, Encoding, Formula, FormulaError};
pub use loops::BadLoop;
pub use numbering::{MAX_PROCESSES, Numbering, ViewNumber};
pub use open::{Fact, OpenFormula, Scope};
pub use problem::{BadProblem, MAX_STATES, Problem, Setting};
pub use size::{Size, TooLarge};
pub use table::RuleTable;
