//! Builds the rule tables: one for each kind of process.

mod fill;
mod kinds;
mod stages;

pub(crate) use fill::EvaluatedView;
pub(crate) use kinds::{Example, Kinds};

use crate::{Diagnostic, Instance, Protocol, Tables, limits};
use ringcheck_base::{Budget, Limit};
use std::sync::Arc;

/// What no rule table can hold.
#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Untabulable {
    #[error("a process has more than {} states", limits::STATES)]
    States,
    #[error("more than {} positions have rules of their own", limits::KINDS)]
    Kinds,
    #[error("a rule table has more than 2^32 outcomes")]
    Outcomes,
}

/// Why an instance has no tables.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TabulateError {
    /// The model has an error in a view that can occur.
    #[error(transparent)]
    Model(#[from] Diagnostic),
    /// The tables are too large.
    #[error(transparent)]
    Limit(#[from] Limit),
}

pub(crate) fn tabulate(instance: &Instance, budget: &Budget) -> Result<Tables, TabulateError> {
    let mut kinds = Kinds::default();
    let ring = kinds.add(instance, budget)?;
    let kinds = kinds.tables(budget, |view, outcome| view.read_outcome(outcome))?;
    Ok(Tables::new(instance, Arc::new(Protocol { kinds }), ring))
}
