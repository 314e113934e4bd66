//! Certificates and their checker.
//!
//! A certificate is a JSON file from which a result can be confirmed without trusting the search
//! that found it. This crate depends on no search engine and on no solver.

mod certificate;
mod layout;
mod outcome;
pub mod ring;
mod symmetry;

pub use certificate::{Certificate, ParseError};
pub use outcome::{Proved, Rejection};
pub use symmetry::Symmetry;
