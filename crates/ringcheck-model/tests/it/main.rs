//! Tests of the language, the tables and the traces, through the public interface.

mod builtins;
mod coins;
mod errors;
mod family;
mod hostile;
mod language;
mod random;
mod settings;
mod sketch;

use ringcheck_base::Budget;
use ringcheck_model::{Instance, Model, Tables};

fn builtin(name: &str, n: usize) -> Instance {
    instance(ringcheck_model::builtin(name).unwrap().source, n)
}

fn instance(source: &str, n: usize) -> Instance {
    Model::parse("test.ring", source)
        .unwrap()
        .instantiate(n, &[])
        .unwrap()
}

/// The tables of `source`, or the text of the first error on the way to them.
fn compile(source: &str, n: usize) -> Result<Tables, String> {
    let model = Model::parse("test.ring", source).map_err(|error| error.to_string())?;
    let instance = model
        .instantiate(n, &[])
        .map_err(|error| error.to_string())?;
    instance
        .tabulate(&Budget::new(64 << 20, None))
        .map_err(|error| error.to_string())
}

/// A model with one variable and one privilege, and `rest`.
fn sample(rest: &str) -> String {
    format!("model sample\nvar x: 0..2\nprivileges 1\n{rest}")
}

#[track_caller]
fn assert_refused(source: &str, n: usize, wanted: &str) {
    let start: String = source.chars().take(200).collect();
    let Err(error) = compile(source, n) else {
        panic!("accepted, but should say {wanted:?}:\n{start}");
    };
    assert!(error.contains(wanted), "{error}\nshould say {wanted:?}");
    assert!(error.len() < 2000, "the message for {start} is too long");
}
