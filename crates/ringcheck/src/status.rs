//! How a command ends: its exit status, or an error.

use crate::terminal::{self, Tone, paint};
use ringcheck_base::{Limit, Verdict};
use ringcheck_model::{Diagnostic, InstanceError, ReplayError, TabulateError};
use std::fmt::Display;
use std::process::ExitCode;

/// The exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// What was asked holds, or was done.
    Holds = 0,
    /// It does not hold.
    Fails = 1,
    /// The command line or an input file is wrong.
    BadInput = 2,
    /// A limit was met, and nothing failed.
    Unknown = 3,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Holds,
            Verdict::Fail => Self::Fails,
            Verdict::Unknown => Self::Unknown,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a command stops without a result.
#[derive(Debug)]
pub enum Error {
    /// A mistake in the command line or in a file.
    Input(String),
    /// A mistake in a model, with its place.
    Model(Diagnostic),
    /// A limit, met by a command that has no report to say so in.
    Limit(Limit),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A mistake in the input. The message begins in lower case, and names the cure if there is one.
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// Prints this on standard error.
    pub fn report(&self) -> Status {
        match self {
            Self::Input(message) => {
                terminal::eprint(&format!("{}: {message}\n", paint(Tone::Bad, "error")));
                Status::BadInput
            }
            Self::Model(diagnostic) => {
                terminal::eprint_styled(&(diagnostic.render(true) + "\n"));
                Status::BadInput
            }
            Self::Limit(limit) => {
                terminal::eprint(&format!("{}: {limit}\n", paint(Tone::Warn, "unknown")));
                Status::Unknown
            }
        }
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Model(diagnostic)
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

impl From<ReplayError> for Error {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Model(diagnostic) => diagnostic.into(),
            ReplayError::Invalid(message) => Self::Input(message),
        }
    }
}
