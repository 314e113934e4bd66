//! The exit statuses.

use ringcheck_base::Verdict;
use std::process::ExitCode;

/// How a command ends. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// What was asked holds, or was done.
    Holds,
    /// A limit was met, and nothing failed.
    Unknown,
    /// It does not hold.
    Fails,
    /// The command line or an input file is wrong.
    BadInput,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Holds => 0,
            Self::Fails => 1,
            Self::BadInput => 2,
            Self::Unknown => 3,
        }
    }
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
        status.code().into()
    }
}
