//! Looks for a configuration that meets the `assume` lines. Without one, a target would pass every
//! property for nothing.

use crate::ExportError;
use itertools::Itertools;
use ringcheck_base::Budget;
use ringcheck_model::{Instance, Local, Process, TabulateError};

/// The views to evaluate before giving up.
const PATIENCE: usize = 2_000_000;

/// Whether some configuration is known to exist. It is an error if none does. The instance has been
/// tabulated, so its states fit a [`Local`].
pub(crate) fn is_met(instance: &Instance, budget: &Budget) -> Result<bool, ExportError> {
    let Some(assumption) = &instance.conditions().assumption else {
        return Ok(true);
    };
    let n = instance.n();
    let states = |process| {
        let locals = Local::all(instance.states(process).unwrap_or(0));
        locals.map(move |local| instance.values(process, local))
    };
    let mut configurations = Process::all(n).map(states).multi_cartesian_product();
    for (tried, configuration) in configurations.by_ref().take(PATIENCE / n).enumerate() {
        let labels = instance
            .labels(&configuration)
            .map_err(TabulateError::Model)?;
        if assumption.holds_in(n, |process| &labels[process]) {
            return Ok(true);
        } else if tried % 1024 == 0 {
            budget.check().map_err(TabulateError::Limit)?;
        }
    }
    match configurations.next() {
        Some(_) => Ok(false),
        None => Err(instance.unmet_assumption().into()),
    }
}
