//! Chooses an engine, and hands over to the other where the first cannot decide.

use crate::reduce::{self, Effort};
use crate::{Options, Report, Steps, explicit};
use ringcheck_base::{Budget, Finding, Limit, Verdict};
use ringcheck_model::{Instance, TabulateError};

/// Up to this many configurations, visiting them all takes a few hundredths of a second.
const TINY: u64 = 1 << 22;
/// The reduction reads every view of the tables several times. For each it does about as much as
/// the explicit engine does for this many configurations.
const CONFIGURATIONS_PER_VIEW: u64 = 16;
/// A pass is certified by its reduction, so then that is tried even on a tiny ring, with the effort
/// that this many configurations would earn it.
const WORTH_OF_A_CERTIFICATE: u64 = 1 << 28;

pub(crate) fn verify(
    instance: &Instance,
    options: &Options,
    budget: &Budget,
) -> Result<Report, TabulateError> {
    let reduces = reduce::applies(instance, options);
    let layout = match (explicit::fit(instance, options, budget), &reduces) {
        (Err(limit), Err(why)) => return Err(TabulateError::Limit(both(why, &limit))),
        (layout, _) => layout,
    };
    let tables = &instance.tabulate(budget)?;
    let by_explicit = |layout| explicit::verify(instance, tables, layout, options, budget);
    let by_reduction = |effort| reduce::verify(instance, tables, options, effort, budget);
    let layout = match layout {
        Ok(layout) => layout,
        Err(too_large) => {
            let mut report = by_reduction(Effort::LAST_RESORT).map_err(TabulateError::Limit)?;
            report.steps = options.steps.then(|| Steps::Unknown(too_large.clone()));
            for (_, finding) in &mut report.findings {
                if let Finding::Unknown(why @ Limit::Method(_)) = finding {
                    *why = both(why, &too_large);
                }
            }
            return Ok(report);
        }
    };
    let configurations = u64::try_from(instance.configurations()).unwrap_or(u64::MAX);
    let views = |process| {
        let table = tables.at(process);
        (table.left_class_count() * tables.states(process) * table.right_class_count()) as u64
    };
    let views = (0..tables.n()).map(views).fold(0, u64::max);
    let worth = if options.certificate {
        configurations.max(WORTH_OF_A_CERTIFICATE)
    } else {
        configurations
    };
    let small = worth <= TINY.max(views * CONFIGURATIONS_PER_VIEW);
    if reduces.is_err() || options.steps || small {
        return by_explicit(layout).map_err(TabulateError::Limit);
    }
    let decided = |report: &Report| {
        report
            .findings
            .iter()
            .all(|(_, f)| f.verdict() != Verdict::Unknown)
    };
    let reduced = match by_reduction(Effort::less_than_explicit(worth)) {
        Ok(report) if decided(&report) => return Ok(report),
        partial => partial,
    };
    match (by_explicit(layout), reduced) {
        (Ok(mut report), Ok(reduced)) => {
            for ((_, finding), (_, earlier)) in report.findings.iter_mut().zip(reduced.findings) {
                if finding.verdict() == Verdict::Unknown && earlier.verdict() != Verdict::Unknown {
                    *finding = earlier;
                }
            }
            Ok(report)
        }
        (Err(limit), Ok(mut report)) => {
            for (_, finding) in &mut report.findings {
                if let Finding::Unknown(why) = finding {
                    why.clone_from(&limit);
                }
            }
            Ok(report)
        }
        (report, Err(_)) => report.map_err(TabulateError::Limit),
    }
}

/// Why neither engine can go on.
fn both(reduction: &Limit, explicit: &Limit) -> Limit {
    Limit::Method(
        format!("{reduction}, and the explicit engine cannot take over: {explicit}").into(),
    )
}
