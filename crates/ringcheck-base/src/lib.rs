//! What all parts of ringcheck share: processes and states, verdicts, fairness, limits and progress.

mod allocator;
mod budget;
mod fairness;
mod index;
mod interner;
mod jagged;
mod limit;
mod machine;
mod processes;
mod ring;
mod text;
mod verdict;

pub use allocator::CountingAllocator;
pub use budget::{Budget, Progress};
pub use fairness::Fairness;
pub use interner::Interner;
pub use jagged::{Grouping, Jagged};
pub use limit::{Limit, Reason};
pub use machine::available_memory;
pub use processes::Processes;
pub use ring::{Local, Process, View};
pub use text::{read_text, with_plain_line_ends};
pub use verdict::{Finding, Verdict};
