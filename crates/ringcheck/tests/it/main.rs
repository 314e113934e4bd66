//! End-to-end tests of the `ringcheck` binary.

mod help;
mod support;
