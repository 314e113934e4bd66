//! Which infinite executions count.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// What a daemon owes to each process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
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
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The word for it in models, flags and JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
