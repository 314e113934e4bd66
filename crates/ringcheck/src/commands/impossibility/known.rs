//! An algorithm among the built-in models, for rings where the search finds no table.

use crate::commands::tables;
use ringcheck_base::{Budget, Fairness};
use ringcheck_cnf::Setting;
use ringcheck_jobs::Result;
use ringcheck_model::{Daemon, Expectation, InstanceError, TabulateError};

/// Larger rings take the verifier more than seconds, so they are left to `ringcheck verify`.
const MOST_BITS: u64 = 104;

/// A built-in model that the verifier has just passed.
pub struct Known {
    pub name: &'static str,
    /// What the verifier said, as a sentence.
    pub verified: String,
}

/// The first built-in model that is uniform and solves `setting`. Their `expect` lines only choose
/// the ones worth verifying. No model says whether it stutters, so none serves without stutters.
pub fn algorithm(setting: Setting, budget: &Budget) -> Result<Option<Known>> {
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
        let model = ringcheck_model::Model::parse(builtin.name, builtin.source)?;
        if !model.expectations().iter().any(promises) {
            continue;
        }
        let instance = match model.instantiate(setting.n, &[]) {
            Err(InstanceError::Require(_)) => continue,
            instance => instance?,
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
            Ok(tables) => tables.is_uniform(),
            Err(TabulateError::Model(fault)) => return Err(fault.into()),
            Err(TabulateError::Limit(limit)) => return Err(limit.into()),
        };
        if uniform && let Some(report) = tables::passing(&instance, setting, budget)? {
            return Ok(Some(Known {
                name: builtin.name,
                verified: tables::verified(&report),
            }));
        }
    }
    Ok(None)
}
