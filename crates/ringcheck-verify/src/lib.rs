//! Decides the properties of a ring algorithm over every configuration.
//!
//! [`verify`] takes an instance of a model and gives a [`Report`]. Every counterexample in it has
//! been replayed against the model's own rules, and every certificate has been checked.
//! [`verify_all_sizes`] does the same for all the rings of a model at once.

mod auto;
mod certificate;
mod chances;
mod conflicts;
mod explicit;
mod inputs;
mod ledger;
mod listed;
mod measure;
mod options;
mod passing;
mod reason;
mod reduce;
mod report;
mod sizes;
mod split;
mod transitions;
mod witness;

pub use certificate::NoCertificate;
pub use chances::Chances;
pub use measure::{Distances, Measure, WorstCase};
pub use options::{Engine, Options};
pub use reason::Undecided;
pub use report::{Coverage, Reduction, Report};
pub use ringcheck_chance::{Estimate, ExpectedSteps, Interval, MAX_HORIZON};
pub use sizes::{Failure, SizesFinding, SizesReport, screen_all_sizes, verify_all_sizes};

use ledger::Ledger;
use options::Tuning;
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{
    Counterexample, Diagnostic, Instance, InstanceError, Property, TabulateError,
};
use ringcheck_proof::sizes::SizesCertificate;
use ringcheck_proof::{Certificate, ring};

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

/// As [`Report::certificate`].
type Certified = Option<Result<Certificate, NoCertificate>>;

/// What an engine has written down of a pass.
enum Evidence {
    Reduction(ring::Reduction),
    Sizes(SizesCertificate),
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
        let Options {
            moves,
            rounds,
            faults,
            within,
            ..
        } = *self.options;
        if self.by_chance() && (moves || rounds || faults.is_some()) {
            let refusal = "with coins or the random daemon, only the expected steps from all starts \
                           are measured: there are no worst-case moves, rounds or faults";
            return Err(InstanceError::Argument(refusal.into()));
        } else if within.is_some() && faults.is_some() {
            let refusal = "the chance of having stabilized is from all starts, not after faults";
            return Err(InstanceError::Argument(refusal.into()));
        }
        // From outside the pool, each of many short parallel steps would wake a thread and wait for it.
        rayon::scope(|_| {
            let mut ledger = Ledger::new(self, watch);
            let certificate = match self.decide(&mut ledger) {
                Ok(certificate) => certificate,
                Err(Halt::Limit(limit)) => {
                    ledger.explain(|_| limit.clone());
                    self.certificate(&ledger, None)
                }
                Err(Halt::Model(fault)) => return Err(InstanceError::Invalid(fault)),
                Err(Halt::NoConfiguration) => return Err(self.instance.unmet_assumption()),
            };
            Ok(Report {
                certificate,
                ..ledger.report
            })
        })
    }

    /// Runs the engines for one ring, and leaves the rest to a proof for all sizes.
    fn decide(&self, ledger: &mut Ledger) -> Result<Certified, Halt> {
        let searched = match self.options.engine {
            Engine::AllSizes => Err(Limit::from(Undecided::Measure).into()),
            _ => match inputs::assignments(self) {
                Ok(Some(each)) => inputs::run(self, &each, ledger).map(|()| None),
                Ok(None) => auto::run(self, ledger),
                Err(limit) => Err(limit.into()),
            },
        };
        let mut evidence = searched.or_else(|halt| match halt {
            Halt::Limit(limit) => {
                ledger.explain(|_| limit.clone());
                Ok(None)
            }
            halt => Err(halt),
        })?;
        if !ledger.is_complete()
            && matches!(self.options.engine, Engine::Auto | Engine::AllSizes)
            && let Some(proof) = sizes::one::run(self, ledger)?
        {
            evidence = Some(Evidence::Sizes(proof));
        }
        Ok(self.certificate(ledger, evidence))
    }

    fn certificate(&self, ledger: &Ledger, evidence: Option<Evidence>) -> Certified {
        let (findings, eliminations) = (&ledger.report.findings, &ledger.eliminations);
        self.options.certificate.then(|| match evidence {
            Some(Evidence::Sizes(proof)) => Ok(Certificate::Sizes(proof)),
            Some(Evidence::Reduction(steps)) => {
                certificate::of(self, findings, Some(steps), eliminations)
            }
            None => certificate::of(self, findings, None, eliminations),
        })
    }

    /// The proof checker has definitions of its own, so this also guards the lowering.
    fn confirm(&self, property: Property, counterexample: &Counterexample) {
        let (daemon, fairness) = (self.options.daemon, self.options.fairness);
        if let Err(error) = ring::confirm(self.instance, property, counterexample, daemon, fairness)
        {
            panic!("a fault in ringcheck: its counterexample to {property} is wrong: {error}");
        }
    }
}
