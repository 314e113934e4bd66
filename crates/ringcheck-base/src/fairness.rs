//! Which infinite executions count.

use serde::{Deserialize, Serialize};
use std::fmt;

/// What a daemon owes to each process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fairness {
    /// Every infinite execution is permitted.
    Unfair,
    /// A process that stays privileged must move.
    Weak,
    /// A process that is privileged infinitely often must move infinitely often.
    Strong,
}

impl Fairness {
    /// Every fairness, from the one that permits most to the one that permits least.
    pub const ALL: [Self; 3] = [Self::Unfair, Self::Weak, Self::Strong];

    /// The word for it in models, flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unfair => "unfair",
            Self::Weak => "weak",
            Self::Strong => "strong",
        }
    }
}

impl fmt::Display for Fairness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
