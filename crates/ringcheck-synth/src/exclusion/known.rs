//! An algorithm among the built-in models, for rings where the search finds no table.

use super::verified::passing;
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_cnf::Setting;
use ringcheck_model::{Daemon, Expectation, Model, TabulateError};
use ringcheck_verify::Report;

/// Larger rings take the verifier more than seconds, so they are left to `ringcheck verify`.
const MOST_BITS: u64 = 104;

/// A uniform built-in model that the verifier has just passed.
#[derive(Debug)]
pub struct KnownAlgorithm {
    /// The model's name.
    pub name: &'static str,
    /// What the verifier said.
    pub report: Report,
}

/// The first built-in model that is uniform and solves `setting`. Their `expect` lines only choose
/// the ones worth verifying. No model says whether it stutters, so none serves without stutters.
pub fn algorithm(setting: Setting, budget: &Budget) -> Result<Option<KnownAlgorithm>, Limit> {
    let promises = |expected: &Expectation| {
        expected.failing.is_empty()
            && expected.set.is_empty()
            && expected.daemon == Daemon::Central
            && [Fairness::Unfair, setting.fairness].contains(&expected.fairness)
    };
    if !setting.stutter || setting.n as u64 > MOST_BITS {
        return Ok(None);
    }
    for builtin in ringcheck_model::builtins() {
        let model = Model::parse(builtin.name, builtin.source).expect("built-in models parse");
        if !model.expectations().iter().any(promises) {
            continue;
        }
        let Ok(instance) = model.instantiate(setting.n, &[]) else {
            continue;
        };
        let spec = instance.spec();
        if spec.privileges != Some(setting.k)
            || spec.has_token
            || spec.silent
            || instance.configurations().bits() > MOST_BITS
        {
            continue;
        }
        let uniform = match instance.tabulate(budget) {
            Err(TabulateError::Limit(limit)) => return Err(limit),
            tables => tables.is_ok_and(|tables| tables.is_uniform()),
        };
        if uniform && let Some(report) = passing(&instance, setting, budget)? {
            let name = builtin.name;
            return Ok(Some(KnownAlgorithm { name, report }));
        }
    }
    Ok(None)
}
