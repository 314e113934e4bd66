//! Chooses an engine, and hands over to the others what the first leaves open.

use crate::ledger::Ledger;
use crate::reduce::{self, ReductionEffort};
use crate::{Engine, Evidence, Halt, Job, Undecided, explicit, sizes};
use ringcheck_base::Limit;
use ringcheck_model::{Processes, Table};

/// Up to this many configurations, visiting them all takes a few hundredths of a second.
const TINY: u64 = 1 << 22;
/// Past this many, it takes long enough for a proof for all sizes to be worth a try.
const SLOW: u64 = 1 << 27;
/// The reduction reads every view of the tables several times. For each it does about as much as
/// the explicit engine does for this many configurations.
const CONFIGURATIONS_PER_VIEW: u64 = 16;
/// A reduction makes the certificate that is quickest to check, so for one it is tried even on a
/// tiny ring, with the effort that this many configurations would earn it.
const WORTH_OF_A_CERTIFICATE: u64 = 1 << 28;

/// Fills in `ledger`, and gives the evidence for a pass if it was written down.
pub(crate) fn run(job: &Job, ledger: &mut Ledger) -> Result<Option<Evidence>, Halt> {
    let (instance, options) = (job.instance, job.options);
    if instance.n() > Processes::CAPACITY {
        return Err(Limit::from(Undecided::Processes).into());
    }
    let (reduces, layout) = (reduce::applies(job), explicit::fit(job));
    match (options.engine, &reduces, &layout) {
        (Engine::Reduce, Err(limit), _) | (Engine::Explicit, _, Err(limit)) => {
            return Err(limit.clone().into());
        }
        (_, Err(reduction), Err(explicit)) => return Err(neither(reduction, explicit).into()),
        _ => {}
    }
    let tables = &instance.tabulate(job.budget)?;
    let layout = match (options.engine, layout) {
        (Engine::Reduce, _) => {
            let evidence = reduce::run(job, tables, ReductionEffort::FULL, ledger)?;
            ledger.explain(|why| match why.reason() {
                Some(Undecided::NotReached) => Undecided::Measure.into(),
                _ => why.clone(),
            });
            return Ok(evidence.map(Evidence::Reduction));
        }
        (_, Err(too_large)) => {
            let evidence = reduce::run(job, tables, ReductionEffort::LAST_RESORT, ledger)?;
            ledger.explain(|why| match why.reason() {
                Some(Undecided::NotReached) => too_large.clone(),
                Some(_) => neither(why, &too_large),
                None => why.clone(),
            });
            return Ok(evidence.map(Evidence::Reduction));
        }
        (_, Ok(layout)) => layout,
    };
    let mut worth = u64::try_from(instance.configurations()).unwrap_or(u64::MAX);
    if options.certificate {
        worth = worth.max(WORTH_OF_A_CERTIFICATE);
    }
    let views = tables.protocol().kinds().iter().map(Table::size);
    let large = worth > TINY.max(views.fold(0, usize::max) as u64 * CONFIGURATIONS_PER_VIEW);
    let mut evidence = None;
    // Only for single moves does the reduction make a certificate.
    let certifies = options.certificate && !options.daemon.steps().several;
    // Rules with coins nearly always have a loop, of which it can make nothing.
    if reduces.is_ok()
        && !instance.spec().coins
        && (options.engine == Engine::Auto && large || certifies)
    {
        let effort = ReductionEffort::less_than_explicit(worth);
        let reduced = match options.engine {
            Engine::Auto => reduce::run(job, tables, effort, ledger),
            // The explicit engine was asked for by name, so the reduction gives only its steps.
            _ => reduce::run(job, tables, effort, &mut Ledger::new(job, &|_| {})),
        };
        evidence = match reduced {
            Err(Halt::Limit(_)) => None,
            other => other?,
        };
    }
    // A step of the prover takes about a tenth as long as a configuration does here. With
    // inputs, this may be one part of a ring, and the prover speaks of whole ones.
    if options.engine == Engine::Auto
        && instance.configurations() > SLOW.into()
        && !ledger.is_complete()
        && ledger.report.open_measures().next().is_none()
        && !job.by_chance()
        && instance.inputs().is_empty()
        && let Some(proof) = sizes::one::try_briefly(job, ledger, worth)?
    {
        return Ok(Some(Evidence::Sizes(proof)));
    }
    if !ledger.is_complete() || ledger.report.open_measures().next().is_some() {
        explicit::run(job, tables, layout, ledger)?;
    }
    Ok(evidence.map(Evidence::Reduction))
}

fn neither(reduction: &Limit, explicit: &Limit) -> Limit {
    let (reduction, explicit) = (reduction.clone(), explicit.clone());
    Undecided::NeitherEngine {
        reduction,
        explicit,
    }
    .into()
}
