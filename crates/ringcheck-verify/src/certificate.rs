//! Writes down a verdict so that it can be checked without this crate.

use crate::Job;
use ringcheck_base::{Finding, Limit, Verdict};
use ringcheck_model::{Counterexample, Property};
use ringcheck_proof::ring::{Claim, Elimination, Reduction, RingCertificate};
use ringcheck_proof::{Certificate, Rejection};

/// Why a verdict has no certificate. It displays as a clause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoCertificate {
    /// There is nothing to certify.
    #[error("the verdict is unknown")]
    Unknown,
    /// The checker would meet this limit.
    #[error("it could not be checked: {0}")]
    Unchecked(Limit),
}

/// The certificate of `findings`, once the checker has accepted it.
///
/// That of a failure holds the counterexamples, and claims nothing of the other properties. That of
/// a pass holds the steps of the `reduction`, or without one has the checker visit everything,
/// with the help of the `eliminations`.
pub(crate) fn of(
    job: &Job,
    findings: &[(Property, Finding<Counterexample>)],
    reduction: Option<Reduction>,
    eliminations: &[Elimination],
) -> Result<Certificate, NoCertificate> {
    let (instance, verdict) = (
        job.instance,
        Verdict::overall(findings.iter().map(|(_, it)| it.verdict())),
    );
    if verdict == Verdict::Unknown {
        return Err(NoCertificate::Unknown);
    }
    let claim = |finding: &Finding<_>| Claim {
        verdict,
        counterexample: finding.counterexample().cloned(),
    };
    // Where a set was cleared only with the coins' help, no reduction clears it.
    let reduction = reduction.filter(|_| eliminations.is_empty());
    let source = instance.model().source();
    let certificate = Certificate::Ring(RingCertificate {
        model: source.lines().map(String::from).collect(),
        n: instance.n(),
        consts: instance.consts().into_iter().collect(),
        daemon: job.options.daemon,
        fairness: job.options.fairness,
        verdict,
        properties: findings
            .iter()
            .filter(|(_, finding)| finding.verdict() == verdict)
            .map(|(property, finding)| (*property, claim(finding)))
            .collect(),
        exhaustive: verdict == Verdict::Pass && reduction.is_none(),
        reduction: reduction.filter(|_| verdict == Verdict::Pass),
        eliminations: if verdict == Verdict::Pass {
            eliminations.to_vec()
        } else {
            Vec::new()
        },
    });
    job.budget.phase("checking the certificate", None);
    match certificate.check(job.budget) {
        Ok(_) => Ok(certificate),
        Err(Rejection::Limit(limit)) => Err(NoCertificate::Unchecked(limit)),
        Err(Rejection::Invalid(why)) => {
            panic!("a fault in ringcheck: the proof checker turns its verdict down: {why}")
        }
    }
}
