//! End-to-end tests of the `ringcheck` binary.

mod all_sizes;
mod bad_input;
mod certificates;
mod chance;
mod examples;
mod export;
mod help;
mod impossibility;
mod library;
mod limits;
mod manual;
mod models;
mod output;
mod quorum;
mod simulate;
mod support;
mod sweeps;
mod synthesize;
mod test;
mod verify;
