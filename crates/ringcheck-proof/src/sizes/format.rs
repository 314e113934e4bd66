//! The fields of a certificate for every ring size.

use ringcheck_base::Fairness;
use ringcheck_model::{Daemon, Pattern, Property};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The claim that a model has some properties on every ring from some size on, with the evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SizesCertificate {
    /// The lines of the model's source.
    pub model: Vec<String>,
    /// The least size. The claim is about all from here on that the `require` lines allow.
    pub from: usize,
    /// The consts that are overridden.
    pub consts: BTreeMap<String, i64>,
    /// The daemon that the claim is about.
    pub daemon: Daemon,
    /// The fairness that the claim is about.
    pub fairness: Fairness,
    /// The properties that hold. In a file they are all that the model has.
    pub properties: Vec<Property>,
    /// How the rings fall into families.
    pub pattern: Pattern,
    /// The evidence for each family, by ascending least size.
    pub families: Vec<FamilyProof>,
}

/// The evidence for one family of rings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FamilyProof {
    /// The size of its smallest ring.
    pub n: usize,
    /// Under an inferred L, a closed set within the target, as an automaton over the views in which
    /// both neighbours are in state 0. Without it, the target itself is closed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closed_set: Option<Vec<Transition>>,
    /// For each property that forbids some loops, the steps that leave none.
    pub loops: BTreeMap<Property, Vec<ProofStep>>,
}

/// A state, a letter and the next state. An automaton starts in state 0, and accepts the
/// configurations that it can read to the end.
pub type Transition = [u32; 3];

/// One of the two configurations of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    /// The one that it leaves.
    Old,
    /// The one that it reaches.
    New,
}

/// The order in which an automaton reads the processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From the first to the last.
    Forward,
    /// From the last to the first.
    Backward,
}

/// A change to the automaton of the steps that may lie on a forbidden loop. At first it has all
/// steps, and the feature of a process is the number of its view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "lowercase", deny_unknown_fields)]
pub enum ProofStep {
    /// Keeps the steps that begin and end outside L, or for `fairness` and `liveness`, inside it.
    Region,
    /// Marks the process that starves.
    Starve,
    /// Tags each process as frozen or moving.
    Tag,
    /// Makes each node remember how its ring closes.
    Close,
    /// Keeps the steps between configurations that an automaton over features accepts.
    Observe {
        /// It accepts this end of every step that is left.
        end: End,
        /// How it reads the ring.
        direction: Direction,
        /// The index of a transition is the new feature of a process that takes it.
        transitions: Vec<Transition>,
    },
    /// Drops the steps that lower the total weight, which none raises.
    Weight {
        /// Features and their weights. Any other weighs 0.
        weights: Vec<(u32, i64)>,
    },
}
