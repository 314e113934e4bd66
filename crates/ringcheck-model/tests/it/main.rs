//! Tests of the language, the tables and the traces, through the public interface.

mod builtins;

use ringcheck_model::{Instance, Model};

fn builtin(name: &str, n: usize) -> Instance {
    let source = ringcheck_model::builtin(name).unwrap().source;
    Model::parse(name, source)
        .unwrap()
        .instantiate(n, &[])
        .unwrap()
}
