//! How long a ring can take to reach its legitimate set.

use ringcheck_base::Limit;
use ringcheck_model::Trace;
use strum::{Display, IntoStaticStr};

/// What is counted along an execution, until it first reaches the legitimate set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Measure {
    /// The steps.
    Steps,
    /// The movers, summed over the steps.
    Moves,
    /// The rounds that are begun. A round ends as soon as every process that was privileged at its
    /// start has moved or has been unprivileged.
    Rounds,
}

/// The most that a measure can come to, over the starts and the daemon's choices, whatever the
/// fairness.
#[derive(Clone, Debug, PartialEq)]
pub enum WorstCase {
    /// It has a greatest value.
    Bounded {
        /// That value.
        worst_case: usize,
        /// The details, if they were asked for.
        distances: Option<Distances>,
    },
    /// A start can reach a deadlock outside the legitimate set, or a loop there that adds to it.
    Unbounded,
    /// A limit was met.
    Unknown(Limit),
}

/// How far the starts are from the legitimate set, in the worst case.
#[derive(Clone, Debug, PartialEq)]
pub struct Distances {
    /// The number of starts with each worst case, from 0 up to the greatest.
    pub histogram: Vec<u64>,
    /// An execution that attains the greatest, unless that is 0 or a limit left no room to find one.
    pub execution: Option<Trace>,
}
