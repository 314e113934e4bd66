//! Several results of one search in one file.

use crate::outcome::ensure;
use crate::ring::RingCertificate;
use crate::sizes::SizesCertificate;
use crate::{Certificate, Proved, Refutation, Rejection, Symmetry, Unrealizable, WorkingTable};
use ringcheck_base::Budget;
use serde::{Deserialize, Serialize};

/// Certificates that are each checked on their own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bundle {
    /// At least one.
    pub parts: Vec<Part>,
}

/// A certificate within a [`Bundle`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Part {
    /// No table works, with any number of states.
    Symmetry(Symmetry),
    /// No table works, up to a number of states.
    Refutation(Refutation),
    /// This table works.
    Table(WorkingTable),
    /// No table fills the holes of a model.
    Unrealizable(Unrealizable),
    /// A model passes on one ring.
    Ring(RingCertificate),
    /// A model passes on every ring from some size on.
    Sizes(SizesCertificate),
}

impl Part {
    /// A certificate that a model passes, as a part.
    pub fn of(certificate: Certificate) -> Option<Self> {
        match certificate {
            Certificate::Ring(ring) => Some(Self::Ring(ring)),
            Certificate::Sizes(sizes) => Some(Self::Sizes(sizes)),
            _ => None,
        }
    }
}

impl Bundle {
    /// The certificate of these parts, if there are any. A single one stands alone.
    pub fn certificate(mut parts: Vec<Part>) -> Option<Certificate> {
        if parts.len() > 1 {
            return Some(Certificate::Bundle(Self { parts }));
        }
        Some(match parts.pop()? {
            Part::Symmetry(symmetry) => Certificate::Symmetry(symmetry),
            Part::Refutation(refutation) => Certificate::Refutation(refutation),
            Part::Table(table) => Certificate::Table(table),
            Part::Unrealizable(claim) => Certificate::Unrealizable(claim),
            Part::Ring(ring) => Certificate::Ring(ring),
            Part::Sizes(sizes) => Certificate::Sizes(sizes),
        })
    }

    /// Checks every part. One that is invalid makes the whole so, even after one that met a limit.
    pub fn check(&self, budget: &Budget) -> Result<Proved, Rejection> {
        ensure!(!self.parts.is_empty(), "it has no parts");
        let mut lines = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let checked = match part {
                Part::Symmetry(symmetry) => symmetry.check(budget),
                Part::Refutation(refutation) => refutation.check(budget),
                Part::Table(table) => table.check(budget),
                Part::Unrealizable(claim) => claim.check(budget),
                Part::Ring(ring) => ring.check(budget),
                Part::Sizes(sizes) => sizes.check(budget),
            };
            if let Err(Rejection::Invalid(why)) = checked {
                return Err(Rejection::Invalid(format!("part {index}: {why}")));
            }
            lines.push(checked.map(|proved| proved.0));
        }
        let lines: Vec<String> = lines.into_iter().collect::<Result<_, _>>()?;
        Ok(Proved(lines.join("\n")))
    }
}
