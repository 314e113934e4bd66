//! The results of ringcheck as text, JSON and pages. Nothing here prints or decides.
//!
//! The first group of modules below holds the parts that all reports are made of. Each of the
//! others presents the result of one command.

pub mod document;
pub mod execution;
pub mod format;
pub mod html;
pub mod space_time;
mod svg;
pub mod table;
pub mod text;
pub mod trace_table;

pub mod check_proof;
pub mod expectations;
pub mod quorum;
pub mod sample;
pub mod simulate;
#[cfg(feature = "synth")]
pub mod synthesis;
pub mod verify;

/// How a result is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For people.
    Text,
    /// One object a line.
    Json,
}
