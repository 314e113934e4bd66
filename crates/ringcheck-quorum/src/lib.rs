//! Quorum schemes, and an exhaustive checker for permission-based mutual exclusion.
//!
//! A process asks a set of arbiters, and any two sets meet. [`Scheme::build`] makes such sets,
//! [`check()`] analyses them, and [`verify()`] runs a protocol on them through every reachable state.
//!
//! ```
//! use ringcheck_base::{Budget, Verdict};
//! use ringcheck_quorum::{Options, Protocol, Quorums, verify};
//!
//! let triangle: Quorums = "1 2 \n 2 3 \n 3 1".parse()?;
//! let run = |protocol| verify(&triangle, &Options::new(protocol, &triangle), &Budget::default());
//! assert_eq!(run(Protocol::Basic).verdict(), Verdict::Fail);
//! assert_eq!(run(Protocol::Ordered).verdict(), Verdict::Pass);
//! # Ok::<(), ringcheck_quorum::FileError>(())
//! ```

mod check;
mod file;
mod options;
mod packed;
mod protocol;
mod quorums;
mod replay;
mod scheme;
mod search;
mod source;
mod trace;
mod verify;

pub use check::{
    Analysis, Cycle, Disjoint, SetName, Spread, SystemAnalysis, check, find_cycle, find_disjoint,
    least_size,
};
pub use file::{Block, FileError, read};
pub use options::{Channels, Options, Priority, Property, Protocol};
pub use quorums::{InvalidSets, MAX_MEMBERS, MAX_PROCESSES, Process, Quorums, SetError, braces};
pub use scheme::{Arrangement, BuildError, Built, Construction, Scheme};
pub use search::Unexplored;
pub use source::{NamedQuorums, Origin, QuorumSource, SourceError, build};
pub use trace::{Action, Kind, Message, Site, Step, Trace, Wait};
pub use verify::{Counterexample, Interim, Report, verify, verify_watched};
