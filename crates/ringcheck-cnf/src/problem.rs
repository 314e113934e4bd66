//! What a rule table is asked to do.

use num_bigint::BigUint;
use ringcheck_base::Fairness;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The most states that a table may have.
pub const MAX_STATES: usize = 64;

/// Why a question about tables makes no sense, or is not covered by any method here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum BadProblem {
    #[error("a ring has at least 2 processes")]
    Processes,
    #[error("k must be between 1 and n = {n}, and it is {k}")]
    Privileges { n: usize, k: usize },
    #[error(
        "neither the search over tables nor the symmetry argument is sound for the strongly fair \
         daemon; use weak or unfair"
    )]
    StrongFairness,
    #[error("a table has between 1 and {MAX_STATES} states")]
    States,
    #[error("a period is at least 2 and divides n = {n}, unlike {period}")]
    Period { n: usize, period: usize },
    #[error("a formula over all configurations needs a size: give --states")]
    NoStates,
}

/// A ring under the central daemon that must stabilize to `k` privileges, fairly shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    /// The number of processes.
    pub n: usize,
    /// The number of privileged processes in a legitimate configuration.
    pub k: usize,
    /// What the daemon owes to each process.
    pub fairness: Fairness,
    /// Whether a move may leave the state as it is.
    pub stutter: bool,
}

impl Setting {
    /// Refuses, with the reason, a setting that makes no sense or that no method here covers.
    pub fn validate(&self) -> Result<(), BadProblem> {
        let &Self { n, k, .. } = self;
        if n < 2 {
            Err(BadProblem::Processes)
        } else if !(1..=n).contains(&k) {
            Err(BadProblem::Privileges { n, k })
        } else if self.fairness == Fairness::Strong {
            Err(BadProblem::StrongFairness)
        } else {
            Ok(())
        }
    }

    /// The question whether a table with this many states works.
    pub fn with_states(self, states: usize) -> Problem {
        Problem {
            setting: self,
            states,
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, k, fairness, .. } = self;
        let stutters = if self.stutter { "allowed" } else { "forbidden" };
        write!(
            f,
            "n = {n}, k = {k}, central {fairness} daemon, stutters {stutters}"
        )
    }
}

/// Whether some table with `states` states works in a setting. If none does, none with fewer
/// states does either: see [`crate::RuleTable::widened`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// What the table must do.
    #[serde(flatten)]
    pub setting: Setting,
    /// The number of states of each process.
    pub states: usize,
}

impl Problem {
    /// Refuses, with the reason, a wrong setting or number of states.
    pub fn validate(&self) -> Result<(), BadProblem> {
        self.setting.validate()?;
        if !(1..=MAX_STATES).contains(&self.states) {
            return Err(BadProblem::States);
        }
        Ok(())
    }

    /// The number of tables with at most `states` states.
    pub fn tables(&self) -> BigUint {
        let choices = |states| states + u32::from(self.setting.stutter);
        (1..=self.states as u32)
            .map(|states| BigUint::from(choices(states)).pow(states.pow(3)))
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_counted_over_all_smaller_sizes() {
        for (stutter, tables) in [(true, 2 + 6561 + (1_u64 << 54)), (false, 7_625_597_485_244)] {
            let setting = Setting {
                n: 4,
                k: 2,
                fairness: Fairness::Weak,
                stutter,
            };
            assert_eq!(setting.with_states(3).tables(), tables.into());
        }
    }
}
