//! What checking a certificate ends in.

use ringcheck_base::Limit;
use std::fmt;

/// What a valid certificate proves, in words, one statement a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proved(pub(crate) String);

impl fmt::Display for Proved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Why a certificate was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// It does not prove its claim. The text is a clause that says why.
    #[error("{0}")]
    Invalid(String),
    /// The check met a limit before it was done.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// Returns [`Rejection::Invalid`] with the formatted reason unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::Rejection::Invalid(format!($($reason)+)));
        }
    };
}
pub(crate) use ensure;
