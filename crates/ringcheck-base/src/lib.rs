//! What all parts of ringcheck share: verdicts, fairness, limits and progress.

mod budget;
mod fairness;
mod verdict;

pub use budget::{Budget, Limit, Progress, Reservation};
pub use fairness::Fairness;
pub use verdict::{Finding, Verdict};
