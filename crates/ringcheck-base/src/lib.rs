//! What all parts of ringcheck share: verdicts, fairness, limits and progress.

mod allocator;
mod budget;
mod fairness;
mod jagged;
mod limit;
mod machine;
mod text;
mod verdict;

pub use allocator::CountingAllocator;
pub use budget::{Budget, Progress};
pub use fairness::Fairness;
pub use jagged::{Grouping, Jagged};
pub use limit::{Limit, Reason};
pub use machine::available_memory;
pub use text::{read_text, with_plain_line_ends};
pub use verdict::{Finding, Verdict};
