//! The built-in question: does some uniform table stabilize a ring to k privileges?

mod argument;
mod climb;
mod enumerate;
mod impossibility;
mod known;
mod outside;
mod periodic;
mod search;
mod synthesis;
mod verified;

pub use argument::{MAX_LISTED, symmetry};
pub use climb::{Climb, Reach, climb};
pub use enumerate::two_state_tables;
pub use impossibility::{Impossibility, Possibility, Thoroughness, impossibility};
pub use known::KnownAlgorithm;
pub use outside::{OutsideProof, outside_formula};
pub use periodic::{climb_periodic, quick_periodic_states, refute_periodic};
pub use ringcheck_proof::period;
pub use search::{Answer, search};
pub use synthesis::{TableSynthesis, synthesize_table};
pub use verified::{Confirmation, VerifiedTable};
