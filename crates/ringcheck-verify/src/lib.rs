//! Decides the properties of a ring algorithm over every configuration.
//!
//! [`verify`] takes an instance of a model and gives a [`Report`]. Every counterexample in it has
//! been replayed against the model's own rules, and every certificate has been checked.

mod auto;
mod certificate;
mod explicit;
mod ledger;
mod listed;
mod options;
mod reason;
mod reduce;
mod report;
mod transitions;
mod witness;

pub use certificate::NoCertificate;
pub use options::{Engine, Options};
pub use reason::Undecided;
pub use report::{Coverage, Distances, Reduction, Report, Steps};

use ledger::Ledger;
use options::Tuning;
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{Diagnostic, Instance, InstanceError, TabulateError};

/// Decides every property of `instance`, in the current rayon pool.
///
/// A limit makes the properties that it cuts short `unknown`. The error is a fault in the model,
/// such as an assignment outside a domain, or a ring in which no configuration meets the `assume`
/// lines.
pub fn verify(
    instance: &Instance,
    options: &Options,
    budget: &Budget,
) -> Result<Report, InstanceError> {
    verify_watched(instance, options, budget, &|_| {})
}

/// As [`verify`], but shows `watch` the report at the start and whenever more of it is known.
pub fn verify_watched(
    instance: &Instance,
    options: &Options,
    budget: &Budget,
    watch: &(dyn Fn(&Report) + Sync),
) -> Result<Report, InstanceError> {
    let job = Job {
        instance,
        options,
        budget,
        tuning: Tuning::DEFAULT,
    };
    job.run(watch)
}

/// For tests: as [`verify`], but with thresholds that take a tiny ring down the paths of a large
/// one. Each `variant` has other thresholds, and none changes a verdict.
#[doc(hidden)]
pub fn verify_as_if_large(
    instance: &Instance,
    options: &Options,
    budget: &Budget,
    variant: usize,
) -> Result<Report, InstanceError> {
    let job = Job {
        instance,
        options,
        budget,
        tuning: Tuning::variant(variant),
    };
    job.run(&|_| {})
}

/// One ring, and the terms on which it is verified.
#[derive(Clone, Copy)]
struct Job<'a> {
    instance: &'a Instance,
    options: &'a Options,
    budget: &'a Budget,
    tuning: Tuning,
}

/// Why an engine could not start.
#[derive(Debug, thiserror::Error)]
enum Halt {
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Model(Diagnostic),
    #[error("no configuration meets the assumption")]
    NoConfiguration,
}

impl From<TabulateError> for Halt {
    fn from(error: TabulateError) -> Self {
        match error {
            TabulateError::Model(fault) => Self::Model(fault),
            TabulateError::Limit(limit) => Self::Limit(limit),
        }
    }
}

impl Job<'_> {
    fn run(&self, watch: &(dyn Fn(&Report) + Sync)) -> Result<Report, InstanceError> {
        // From outside the pool, each of many short parallel steps would wake a thread and wait for it.
        rayon::scope(|_| {
            let mut ledger = Ledger::new(self, watch);
            let evidence = match auto::run(self, &mut ledger) {
                Ok(evidence) => evidence,
                Err(Halt::Limit(limit)) => {
                    ledger.explain(|_| limit.clone());
                    None
                }
                Err(Halt::Model(fault)) => return Err(InstanceError::Invalid(fault)),
                Err(Halt::NoConfiguration) => return Err(self.instance.unmet_assumption()),
            };
            let mut report = ledger.report;
            if self.options.certificate {
                report.certificate = Some(certificate::of(self, &report, evidence));
            }
            Ok(report)
        })
    }
}
