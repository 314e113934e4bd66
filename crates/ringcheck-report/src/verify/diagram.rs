//! The execution that `--svg` draws.

use super::violation::{Violation, violations};
use super::{measures, sizes};
use crate::space_time;
use ringcheck_jobs::{Outcome, Result, Row};

/// The space-time diagram of the first counterexample, or else of the first worst execution.
pub fn diagram(row: &Row) -> Result<Option<String>> {
    let first = |violations: Vec<Violation>| {
        let mut exhibits = violations.into_iter().flat_map(|it| it.exhibits);
        exhibits.find_map(|exhibit| exhibit.execution)
    };
    let shown = match &row.outcome {
        Outcome::Verified(run) => {
            let worst = measures::details(run)
                .find_map(|(measure, _, distances)| Some((measure, distances.execution.as_ref()?)));
            match (first(violations(run)?), worst) {
                (None, Some((measure, trace))) => Some(measures::execution(run, measure, trace)?),
                (shown, _) => shown,
            }
        }
        Outcome::AllSizes(run) => first(sizes::violations(&run.report)?),
        Outcome::Skipped(_) | Outcome::NotReached(_) => None,
    };
    Ok(shown.as_ref().map(space_time::file))
}
