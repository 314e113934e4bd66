//! Certificates and their checker.
//!
//! A certificate is a JSON file from which a result can be confirmed without trusting the search
//! that found it. This crate depends on no search engine and on no solver.

pub mod lrat;

mod bundle;
mod certificate;
mod layout;
mod outcome;
mod refutation;
pub mod ring;
pub mod sizes;
mod symmetry;
mod unrealizable;
mod working;

pub use bundle::{Bundle, Part};
pub use certificate::{Certificate, ParseError};
pub use outcome::{Proved, Rejection};
pub use refutation::Refutation;
pub use symmetry::{Schedule, Symmetry, period};
pub use unrealizable::{Lasso, PartialReplay, SharedFlaw, Unrealizable};
pub use working::WorkingTable;
