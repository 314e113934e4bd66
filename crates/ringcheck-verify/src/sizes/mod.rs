//! Decides the properties of a model on all rings from some size on.
//!
//! Two searches take turns, each with more effort than before. One verifies the small rings in
//! ascending order, and is the only one that finds loops. The other looks for a proof.

mod attempt;
pub(crate) mod one;
mod report;
mod small;

pub use report::{Failure, SizesFinding, SizesReport};

use crate::options::Tuning;
use crate::{Job, NoCertificate, Options, Undecided, certificate};
use attempt::{Attempt, QUICK, Standing, THOROUGH};
use ringcheck_base::{Budget, Finding, Limit, Verdict};
use ringcheck_model::{Counterexample, FamilyError, Instance, InstanceError, Model, Property};
use ringcheck_proof::Certificate;
use ringcheck_proof::sizes::SizesCertificate;
use small::Allowance;
use std::collections::{BTreeMap, BTreeSet};

/// How many sizes are looked through for one that the model allows, and for those that it does not.
const HORIZON: usize = 1024;

/// Decides every property of `model` on all the rings of `from` processes or more that it allows,
/// with the consts in `set` overridden. Of `options` it reads the daemon, the fairness and whether to
/// give a certificate. `watch` is shown the report whenever more of it is known.
///
/// It ends by itself, after an effort that is counted in steps. The error is a fault in the model
/// at some size, or that it allows none.
pub fn verify_all_sizes(
    model: &Model,
    set: &[(String, i64)],
    from: usize,
    options: &Options,
    budget: &Budget,
    watch: &(dyn Fn(&SizesReport) + Sync),
) -> Result<SizesReport, InstanceError> {
    decide(model, set, from, options, None, budget, watch)
}

/// As [`verify_all_sizes`], for one of many candidates. A property gets at most so many `steps`, and
/// it ends at the first that it cannot prove. The others may then be unknown for that reason alone.
pub fn screen_all_sizes(
    model: &Model,
    from: usize,
    options: &Options,
    steps: u64,
    budget: &Budget,
) -> Result<SizesReport, InstanceError> {
    decide(model, &[], from, options, Some(steps), budget, &|_| {})
}

fn decide(
    model: &Model,
    set: &[(String, i64)],
    from: usize,
    options: &Options,
    screening: Option<u64>,
    budget: &Budget,
    watch: &(dyn Fn(&SizesReport) + Sync),
) -> Result<SizesReport, InstanceError> {
    let allowed = |instance: &Result<_, _>| !matches!(instance, Err(InstanceError::Require(_)));
    let mut instances = (from..from.saturating_add(HORIZON)).map(|n| model.instantiate(n, set));
    let first = instances
        .find(allowed)
        .unwrap_or_else(|| model.instantiate(from, set))?;
    let mut progress = AllSizesRun {
        options: Options {
            daemon: options.daemon,
            fairness: options.fairness,
            ..Options::for_model(model)
        },
        budget,
        watch,
        screening,
        entries: BTreeMap::new(),
        skipped: (from..first.n()).collect(),
        next: first.n(),
        proof: None,
        first,
    };
    progress.add(progress.first.spec().properties());
    progress.publish();
    match rayon::scope(|_| progress.run()) {
        Ok(()) => {}
        Err(FamilyError::Limit(limit)) => progress.explain(&limit),
        Err(FamilyError::Instance(error)) => return Err(error),
    }
    let mut report = progress.report();
    report.certificate = options.certificate.then(|| progress.certificate(&report));
    Ok(report)
}

/// What is known of one property.
struct PropertyState {
    /// It holds on all the rings below this size. That is `usize::MAX` once it is proved.
    holds_below: usize,
    failure: Option<(Instance, Counterexample)>,
    why_open: Limit,
}

impl PropertyState {
    fn is_proved(&self) -> bool {
        self.holds_below == usize::MAX
    }

    /// Whether the verdict on a ring of `n` would tell more.
    fn needs(&self, n: usize) -> bool {
        self.holds_below <= n && self.failure.as_ref().is_none_or(|(ring, _)| n < ring.n())
    }
}

struct AllSizesRun<'a> {
    first: Instance,
    options: Options,
    budget: &'a Budget,
    watch: &'a (dyn Fn(&SizesReport) + Sync),
    /// The steps for each property, if all that matters is whether every one is proved.
    screening: Option<u64>,
    entries: BTreeMap<Property, PropertyState>,
    skipped: BTreeSet<usize>,
    /// The least size that has not been verified on its own.
    next: usize,
    /// The proof of all the properties.
    proof: Option<SizesCertificate>,
}

