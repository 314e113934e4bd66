//! Tests of the exports: their text, SPIN's verdicts on the Promela, and Storm's on the PRISM.

mod spin;
mod storm;
mod text;

use ringcheck_model::{Instance, Model};

/// A built-in model, or the model with this text.
fn instance(model: &str, n: usize) -> Instance {
    let source = ringcheck_model::builtin(model).map_or(model, |builtin| builtin.source);
    Model::parse("test.ring", source)
        .unwrap()
        .instantiate(n, &[])
        .unwrap()
}
