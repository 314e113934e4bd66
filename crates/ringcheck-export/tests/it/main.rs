//! Tests of the exports: their text, and SPIN's verdicts on the Promela.

mod spin;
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
