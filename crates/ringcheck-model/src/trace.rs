//! Executions and counterexamples, in a form that needs no tables to be read.

use crate::{Configuration, Process};
use serde::{Deserialize, Serialize};

/// One process moving by one rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Firing {
    /// Who moves.
    pub process: Process,
    /// The rule's name, as [`Instance::rule_name`](crate::Instance::rule_name) gives it.
    pub rule: String,
}

/// A finite execution, or one that ends in a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// The names of the variables, in declared order.
    pub variables: Vec<String>,
    /// One more than there are steps.
    pub configurations: Vec<Configuration>,
    /// The moves that lead from each configuration to the next.
    pub steps: Vec<Vec<Firing>>,
    /// The index of the configuration that the last one repeats.
    pub loop_start: Option<usize>,
}

/// The evidence that a property fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counterexample {
    /// One configuration, one step, or a loop, as the [`Obligation`](crate::Obligation) that it breaks.
    pub trace: Trace,
    /// The process that starves, for `fairness` and `liveness`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub process: Option<Process>,
    /// For a livelock under an inferred L: a path from a configuration of the loop to one that misses
    /// the target, which shows that the loop lies outside L.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub escape: Option<Trace>,
    /// Where chance has a say, the set that the loop goes through and that no coin can leave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub end_component: Vec<Member>,
}

/// A configuration of an end component.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// The values of every process.
    pub configuration: Configuration,
    /// The steps that the daemon takes there, in turn. The random daemon has no choice, and so none.
    pub choices: Vec<Vec<Firing>>,
}
