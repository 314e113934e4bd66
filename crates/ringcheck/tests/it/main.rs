//! End-to-end tests of the `ringcheck` binary.

mod help;
mod models;
mod simulate;
mod support;
