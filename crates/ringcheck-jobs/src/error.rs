//! Why a job ends without a result.

use ringcheck_base::Limit;
use ringcheck_model::{Diagnostic, InstanceError, TabulateError};
use std::fmt::Display;
use std::path::Path;

/// Why a job ends without a result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A mistake in an argument or in a file.
    #[error("{0}")]
    Input(String),
    /// A mistake in a model, with its place.
    #[error(transparent)]
    Model(#[from] Diagnostic),
    /// A limit, met by a job that has no report to say so in.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// The result of a job.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A mistake in the input. The message begins in lower case, and names the cure if there is one.
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// A file that one cannot `read` or `write`.
    pub fn cannot(verb: &str, path: &Path, why: impl Display) -> Self {
        Self::Input(format!("cannot {verb} {}: {why}", path.display()))
    }
}

impl From<InstanceError> for Error {
    fn from(error: InstanceError) -> Self {
        match error {
            InstanceError::Require(diagnostic) | InstanceError::Invalid(diagnostic) => {
                diagnostic.into()
            }
            InstanceError::Argument(message) => Self::Input(message),
        }
    }
}

impl From<TabulateError> for Error {
    fn from(error: TabulateError) -> Self {
        match error {
            TabulateError::Model(diagnostic) => diagnostic.into(),
            TabulateError::Limit(limit) => limit.into(),
        }
    }
}
