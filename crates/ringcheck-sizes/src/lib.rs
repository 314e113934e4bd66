//! Decides an [`Obligation`](ringcheck_model::Obligation) on all the rings of a
//! [`Family`](ringcheck_model::Family) at once.
//!
//! A configuration is a word with a letter for each process, and so is a step. Whether some of them
//! exist is a question about a finite automaton, and always has an answer. Whether steps can form a
//! loop is undecidable: the [`Prover`] looks for ranking functions, and may give up.

mod closed;
mod cone;
mod daemon;
mod dfa;
mod effort;
mod graph;
mod loops;
mod prover;
mod refine;
mod rules;
mod set;
mod steps;
mod views;

pub use effort::Effort;
pub use prover::{Answer, Prover, Witness};

/// Why the prover gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unproved {
    /// Its [`Effort`] is spent.
    #[error("no proof for all sizes was found within the effort that is allowed")]
    Effort,
    /// An automaton has too many edges.
    #[error("the automata of a proof for all sizes grow too large")]
    TooLarge,
    /// The weights are too large.
    #[error("the weights of a proof for all sizes grow too large")]
    Numbers,
    /// No refinement drops any more steps.
    #[error("no ranking function was found that rules out loops on all sizes")]
    Stalled,
    /// The inferred L is not known well enough.
    #[error("no automaton was found for the inferred legitimate set")]
    Inferred,
}
