//! Searches of any transition system: shortest paths, longest paths and fair loops.
//!
//! States are stored whole, never as fingerprints. The searches run in the current rayon pool,
//! keep their stacks on the heap, and give the same answer for any number of threads.

mod bfs;
mod components;
mod heights;
mod loops;
mod marks;
mod rounds;
mod shorten;
mod system;

pub use bfs::{Bfs, Node};
pub use components::{Component, Probe, find_fair_component, probe_fair_component};
pub use heights::{Heights, heights};
pub use loops::{Loop, Service, step_where, steps_along};
pub use marks::{DenseMarks, Marks, SparseMarks};
pub use rounds::Rounds;
pub use shorten::shorten;
pub use system::{AnySystem, FairSystem, System, Within};

/// What is too large for a search to number.
#[derive(Clone, Copy, Debug, thiserror::Error)]
enum SearchTooLarge {
    #[error("a search holds at most four billion states")]
    States,
    #[error("a path has more than four billion steps")]
    Path,
}
