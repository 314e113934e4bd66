//! Puts a candidate in which the search found no flaw to the verifier, or to the prover for all sizes.

use super::{Campaign, Interruption, SynthesisError};
use crate::GRACE;
use itertools::Itertools;
use ringcheck_base::{Finding, Limit, Verdict};
use ringcheck_model::{InstanceError, Irregular, Model};
use ringcheck_proof::Part;
use ringcheck_verify::{Options, SizesFinding, screen_all_sizes};

/// The prover's steps for one property at first. It gets as many more each time that it has given
/// up on so many candidates.
const PROOF_EFFORT: u64 = 300_000_000;
const PATIENCE: u64 = 16;

/// What the verifier makes of a candidate in which the search found no flaw.
pub(super) enum Judgement {
    Passes(Option<Vec<Part>>),
    /// It fails at this size, which has not been searched.
    FailsAt(usize),
    /// It is neither proved nor refuted.
    Unproved,
    /// Its privileges leave no configuration that meets the assumption, and that is no solution.
    Vacuous,
}

impl Campaign<'_> {
    /// Runs the verifier on the very text that will be printed.
    pub(super) fn verify(&mut self, model: &Model) -> Result<Judgement, Interruption> {
        let (specification, budget) = (
            &self.setup.inspector.specification,
            self.budget.with_grace(GRACE),
        );
        let (mut certificates, mut empty) = (Some(Vec::new()), Vec::new());
        for &n in &self.result.searched {
            let Some(report) =
                specification.verify(model, n, self.result.request.certificate, &budget)
            else {
                empty.push(n);
                continue;
            };
            for (property, finding) in report.findings {
                match finding {
                    Finding::Pass => {}
                    Finding::Unknown(limit) => return Err(limit.into()),
                    Finding::Fail(_) => {
                        panic!("the search missed a flaw: {property} fails at n = {n}")
                    }
                }
            }
            let part = report.certificate.and_then(Result::ok).and_then(Part::of);
            certificates = certificates
                .zip(part)
                .map(|(parts, part)| [parts, vec![part]].concat());
        }
        if !empty.is_empty() && reads_privileged(model) {
            return Ok(Judgement::Vacuous);
        }
        if empty.len() == self.result.searched.len() {
            return Err(SynthesisError::NoRing(model.name().into()).into());
        }
        self.result.skipped.extend(empty);
        self.result.skipped = self
            .result
            .skipped
            .iter()
            .copied()
            .sorted()
            .dedup()
            .collect();
        Ok(Judgement::Passes(certificates))
    }

    /// Asks the prover. It gets more effort the more candidates it has given up on.
    pub(super) fn prove(&self, model: &Model, first: usize) -> Result<Judgement, Interruption> {
        let mut options = Options::for_model(model);
        options.certificate = self.result.request.certificate;
        let effort = PROOF_EFFORT * (1 + self.result.undecided as u64 / PATIENCE);
        let report = match screen_all_sizes(model, first, &options, effort, self.budget) {
            Err(InstanceError::Require(_)) if reads_privileged(model) => {
                return Ok(Judgement::Vacuous);
            }
            report => report.map_err(SynthesisError::from)?,
        };
        if let Some(n) = report
            .failures()
            .map(|(_, failure)| failure.instance.n())
            .min()
        {
            return Ok(Judgement::FailsAt(n));
        }
        for (_, finding) in &report.findings {
            match finding {
                // No other table would fare better.
                SizesFinding::Unknown { limit, .. } if limit.reason::<Irregular>().is_some() => {
                    return Err(limit.clone().into());
                }
                SizesFinding::Unknown {
                    limit: limit @ (Limit::Time(_) | Limit::Memory { .. }),
                    ..
                } => return Err(limit.clone().into()),
                _ => {}
            }
        }
        let allowed = |&n: &usize| model.admits(n, &[]).is_ok();
        if reads_privileged(model) && report.skipped.iter().any(allowed) {
            return Ok(Judgement::Vacuous);
        }
        if report.verdict() != Verdict::Pass {
            return Ok(Judgement::Unproved);
        }
        let part = report.certificate.and_then(Result::ok).and_then(Part::of);
        Ok(Judgement::Passes(part.map(|part| vec![part])))
    }
}

/// Whether the assumption depends on the table.
fn reads_privileged(model: &Model) -> bool {
    let tree = model.tree();
    tree.assumptions
        .iter()
        .any(|&id| tree.reads[id].privileged.is_some())
}
