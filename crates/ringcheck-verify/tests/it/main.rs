//! The engines against known figures, broken models and a naive checker.

mod agreement;
mod auto;
mod broken;
mod certificates;
mod chance;
mod figures;
mod joint;
mod measures;
mod naive;
mod random;
mod reduction;
mod sizes;
mod soundness;

use ringcheck_base::{Budget, Verdict};
use ringcheck_model::{Instance, InstanceError, Model, Property, builtin};
use ringcheck_verify::{Engine, Options, Report, verify, verify_as_if_large};

/// A built-in model by name, or else a model by its text.
fn instance(model: &str, n: usize, set: &[(String, i64)]) -> Instance {
    let source = builtin(model).map_or(model, |builtin| builtin.source);
    let parsed = Model::parse("test.ring", source).unwrap_or_else(|error| panic!("{error}"));
    parsed.instantiate(n, set).unwrap()
}

/// The explicit engine's report, with the model's own settings as `change` leaves them.
fn explicit(instance: &Instance, change: impl FnOnce(&mut Options)) -> Report {
    let mut options = Options {
        engine: Engine::Explicit,
        ..Options::for_model(instance.model())
    };
    change(&mut options);
    verify(instance, &options, &Budget::default()).unwrap()
}

/// A report made with thresholds for tiny rings, unless no configuration meets the assumption.
fn as_if_large(instance: &Instance, options: &Options, variant: u64) -> Option<Report> {
    match verify_as_if_large(instance, options, &Budget::default(), variant as usize) {
        Err(InstanceError::Require(_)) => None,
        report => Some(report.unwrap()),
    }
}

/// The properties that fail, in a report that decides them all.
fn failing(report: &Report) -> Vec<Property> {
    assert!(
        report
            .findings
            .iter()
            .all(|(_, finding)| finding.verdict() != Verdict::Unknown),
        "{report:?}"
    );
    let failed = report
        .findings
        .iter()
        .filter(|(_, finding)| finding.verdict() == Verdict::Fail);
    failed.map(|&(property, _)| property).collect()
}
