//! What a run found.

use crate::{Chances, Engine, Measure, NoCertificate, WorstCase};
use num_bigint::BigUint;
use ringcheck_base::{Finding, Limit, Verdict};
use ringcheck_model::{Counterexample, Property};
use ringcheck_proof::Certificate;

/// The result of [`verify`](crate::verify).
#[derive(Clone, Debug)]
pub struct Report {
    /// The engine that was used.
    pub engine: Engine,
    /// The number of configurations: of those that meet the assumption, if they could be counted.
    pub configurations: BigUint,
    /// The number of legitimate ones, if they were enumerated.
    pub legitimate: Option<BigUint>,
    /// The answer for each property of the model.
    pub findings: Vec<(Property, Finding<Counterexample>)>,
    /// How the configurations were covered.
    pub coverage: Coverage,
    /// The measures that were asked for.
    pub measures: Vec<(Measure, WorstCase)>,
    /// How many assignments of the inputs were searched, if they were taken one at a time.
    pub assignments: Option<usize>,
    /// The expected steps and the chance of having stabilized, if they were asked for.
    pub chances: Chances,
    /// The certificate of the verdict, if one was asked for. The checker has accepted it.
    pub certificate: Option<Result<Certificate, NoCertificate>>,
}

impl Report {
    /// The verdict on all properties together.
    pub fn verdict(&self) -> Verdict {
        Verdict::overall(self.findings.iter().map(|(_, finding)| finding.verdict()))
    }

    /// The worst case of `measure`, if it was asked for.
    pub fn measure(&self, measure: Measure) -> Option<&WorstCase> {
        let found = self.measures.iter().find(|(other, _)| *other == measure);
        found.map(|(_, worst)| worst)
    }

    /// Each measure that is unknown, in words, and why it is.
    pub fn open_measures(&self) -> impl Iterator<Item = (String, &Limit)> {
        let worst_cases = self
            .measures
            .iter()
            .filter_map(|(measure, worst)| match worst {
                WorstCase::Unknown(limit) => Some((format!("worst-case {measure}"), limit)),
                _ => None,
            });
        worst_cases.chain(
            self.chances
                .open()
                .map(|(name, limit)| (name.to_owned(), limit)),
        )
    }

    /// Changes the reason of each measure that is unknown.
    pub fn explain_measures(&mut self, reason: impl Fn(&Limit) -> Limit) {
        for (_, worst) in &mut self.measures {
            if let WorstCase::Unknown(why) = worst {
                *why = reason(why);
            }
        }
        self.chances.explain(reason);
    }

    /// The answer for `property`, if the model has it.
    pub fn finding(&self, property: Property) -> Option<&Finding<Counterexample>> {
        self.findings
            .iter()
            .find(|(other, _)| *other == property)
            .map(|(_, finding)| finding)
    }
}

/// How a run covered the configurations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// It met a limit first.
    Nothing,
    /// It visited every one.
    Explicit,
    /// It proved that most moves lie on no cycle, and searched the rest.
    Reduced(Reduction),
    /// It used the automata that describe the rings of every size.
    AllSizes,
}

/// How much the reduction left to search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reduction {
    /// The moves of the rule tables that change a state.
    pub moves_before: u64,
    /// Those that may lie on a cycle.
    pub moves_after: u64,
    /// Whether all processes have one table, whose moves are counted once. Otherwise the moves of
    /// all processes are added up.
    pub shared_moves: bool,
    /// The configurations that the search for a livelock visited. Unless it was `exhausted`, this
    /// is a lower bound.
    pub visited: u64,
    /// Whether `visited` counts one configuration for all its rotations.
    pub up_to_rotation: bool,
    /// Whether that search went through all that the reduction left. It does not if it finds a
    /// livelock or meets a limit, nor start if stutters alone make a livelock.
    pub exhausted: bool,
}
