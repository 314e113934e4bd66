//! Verifies one of the small rings, if that takes little enough work.

use crate::ledger::Ledger;
use crate::reduce::{self, Effort};
use crate::{Halt, Job, Report, explicit};
use num_bigint::BigUint;

/// The most processes for which the reduction is tried.
const MOST_REDUCED: usize = 32;

/// How much work one ring may take.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// What the explicit engine does for 2 to this power of configurations, under the central daemon.
    pub bits: u64,
    /// Whether larger rings are tried with the reduction.
    pub reduce: bool,
}

/// The report on the ring, unless it is past the allowance.
pub(super) fn verify(job: &Job, allowance: Allowance) -> Result<Option<Report>, Halt> {
    let (instance, n) = (job.instance, job.instance.n());
    // Where a step can move several processes, it costs more, and any subset of them may be one.
    let relation = job.options.daemon.steps();
    let dearer = match (relation.several, relation.waiting) {
        (false, _) => 0,
        (true, false) => 4,
        (true, true) => n.saturating_sub(3).max(4),
    };
    let allowed = BigUint::from(1u8) << allowance.bits;
    let layout = explicit::fit(job).ok();
    let layout = layout.filter(|_| instance.configurations() << dearer <= allowed);
    let views = |position| {
        instance
            .states(position)
            .map(|states| BigUint::from(states).pow(3))
    };
    let reduces = allowance.reduce && n <= MOST_REDUCED && reduce::applies(job).is_ok();
    let reduces = reduces && (0..n).all(|p| views(p).is_some_and(|views| views << 4 <= allowed));
    let mut ledger = Ledger::new(job, &|_| {});
    match layout {
        Some(layout) => explicit::run(job, &instance.tabulate(job.budget)?, layout, &mut ledger)?,
        None if reduces => {
            let effort = Effort::less_than_explicit(1 << allowance.bits);
            reduce::run(job, &instance.tabulate(job.budget)?, effort, &mut ledger)?;
        }
        None => return Ok(None),
    }
    Ok(Some(ledger.report))
}
