//! Verifies the small rings one by one, for as long as that takes little enough work.

use super::{AllSizesRun, HORIZON};
use crate::ledger::Ledger;
use crate::reduce::{self, ReductionEffort};
use crate::{Halt, Job, Options, Report, explicit};
use num_bigint::BigUint;
use ringcheck_base::Finding;
use ringcheck_model::{Daemon, FamilyError, InstanceError, Process};

/// The most processes for which the reduction is tried.
const MOST_REDUCED: usize = 32;
/// The most [`Allowance::bits`] that it gets. With more, one ring can take it half a minute.
const MOST_REDUCED_BITS: u64 = 25;

/// How much work one ring may take.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// What the explicit engine does for 2 to this power of configurations, under the central daemon.
    pub bits: u64,
    /// Whether larger rings are tried with the reduction.
    pub reduce: bool,
}

impl AllSizesRun<'_> {
    /// Goes on through the sizes until one is past the allowance, or none can tell more.
    pub(super) fn verify_small(&mut self, allowance: Allowance) -> Result<(), FamilyError> {
        while self.next < self.first.n() + HORIZON
            && self.entries.values().any(|e| e.needs(self.next))
            && !self.is_screened_out()
        {
            self.budget.check()?;
            let n = self.next;
            let mut findings = Vec::new();
            let instance = match self.instantiate(n) {
                Err(InstanceError::Require(_)) => None,
                instance => Some(instance?),
            };
            match instance.as_ref().map(|it| verify(&self.job(it), allowance)) {
                Some(Ok(Some(report))) => findings = report.findings,
                None | Some(Err(Halt::NoConfiguration)) => _ = self.skipped.insert(n),
                Some(Ok(None) | Err(Halt::Limit(_))) => break,
                Some(Err(Halt::Model(fault))) => return Err(InstanceError::Invalid(fault).into()),
            }
            self.add(findings.iter().map(|(property, _)| *property));
            let mut settled = true;
            for (property, entry) in self.entries.iter_mut().filter(|(_, entry)| entry.needs(n)) {
                match findings.iter().find(|(other, _)| other == property) {
                    Some((_, Finding::Fail(found))) => {
                        entry.failure = instance.clone().zip(Some(found.clone()))
                    }
                    Some((_, Finding::Unknown(_))) => settled = false,
                    Some((_, Finding::Pass)) | None => entry.holds_below = n + 1,
                }
            }
            self.publish();
            if !settled {
                break;
            }
            self.next += 1;
        }
        Ok(self.budget.check()?)
    }

    /// Looks for failures on larger rings under the central daemon, where the engines reach further.
    /// Its executions are also those of any daemon that may leave processes out. But an inferred L
    /// and the odds of coins depend on the daemon, and a pass would show nothing.
    pub(super) fn refute_by_single_moves(
        &mut self,
        allowance: Allowance,
    ) -> Result<(), FamilyError> {
        let (relation, spec) = (self.options.daemon.steps(), self.first.spec());
        if !(relation.several && relation.waiting && spec.declared_legitimate) || spec.coins {
            return Ok(());
        }
        let options = &Options {
            daemon: Daemon::Central,
            ..self.options
        };
        for n in self.next..=MOST_REDUCED {
            if !self.entries.values().any(|entry| entry.needs(n)) || self.is_screened_out() {
                break;
            }
            let Ok(instance) = self.instantiate(n) else {
                continue;
            };
            let report = match verify(
                &Job {
                    options,
                    ..self.job(&instance)
                },
                allowance,
            ) {
                Ok(Some(report)) => report,
                Err(Halt::NoConfiguration) => continue,
                Err(Halt::Model(fault)) => return Err(InstanceError::Invalid(fault).into()),
                Ok(None) | Err(Halt::Limit(_)) => break,
            };
            for (property, finding) in report.findings {
                match finding {
                    _ if !self
                        .entries
                        .get(&property)
                        .is_some_and(|entry| entry.needs(n)) => {}
                    Finding::Pass => {}
                    Finding::Unknown(_) => return Ok(self.budget.check()?),
                    Finding::Fail(found) => {
                        self.job(&instance).confirm(property, &found);
                        let failure = Some((instance.clone(), found));
                        self.entries
                            .entry(property)
                            .and_modify(|entry| entry.failure = failure);
                        self.publish();
                    }
                }
            }
        }
        Ok(self.budget.check()?)
    }
}

/// The report on the ring, unless it is past the allowance.
fn verify(job: &Job, allowance: Allowance) -> Result<Option<Report>, Halt> {
    let (instance, n) = (job.instance, job.instance.n());
    // A step costs more where it can move several processes, or toss coins. Each subset of the
    // processes may then give another step.
    let relation = job.options.daemon.steps();
    let dearer = match (relation.several, relation.waiting) {
        _ if job.by_chance() => n.max(8),
        (false, _) => 0,
        (true, false) => 4,
        (true, true) => n.saturating_sub(3).max(4),
    };
    let allowed = BigUint::from(1u8) << allowance.bits;
    let layout = explicit::fit(job).ok();
    let layout = layout.filter(|_| instance.configurations() << dearer <= allowed);
    // The reduction reads all the views at each size, and the sizes add up.
    let views = |process| {
        instance
            .states(process)
            .map(|states| BigUint::from(states).pow(3))
    };
    let reduces = allowance.reduce && n <= MOST_REDUCED && reduce::applies(job).is_ok();
    let reduces =
        reduces && Process::all(n).all(|p| views(p).is_some_and(|views| views * n * n <= allowed));
    let mut ledger = Ledger::new(job, &|_| {});
    match layout {
        Some(layout) => explicit::run(job, &instance.tabulate(job.budget)?, layout, &mut ledger)?,
        None if reduces => {
            let effort =
                ReductionEffort::less_than_explicit(1 << allowance.bits.min(MOST_REDUCED_BITS));
            reduce::run(job, &instance.tabulate(job.budget)?, effort, &mut ledger)?;
        }
        None => return Ok(None),
    }
    Ok(Some(ledger.report))
}
