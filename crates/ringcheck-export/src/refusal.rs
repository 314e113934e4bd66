//! What a target cannot express.

use crate::prism::LOCAL_PROCESSES;
use crate::survey::{DEPTH, MAGNITUDE, NAME, PROCESSES, SIZE};

/// Why a model that has no error is not exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The ring is too large.
    #[error("an export has at most {PROCESSES} processes")]
    Processes,
    /// A value is too large.
    #[error("the targets compute with 32 bits, and a value of this model may pass {MAGNITUDE}")]
    Magnitude,
    /// A name is too long.
    #[error("a name in an export has at most {NAME} characters")]
    Name,
    /// An expression is too deep.
    #[error("an expression in an export is at most {DEPTH} operations deep")]
    Depth,
    /// The text would be too long.
    #[error("written out for every process, the model has more than {SIZE} operations")]
    Size,
    /// Promela has no fixpoints.
    #[error(
        "Promela cannot express an inferred legitimate set; \
         add a `legitimate` line, or export to smv or tla"
    )]
    InferredInPromela,
    /// No property of SMV is in both logics.
    #[error(
        "in SMV an inferred legitimate set needs CTL, and strong fairness needs LTL; \
         add a `legitimate` line, or export to tla"
    )]
    InferredInLtl,
    /// Only one target has probabilities.
    #[error("this language has no coins and no random daemon; export to prism")]
    Chance,
    /// The locally central daemon needs an action for each set of movers.
    #[error("in PRISM the locally central daemon has at most {LOCAL_PROCESSES} processes")]
    LocalInPrism,
}
