//! End-to-end tests of the `ringcheck` binary.

mod export;
mod help;
mod models;
mod quorum;
mod simulate;
mod support;
