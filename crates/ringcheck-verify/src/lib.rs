//! Decides the properties of a ring algorithm over every configuration.
//!
//! [`verify`] takes an instance of a model and gives a [`Report`]. Every counterexample in it has
//! been replayed against the model's own rules.

mod auto;
mod explicit;
mod inside;
mod options;
mod reduce;
mod report;
mod ring;
mod witness;

pub use options::{Engine, Options, Tuning};
pub use reduce::{NoCertificate, certify};
pub use report::{Coverage, Distances, Reduction, Report, Steps};

use ringcheck_base::{Budget, Limit};
use ringcheck_explore::MAX_ACTORS;
use ringcheck_model::{Diagnostic, Instance, TabulateError};

/// Decides every property of `instance`, in the current rayon pool.
///
/// A limit makes the properties that it cuts short `unknown`. The error is a fault in the model,
/// such as an assignment outside a domain.
pub fn verify(
    instance: &Instance,
    options: &Options,
    budget: &Budget,
) -> Result<Report, Diagnostic> {
    // From outside the pool, each of many short parallel steps would wake a thread and wait for it.
    let report = match rayon::scope(|_| run(instance, options, budget)) {
        Ok(report) => report,
        Err(TabulateError::Limit(limit)) => Report::unknown(instance, options, &limit),
        Err(TabulateError::Model(fault)) => return Err(fault),
    };
    for (property, finding) in &report.findings {
        if let Some(counterexample) = finding.counterexample()
            && let Err(error) =
                instance.confirm(*property, counterexample, options.daemon, options.fairness)
        {
            panic!(
                "a fault in ringcheck: its counterexample to {property} does not replay: {error}"
            );
        }
    }
    Ok(report)
}

fn run(instance: &Instance, options: &Options, budget: &Budget) -> Result<Report, TabulateError> {
    if instance.n() > MAX_ACTORS {
        let why = format!("the engines handle rings of at most {MAX_ACTORS} processes");
        return Err(TabulateError::Limit(Limit::Method(why.into())));
    }
    match options.engine {
        Engine::Auto => return auto::verify(instance, options, budget),
        Engine::Explicit => {
            let layout = explicit::fit(instance, options, budget).map_err(TabulateError::Limit)?;
            explicit::verify(
                instance,
                &instance.tabulate(budget)?,
                layout,
                options,
                budget,
            )
        }
        Engine::Reduce => {
            reduce::applies(instance, options).map_err(TabulateError::Limit)?;
            reduce::verify(
                instance,
                &instance.tabulate(budget)?,
                options,
                reduce::Effort::FULL,
                budget,
            )
        }
    }
    .map_err(TabulateError::Limit)
}
