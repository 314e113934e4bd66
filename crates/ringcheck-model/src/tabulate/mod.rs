//! Builds the rule tables: one for each kind of process.

mod fill;
mod kinds;
mod stages;

pub(crate) use fill::{EvaluatedView, fill_all};
pub(crate) use kinds::{Example, Kinds};

use crate::{Diagnostic, Instance, KindId, Process, Protocol, Tables, limits};
use fill::Plan;
use ringcheck_base::{Budget, Limit};
use std::sync::Arc;

/// The most kinds of [`small`] tables.
const FEW_KINDS: usize = 16;
/// A view of a longer program counts as several.
const USUAL_OPERATIONS: usize = 256;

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
    let ring = kinds.add(instance, limits::KINDS, budget)?;
    place(instance, kinds.plan(budget)?, ring, budget)
}

pub(crate) fn small(instance: &Instance, views: usize, budget: &Budget) -> Option<Tables> {
    let views = views / (1 + instance.behaviour.program.len() / USUAL_OPERATIONS);
    // A look at one process spares most large protocols the walk round the ring.
    (instance.states(Process(0))).filter(|&states| states <= views.min(limits::STATES))?;
    let mut kinds = Kinds::default();
    let ring = kinds.add(instance, FEW_KINDS, budget).ok()?;
    let plans = kinds.plan(budget).ok()?;
    let fits = plans.iter().map(Plan::size).sum::<u64>() <= views as u64;
    fits.then(|| place(instance, plans, ring, budget).ok())?
}

fn place(
    instance: &Instance,
    plans: Vec<Plan>,
    ring: Vec<KindId>,
    budget: &Budget,
) -> Result<Tables, TabulateError> {
    let kinds = fill_all(plans, budget, |view, outcome| view.read_outcome(outcome))?;
    Ok(Tables::new(instance, Arc::new(Protocol { kinds }), ring))
}