impl AllSizesRun<'_> {
    fn run(&mut self) -> Result<(), FamilyError> {
        let starts = attempt::starts(self.first.n());
        let thorough = THOROUGH / starts.len() as u64;
        let (rounds, (bits, reduce)) = match self.screening {
            Some(steps) => (vec![(18, false, steps)], (22, false)),
            None => (vec![(16, false, QUICK), (23, true, thorough)], (28, true)),
        };
        for (bits, reduce, steps) in rounds {
            self.verify_small(Allowance { bits, reduce })?;
            for &from in &starts {
                self.prove(from, steps)?;
            }
        }
        self.verify_small(Allowance { bits, reduce })?;
        self.refute_by_single_moves(Allowance { bits, reduce })
    }

    fn is_screened_out(&self) -> bool {
        self.screening.is_some() && self.entries.values().any(|entry| entry.failure.is_some())
    }

    /// A property may be asked at some sizes only, as `fairness` is not where k is 0.
    fn add(&mut self, properties: impl IntoIterator<Item = Property>) {
        for property in properties {
            self.entries.entry(property).or_insert(PropertyState {
                holds_below: self.next,
                failure: None,
                why_open: Undecided::NotReached.into(),
            });
        }
    }

    fn instantiate(&self, n: usize) -> Result<Instance, InstanceError> {
        self.first.model().instantiate(n, self.first.overrides())
    }

    fn job<'j>(&'j self, instance: &'j Instance) -> Job<'j> {
        Job {
            instance,
            options: &self.options,
            budget: self.budget,
            tuning: Tuning::DEFAULT,
        }
    }

    /// Tries for a proof that starts at `from`, unless every property has its verdict.
    fn prove(&mut self, from: usize, steps: u64) -> Result<(), FamilyError> {
        if self
            .entries
            .values()
            .all(|entry| entry.is_proved() || entry.failure.is_some())
            || self.is_screened_out()
        {
            return Ok(());
        }
        let (first, options) = (self.first.clone(), self.options);
        let mut attempt = match Attempt::new(
            first.model(),
            first.overrides(),
            from,
            &options,
            self.budget,
        ) {
            Ok(attempt) => attempt,
            // The fault may lie at a size that was not asked for.
            Err(FamilyError::Instance(_)) if from < first.n() => return Ok(()),
            Err(FamilyError::Limit(limit)) => {
                self.explain(&limit);
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let ruled_out = attempt.ruled_out((first.n()..first.n() + HORIZON).collect())?;
        if ruled_out.len() == HORIZON {
            return Err(first.unmet_assumption().into());
        }
        self.skipped.extend(ruled_out);
        self.add(attempt.properties());
        let mut news = false;
        let unrefuted = self
            .entries
            .iter()
            .filter(|(_, entry)| entry.failure.is_none());
        for property in unrefuted.map(|(property, _)| *property).collect::<Vec<_>>() {
            let decision = attempt.decide(property, steps);
            news |= matches!(decision, Standing::Proved) && !self.entries[&property].is_proved();
            let hopeless = self.screening.is_some() && !matches!(decision, Standing::Proved);
            self.note(property, decision)?;
            if hopeless {
                return Ok(self.budget.check()?);
            }
        }
        if news {
            let proof = attempt.checked()?;
            let proved = self
                .entries
                .iter_mut()
                .filter(|(p, _)| proof.properties.contains(p));
            proved.for_each(|(_, entry)| entry.holds_below = usize::MAX);
            self.proof = (proof.properties.len() == self.entries.len()).then_some(proof);
            self.publish();
        }
        Ok(self.budget.check()?)
    }

    /// Takes down a failure or a limit. A proof counts only once it is checked.
    fn note(&mut self, property: Property, decision: Standing) -> Result<(), InstanceError> {
        let mut entry = self.entries.remove(&property).expect("it was asked");
        match decision {
            Standing::Proved => {}
            Standing::Open(limit) => entry.why_open = limit,
            Standing::Violated(witness, _) if witness.states.len() < self.first.n() => {
                entry.why_open = Undecided::FailsElsewhere(witness.states.len()).into();
            }
            Standing::Violated(witness, least) => {
                let instance = self.instantiate(witness.states.len())?;
                let counterexample = attempt::counterexample(&witness, &instance);
                self.job(&instance).confirm(property, &counterexample);
                assert!(
                    entry.holds_below <= instance.n(),
                    "the engines disagree on {property}"
                );
                if least {
                    entry.holds_below = instance.n();
                }
                entry.failure = Some((instance, counterexample));
            }
        }
        self.entries.insert(property, entry);
        self.publish();
        Ok(())
    }

    /// Gives `limit` as the reason for all that is open.
    fn explain(&mut self, limit: &Limit) {
        (self.entries.values_mut()).for_each(|entry| entry.why_open = limit.clone());
    }

    fn publish(&self) {
        (self.watch)(&self.report());
    }

    fn report(&self) -> SizesReport {
        let finding = |entry: &PropertyState| match entry.failure.clone() {
            Some((instance, counterexample)) => SizesFinding::Fail(Box::new(Failure {
                least: entry.holds_below == instance.n(),
                instance,
                counterexample,
            })),
            None if entry.is_proved() => SizesFinding::Pass,
            None => SizesFinding::Unknown {
                limit: entry.why_open.clone(),
                checked_up_to: (self.first.n()..entry.holds_below)
                    .rfind(|n| !self.skipped.contains(n)),
            },
        };
        SizesReport {
            first: self.first.clone(),
            findings: self
                .entries
                .iter()
                .map(|(p, entry)| (*p, finding(entry)))
                .collect(),
            skipped: self.skipped.iter().copied().collect(),
            certificate: None,
        }
    }

    fn certificate(&self, report: &SizesReport) -> Result<Certificate, NoCertificate> {
        let Some((_, smallest)) = report.failures().min_by_key(|(_, it)| it.instance.n()) else {
            let proof = self
                .proof
                .clone()
                .filter(|_| report.verdict() == Verdict::Pass);
            return proof.map(Certificate::Sizes).ok_or(NoCertificate::Unknown);
        };
        let there = report
            .failures()
            .filter(|(_, it)| it.instance.n() == smallest.instance.n());
        let findings: Vec<_> = there
            .map(|(p, it)| (p, Finding::Fail(it.counterexample.clone())))
            .collect();
        certificate::of(&self.job(&smallest.instance), &findings, None, &[])
    }
}
