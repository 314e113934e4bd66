//! The verifier's second opinion on an algorithm.

use crate::GRACE;
use ringcheck_base::{Budget, Finding, Limit};
use ringcheck_cnf::{RuleTable, Setting};
use ringcheck_model::{Daemon, Instance, Model};
use ringcheck_proof::WorkingTable;
use ringcheck_verify::{Options, Report};

/// What became of the search for an algorithm, once the verifier has seen the candidate.
#[derive(Debug)]
pub enum Confirmation<T> {
    /// There was no candidate.
    Nothing,
    /// The verifier passes this one.
    Passed(T),
    /// There was a candidate, but the verifier met this limit.
    Stopped(Limit),
}

impl<T> Confirmation<T> {
    /// The algorithm that passed.
    pub fn passed(&self) -> Option<&T> {
        match self {
            Self::Passed(algorithm) => Some(algorithm),
            _ => None,
        }
    }

    /// The limit that the verifier met.
    pub fn limit(&self) -> Option<&Limit> {
        match self {
            Self::Stopped(limit) => Some(limit),
            _ => None,
        }
    }
}

impl<T> From<Result<Option<T>, Limit>> for Confirmation<T> {
    fn from(result: Result<Option<T>, Limit>) -> Self {
        match result {
            Ok(passed) => passed.map_or(Self::Nothing, Self::Passed),
            Err(limit) => Self::Stopped(limit),
        }
    }
}

/// A table that the verifier has passed.
#[derive(Debug)]
pub struct VerifiedTable {
    /// What it solves.
    pub setting: Setting,
    /// The table.
    pub table: RuleTable,
    /// The table as a `.ring` model, which is the very text that was verified.
    pub source: String,
    /// What the verifier said.
    pub report: Report,
}

impl VerifiedTable {
    /// Verifies a table in which a search found no flaw.
    pub(super) fn new(table: RuleTable, setting: Setting, budget: &Budget) -> Result<Self, Limit> {
        let source = table.model(&setting);
        let model = Model::parse("the table", &source).expect("a table is written as a model");
        let instance = model
            .instantiate(setting.n, &[])
            .expect("it is for this size");
        let report = passing(&instance, setting, &budget.with_grace(GRACE))?;
        Ok(Self {
            setting,
            table,
            source,
            report: report.expect("the verifier passes a table in which the search found no flaw"),
        })
    }

    /// The claim that it works.
    pub fn certificate(&self) -> WorkingTable {
        WorkingTable {
            problem: self.setting.with_states(self.table.states()),
            table: self.table.rows(),
        }
    }
}

/// The verifier's report on one of our own models under the daemon of `setting`, unless it fails.
pub(super) fn passing(
    instance: &Instance,
    setting: Setting,
    budget: &Budget,
) -> Result<Option<Report>, Limit> {
    let mut options = Options::for_model(instance.model());
    (options.daemon, options.fairness) = (Daemon::Central, setting.fairness);
    let report = ringcheck_verify::verify(instance, &options, budget);
    let report = report.expect("our own models have no faults");
    for (_, finding) in &report.findings {
        match finding {
            Finding::Pass => {}
            Finding::Fail(_) => return Ok(None),
            Finding::Unknown(limit) => return Err(limit.clone()),
        }
    }
    Ok(Some(report))
}

#[cfg(test)]
mod tests {
    use super::*;
    use ringcheck_base::{Fairness, Local};
    use std::time::Duration;

    #[test]
    fn a_table_is_not_lost_because_the_time_is_up() {
        let setting = Setting {
            n: 2,
            k: 2,
            fairness: Fairness::Weak,
            stutter: true,
        };
        let late = Budget::new(1 << 30, Some(Duration::ZERO));
        assert!(
            VerifiedTable::new(RuleTable::from_fn(1, |_| Some(Local(0))), setting, &late).is_ok()
        );
    }
}
