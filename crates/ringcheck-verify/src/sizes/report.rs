//! What is known of a model on all rings from some size on.

use crate::NoCertificate;
use ringcheck_base::{Limit, Verdict};
use ringcheck_model::{Counterexample, Instance, Property};
use ringcheck_proof::Certificate;

/// The result of [`verify_all_sizes`](crate::verify_all_sizes).
#[derive(Clone, Debug)]
pub struct SizesReport {
    /// The smallest of the rings.
    pub first: Instance,
    /// The answer for each property of the model.
    pub findings: Vec<(Property, SizesFinding)>,
    /// The sizes that `require` or `assume` lines rule out, ascending, as far as they were looked at.
    pub skipped: Vec<usize>,
    /// The certificate of the verdict, if one was asked for. That of a failure is about the smallest
    /// ring that fails.
    pub certificate: Option<Result<Certificate, NoCertificate>>,
}

/// The answer for one property.
#[derive(Clone, Debug)]
pub enum SizesFinding {
    /// It holds on every ring, by a proof that the checker has accepted.
    Pass,
    /// It fails on some ring.
    Fail(Box<Failure>),
    /// It fails on no ring that was tried.
    Unknown {
        /// Why there is no proof.
        limit: Limit,
        /// It holds on all the rings up to this size.
        checked_up_to: Option<usize>,
    },
}

/// The smallest ring on which a property was seen to fail.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The ring.
    pub instance: Instance,
    /// The evidence.
    pub counterexample: Counterexample,
    /// The property is known to hold on all the smaller rings.
    pub least: bool,
}

impl SizesReport {
    /// The verdict on all properties together.
    pub fn verdict(&self) -> Verdict {
        Verdict::overall(self.findings.iter().map(|(_, finding)| finding.verdict()))
    }

    /// The properties that fail.
    pub fn failures(&self) -> impl Iterator<Item = (Property, &Failure)> {
        self.findings
            .iter()
            .filter_map(|(property, finding)| match finding {
                SizesFinding::Fail(failure) => Some((*property, &**failure)),
                _ => None,
            })
    }
}

impl SizesFinding {
    /// The answer alone.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Pass => Verdict::Pass,
            Self::Fail(_) => Verdict::Fail,
            Self::Unknown { .. } => Verdict::Unknown,
        }
    }
}
