//! The answer of a synthesis.

use ringcheck_base::Verdict;

/// Whether there is an algorithm of the kind that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Existence {
    /// There is one, and the verifier has passed it.
    Found,
    /// There is none, and the proof of that has been checked.
    None,
    /// A limit was met first.
    Unknown,
}

impl From<Existence> for Verdict {
    fn from(existence: Existence) -> Self {
        match existence {
            Existence::Found => Self::Pass,
            Existence::None => Self::Fail,
            Existence::Unknown => Self::Unknown,
        }
    }
}
