//! What a run found.

use crate::{Chances, Engine, NoCertificate};
use num_bigint::BigUint;
use ringcheck_base::{Finding, Limit, Verdict};
use ringcheck_model::{Counterexample, Property, Trace};
use ringcheck_proof::Certificate;

/// The result of [`verify`](crate::verify).
#[derive(Clone, Debug)]
pub struct Report {
    /// The engine that was used.
    pub engine: Engine,
    /// The number of configurations.
    pub configurations: BigUint,
    /// The number of legitimate ones, if they were enumerated.
    pub legitimate: Option<BigUint>,
    /// The answer for each property of the model.
    pub findings: Vec<(Property, Finding<Counterexample>)>,
    /// How the configurations were covered.
    pub coverage: Coverage,
    /// The worst-case steps, if they were asked for.
    pub steps: Option<Steps>,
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

/// The most steps that an execution takes to reach the legitimate set, with fairness ignored.
#[derive(Clone, Debug, PartialEq)]
pub enum Steps {
    /// Every execution gets there.
    Bounded {
        /// The most steps that it takes.
        worst_case: usize,
        /// The details, if they were asked for.
        distances: Option<Distances>,
    },
    /// A deadlock or a cycle lies outside the legitimate set.
    Unbounded,
    /// A limit was met.
    Unknown(Limit),
}

/// How far the configurations are from the legitimate set, in the worst case.
#[derive(Clone, Debug, PartialEq)]
pub struct Distances {
    /// The number of configurations with each worst case, from 0 steps up to the greatest.
    pub histogram: Vec<u64>,
    /// An execution of the greatest length, unless that is 0 or there was no memory to find one.
    pub execution: Option<Trace>,
}
