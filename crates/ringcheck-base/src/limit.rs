//! Why a job stops without an answer.

use bytesize::ByteSize;
use std::error::Error;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// Why a job stopped without an answer. It displays as a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Limit {
    /// It would not fit in memory.
    Memory {
        /// The bytes that it held and asked for when it stopped.
        needed: u64,
        /// The bytes that it may use.
        allowed: u64,
    },
    /// It ran out of this much time.
    Time(Duration),
    /// It is beyond what the method can do.
    Method(Reason),
}

impl Limit {
    /// A limit of the method. Each crate lists its reasons in an enum of its own.
    pub fn method(reason: impl Error + Send + Sync + 'static) -> Self {
        Self::Method(Reason(Arc::new(reason)))
    }

    /// The reason, if this is a limit of the method and the reason is an `R`.
    pub fn reason<R: Error + 'static>(&self) -> Option<&R> {
        match self {
            Self::Method(reason) => reason.0.downcast_ref(),
            _ => None,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory { needed, allowed } => {
                let (needed, allowed) = (ByteSize(*needed), ByteSize(*allowed));
                if needed.to_string() == allowed.to_string() {
                    return write!(f, "it needs more memory than the limit of {allowed}");
                }
                write!(
                    f,
                    "it needs at least {needed} of memory, and the limit is {allowed}"
                )
            }
            Self::Time(allowed) => {
                let allowed = humantime::format_duration(*allowed);
                write!(f, "the time limit of {allowed} was reached")
            }
            Self::Method(reason) => write!(f, "{}", reason.0),
        }
    }
}

impl Error for Limit {}

/// What a method cannot do. [`Limit::reason`] gives it back with its type.
#[derive(Clone, Debug)]
pub struct Reason(Arc<dyn Error + Send + Sync>);

impl PartialEq for Reason {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl Eq for Reason {}
