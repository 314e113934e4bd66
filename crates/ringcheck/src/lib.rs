//! An exhaustive model checker and synthesizer for self-stabilizing ring algorithms.

pub use ringcheck_base as base;
pub use ringcheck_export as export;
pub use ringcheck_model as model;
pub use ringcheck_quorum as quorum;
