//! Finds the missing rules of a self-stabilizing ring, or proves that there are none.
//!
//! Every algorithm that this crate returns has passed the verifier, and every refutation has passed
//! the checker of `ringcheck-proof`. [`synthesize`] takes a model with holes, or one to repair:
//!
//! ```
//! use ringcheck_base::Budget;
//! use ringcheck_model::Model;
//! use ringcheck_synth::{Existence, Request, RingSizes, synthesize};
//!
//! let source = "model colouring  var x: 0..2  synthesize  silent  legitimate all(x != left.x)";
//! let model = Model::parse("colouring.ring", source)?;
//! let request = Request::new(&model, RingSizes::Listed(vec![2, 3, 4, 5]));
//! assert_eq!(synthesize(&model, &request, &Budget::default())?.verdict(), Existence::Found);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Uniform k-exclusion is built in, with [`synthesize_table`] and [`impossibility`] and their parts:
//!
//! ```
//! use ringcheck_base::{Budget, Fairness};
//! use ringcheck_cnf::Setting;
//! use ringcheck_synth::{Reach, climb};
//!
//! let setting = Setting { n: 4, k: 2, fairness: Fairness::Weak, stutter: true };
//! let found = climb(setting, Reach::Fewest, &Budget::default());
//! assert_eq!(found.refuted_states(), 2);
//! assert_eq!(found.table.unwrap().states(), 3);
//! ```

mod campaign;
mod exclusion;
mod existence;
mod inspect;
mod lessons;
mod race;
mod recorder;
mod rules;
mod solver;
mod specification;
mod synthesis;
#[cfg(test)]
mod tests;

pub use campaign::{SynthesisError, synthesize};
pub use exclusion::*;
pub use existence::Existence;
pub use rules::Change;
pub use synthesis::{Algorithm, MoveTable, Request, RingSizes, Synthesis};

use std::time::Duration;

/// The time for checking an answer that came just before the timeout, so that it is not lost.
pub const GRACE: Duration = Duration::from_secs(10);
