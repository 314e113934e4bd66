//! Writes down a verdict so that it can be checked without this crate.

use super::reducer::Reducer;
use super::remainder::Remainder;
use super::residual::Residual;
use super::weight_rule::Size;
use crate::{Options, Report};
use num_bigint::BigUint;
use ringcheck_base::{Budget, Finding, Limit, Verdict};
use ringcheck_model::{Instance, TabulateError};
use ringcheck_proof::Certificate;
use ringcheck_proof::ring::{Claim, MAX_SEARCHED, Reduction, RingCertificate};
use std::fmt;

/// Why a verdict has no certificate. It displays as a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoCertificate(String);

impl fmt::Display for NoCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NoCertificate {}

impl From<Limit> for NoCertificate {
    fn from(limit: Limit) -> Self {
        Self(limit.to_string())
    }
}

/// The certificate of `report`, which [`verify`](crate::verify) gave for this instance and these
/// options, by either engine.
///
/// That of a failure holds the counterexamples, and claims nothing of the other properties. That of
/// a pass holds the steps of the reduction, which is run again to write them down.
pub fn certify(
    instance: &Instance,
    options: &Options,
    report: &Report,
    budget: &Budget,
) -> Result<Certificate, NoCertificate> {
    let verdict = report.verdict();
    let reduction = match verdict {
        Verdict::Pass => Some(reduction(instance, options, report, budget)?),
        Verdict::Fail => None,
        Verdict::Unknown => return Err(NoCertificate("the verdict is unknown".into())),
    };
    let claim = |finding: &Finding<_>| Claim {
        verdict,
        counterexample: finding.counterexample().cloned(),
    };
    let findings = report
        .findings
        .iter()
        .filter(|(_, finding)| finding.verdict() == verdict);
    Ok(Certificate::Ring(RingCertificate {
        model: instance
            .model()
            .source()
            .lines()
            .map(String::from)
            .collect(),
        n: instance.n(),
        consts: instance.consts().into_iter().collect(),
        daemon: options.daemon,
        fairness: options.fairness,
        verdict,
        properties: findings
            .map(|(property, finding)| (*property, claim(finding)))
            .collect(),
        reduction,
    }))
}

fn reduction(
    instance: &Instance,
    options: &Options,
    report: &Report,
    budget: &Budget,
) -> Result<Reduction, NoCertificate> {
    super::applies(instance, options)
        .map_err(|why| NoCertificate(format!("a pass is certified by a reduction, and {why}")))?;
    let too_many =
        |what| NoCertificate(format!("{what} more configurations than the checker lists"));
    // Of a silent L, the checker lists only the configurations with a privilege, and there are none.
    let spec = instance.spec();
    let listed = report
        .legitimate
        .as_ref()
        .filter(|_| !spec.silent || spec.privileges.is_some());
    if listed.is_some_and(|count| *count > BigUint::from(MAX_SEARCHED)) {
        return Err(too_many("the legitimate set has"));
    }
    budget.phase("writing down the reduction", None);
    let tables = instance.tabulate(budget).map_err(|error| match error {
        TabulateError::Limit(limit) => limit.into(),
        TabulateError::Model(fault) => NoCertificate(fault.to_string()),
    })?;
    // The checker takes one of each n rotations. The margin is for the few that have fewer.
    let turns = if tables.is_uniform() { tables.n() } else { 1 };
    let most = (MAX_SEARCHED / 100 * 99 * turns) as u64;
    let mut reducer = Reducer::new(instance, &tables, true, budget)?;
    for size in [Size::SMALL, Size::LARGE] {
        reducer.run(size)?;
        let remainder = Remainder::new(&tables, &reducer.moves, budget)?;
        if Residual::count(remainder.pairs(), false, most, budget)?.is_some() {
            return Ok(Reduction {
                moves_left: reducer.moves.count(),
                steps: reducer.record.map_or(Vec::new(), |record| record.steps),
            });
        }
    }
    Err(too_many("the reduction leaves"))
}
