//! The answer to one question, and to several together.

use crate::Limit;
use serde::{Deserialize, Serialize};
use strum::Display;

/// An answer without its evidence. The order is that of [`Verdict::overall`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[derive(Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    /// It holds in every case.
    Pass,
    /// A limit was met first.
    Unknown,
    /// There is a counterexample.
    Fail,
}

impl Verdict {
    /// `Fail` if any fails, else `Unknown` if any is unknown, else `Pass`.
    pub fn overall(verdicts: impl IntoIterator<Item = Self>) -> Self {
        verdicts.into_iter().max().unwrap_or(Self::Pass)
    }
}

/// An answer with its evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding<C> {
    /// A complete search found no counterexample.
    Pass,
    /// This counterexample was found.
    Fail(C),
    /// The search stopped at this limit.
    Unknown(Limit),
}

impl<C> Finding<C> {
    /// The answer alone.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Pass => Verdict::Pass,
            Self::Fail(_) => Verdict::Fail,
            Self::Unknown(_) => Verdict::Unknown,
        }
    }

    /// The counterexample of a failure.
    pub fn counterexample(&self) -> Option<&C> {
        match self {
            Self::Fail(counterexample) => Some(counterexample),
            _ => None,
        }
    }
}

/// The result of a search for a counterexample.
impl<C> From<Result<Option<C>, Limit>> for Finding<C> {
    fn from(search: Result<Option<C>, Limit>) -> Self {
        match search {
            Ok(None) => Self::Pass,
            Ok(Some(counterexample)) => Self::Fail(counterexample),
            Err(limit) => Self::Unknown(limit),
        }
    }
}
