//! The certificate that no uniform algorithm exists, whatever its number of states.
//!
//! It gives one round of a daemon that keeps the ring periodic. The checker replays the round
//! with the states as opaque symbols, so what it finds holds for every rule table.

use crate::outcome::ensure;
use crate::{Proved, Rejection};
use ringcheck_base::Budget;
use serde::{Deserialize, Serialize, Serializer};
use std::borrow::Cow;
use std::iter::StepBy;
use std::ops::Range;

/// The least period d >= 2 that divides `n` and for which n / d does not divide `k`. The argument
/// applies exactly if there is one. It takes up to the square root of `n` steps.
pub fn period(n: usize, k: usize) -> Option<usize> {
    // If n / d does not divide k, no multiple of it does. So the least period is a prime, and a
    // prime factor of n is at most its square root, or else what is left of n without those.
    let suits = |period| !k.is_multiple_of(n / period);
    let mut rest = n;
    for factor in 2..=n.isqrt() {
        if rest.is_multiple_of(factor) && suits(factor) {
            return Some(factor);
        }
        while rest.is_multiple_of(factor) {
            rest /= factor;
        }
    }
    (rest > 1 && suits(rest)).then_some(rest)
}

/// A weakly fair schedule under which a ring of `n` never settles at `k` privileges.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symmetry {
    /// The number of processes.
    pub n: usize,
    /// The number of privileges that is asked for.
    pub k: usize,
    /// Between turns, processes this far apart have equal states.
    pub period: usize,
    /// The turns of one round.
    pub schedule: Schedule,
}

/// Turns, in each of which some processes move one after another, if they are privileged.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<Vec<usize>>")]
pub enum Schedule {
    /// The processes of each turn.
    Listed(Vec<Vec<usize>>),
    /// Turn t is that of the processes t, t + `period`, and so on. A file lists them all the same.
    Classes {
        /// The number of processes.
        n: usize,
        /// The number of turns.
        period: usize,
    },
}

impl From<Vec<Vec<usize>>> for Schedule {
    fn from(turns: Vec<Vec<usize>>) -> Self {
        Self::Listed(turns)
    }
}

/// The processes of one turn of [`Schedule::Classes`].
struct Class(StepBy<Range<usize>>);

fn classes(n: usize, period: usize) -> impl Iterator<Item = Class> {
    (0..period).map(move |first| Class((first..n).step_by(period)))
}

impl Serialize for Class {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl Serialize for Schedule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Listed(ref turns) => turns.serialize(serializer),
            Self::Classes { n, period } => serializer.collect_seq(classes(n, period)),
        }
    }
}

impl Symmetry {
    /// Replays one round, and confirms that it can be repeated for ever outside any legitimate set.
    pub fn check(&self, budget: &Budget) -> Result<Proved, Rejection> {
        let &Self { n, k, period, .. } = self;
        ensure!(n >= 2, "a ring has at least 2 processes");
        ensure!(
            period > 0 && n.is_multiple_of(period),
            "the period {period} does not divide n = {n}"
        );
        // Processes a period apart have the same view, so they are privileged together.
        let copies = n / period;
        ensure!(
            !k.is_multiple_of(copies),
            "{copies} divides k = {k}, so a configuration of period {period} can have {k} privileges"
        );
        self.replay(budget)?;
        Ok(Proved(format!(
            "no uniform ring of {n} processes stabilizes to exactly {k} privileged, with any \
             number of states, under the central daemon, unfair or weakly fair"
        )))
    }

    fn replay(&self, budget: &Budget) -> Result<(), Rejection> {
        let &Self { n, period, .. } = self;
        let schedule = match self.schedule {
            Schedule::Listed(ref turns) => Cow::Borrowed(turns),
            Schedule::Classes { n, period } => {
                budget.admit((n as u64).saturating_mul(8))?;
                Cow::Owned(classes(n, period).map(|class| class.0.collect()).collect())
            }
        };
        // With no process listed twice, this gives each a turn, which makes the daemon weakly fair.
        let listed: usize = schedule.iter().map(Vec::len).sum();
        ensure!(
            listed == n,
            "a round must list each of the {n} processes once, and it lists {listed}"
        );
        budget.admit(8 * n as u64)?;
        // Symbols below `period` are the states before the round, which makes this any periodic
        // configuration. The round ends in one, so it can be repeated.
        let mut symbols: Vec<usize> = (0..n).map(|process| process % period).collect();
        for (number, turn) in schedule.iter().enumerate() {
            budget.check()?;
            let mut shared_view = None;
            for &process in turn {
                ensure!(process < n, "there is no process {process}");
                ensure!(
                    symbols[process] < period,
                    "process {process} is listed twice"
                );
                let view = [n - 1, 0, 1].map(|offset| symbols[(process + offset) % n]);
                ensure!(
                    *shared_view.get_or_insert(view) == view,
                    "process {process} does not see what process {} saw",
                    turn[0]
                );
                // Equal views give equal next states, whether the table moves or not.
                symbols[process] = period + number;
            }
            // The new symbol stands at the turn's processes alone, so only they can break the period.
            ensure!(
                turn.iter()
                    .all(|&process| symbols[process] == symbols[(process + period) % n]),
                "the ring does not have period {period} after turn {number}"
            );
        }
        Ok(())
    }
}
