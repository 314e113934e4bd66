//! The results of `synthesize` and `impossibility`.

mod argument;
mod exclusion;
pub mod impossibility;
pub mod specification;
pub mod table;
