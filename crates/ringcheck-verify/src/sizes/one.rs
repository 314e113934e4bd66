//! Answers for one ring that is slow or out of reach for the other engines, from a proof for all sizes.

use super::attempt::{Attempt, QUICK, Standing, THOROUGH, counterexample, starts};
use crate::ledger::Ledger;
use crate::{Coverage, Engine, Halt, Job, Undecided};
use ringcheck_base::{Limit, Verdict};
use ringcheck_model::{FamilyError, Obligation};
use ringcheck_proof::sizes::SizesCertificate;

/// Decides what it can of what is open in `ledger`, and gives a certificate if that covers every
/// property.
pub(crate) fn run(job: &Job, ledger: &mut Ledger) -> Result<Option<SizesCertificate>, Halt> {
    let all = match prove(
        job,
        ledger,
        &[QUICK, THOROUGH / starts(job.instance.n()).len() as u64],
    ) {
        Err(Halt::Limit(limit)) => limit,
        other => return other,
    };
    ledger.explain_properties(|one| match (one, &all) {
        _ if job.options.engine == Engine::AllSizes => all.clone(),
        (Limit::Method(_), Limit::Method(_)) => {
            let (one, all) = (one.clone(), all.clone());
            Undecided::NorForAllSizes { one, all }.into()
        }
        (Limit::Method(_), _) => all.clone(),
        _ => one.clone(),
    });
    Ok(None)
}

/// The same, with about so many `steps` for each property. It gives no reason for what it leaves open.
pub(crate) fn try_briefly(
    job: &Job,
    ledger: &mut Ledger,
    steps: u64,
) -> Result<Option<SizesCertificate>, Halt> {
    let steps = steps.min(THOROUGH) / starts(job.instance.n()).len() as u64;
    match prove(job, ledger, &[steps]) {
        Err(Halt::Limit(_)) => Ok(None),
        other => other,
    }
}

/// Tries each of `efforts` in turn. A limit says why something is left open.
fn prove(
    job: &Job,
    ledger: &mut Ledger,
    efforts: &[u64],
) -> Result<Option<SizesCertificate>, Halt> {
    job.budget.check()?;
    let (instance, n) = (job.instance, job.instance.n());
    let starts = starts(n);
    let mut why = Limit::from(Undecided::FaultElsewhere);
    for &steps in efforts {
        for &from in &starts {
            let (model, set) = (instance.model(), instance.overrides());
            let mut attempt = match Attempt::new(model, set, from, job.options, job.budget) {
                Ok(attempt) => attempt,
                // A fault in the model at another size is not this ring's.
                Err(FamilyError::Instance(_)) => continue,
                Err(FamilyError::Limit(limit)) => {
                    why = if from == starts[0] { limit } else { why };
                    continue;
                }
            };
            if !attempt.ruled_out(vec![n])?.is_empty() {
                return Err(Halt::NoConfiguration);
            }
            let mut news = false;
            for (property, finding) in ledger.report.findings.clone() {
                if finding.verdict() == Verdict::Fail {
                    continue;
                }
                match attempt.decide(property, steps) {
                    Standing::Proved => news |= finding.verdict() == Verdict::Unknown,
                    Standing::Violated(witness, _) if witness.states.len() == n => {
                        note_engine(ledger);
                        ledger.settle(property, Some(counterexample(&witness, instance)));
                    }
                    Standing::Violated(witness, _) => {
                        why = Undecided::FailsElsewhere(witness.states.len()).into();
                    }
                    Standing::Open(limit) => why = limit,
                }
            }
            let certificate = news.then(|| attempt.checked()).transpose()?;
            for &property in certificate.iter().flat_map(|it| &it.properties) {
                note_engine(ledger);
                ledger.settle(property, None);
            }
            if ledger.is_complete() {
                let count = ledger.report.findings.len();
                return Ok(certificate.filter(|it| it.properties.len() == count));
            }
            job.budget.check()?;
        }
    }
    Err(why.into())
}

/// Whether a quick proof for all sizes, which the checker has accepted, shows `obligation`.
pub(crate) fn shows(job: &Job, obligation: Obligation) -> bool {
    let (instance, spec) = (job.instance, job.instance.spec());
    let includes = |&property: &_| {
        spec.obligations(property)
            .is_some_and(|all| all.contains(&obligation))
    };
    let Some(property) = spec.properties().into_iter().find(includes) else {
        return false;
    };
    starts(instance.n()).into_iter().any(|from| {
        let (model, set) = (instance.model(), instance.overrides());
        Attempt::new(model, set, from, job.options, job.budget).is_ok_and(|mut attempt| {
            // A ring that `require` allows is in one of the families.
            matches!(attempt.decide(property, QUICK / 8), Standing::Proved)
                && attempt.checked().is_ok()
        })
    })
}

fn note_engine(ledger: &mut Ledger) {
    (ledger.report.engine, ledger.report.coverage) = (Engine::AllSizes, Coverage::AllSizes);
}
