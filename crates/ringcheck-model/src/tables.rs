//! A protocol placed on one ring.

use crate::{Conditions, Local, Outcome, Protocol, RingCondition, Spec, Table};
use std::sync::Arc;

/// The tables of a whole ring.
#[derive(Clone, Debug)]
pub struct Tables {
    pub(crate) protocol: Arc<Protocol>,
    /// For each position, its kind in the protocol.
    pub(crate) kinds: Vec<u16>,
    pub(crate) spec: Spec,
    pub(crate) conditions: Conditions,
}

impl Tables {
    /// The number of processes.
    #[inline]
    pub fn n(&self) -> usize {
        self.kinds.len()
    }

    /// What the model states about itself.
    #[inline]
    pub fn spec(&self) -> Spec {
        self.spec
    }

    /// The number of states of the process at `position`.
    #[inline]
    pub fn states(&self, position: usize) -> usize {
        self.at(position).states
    }

    /// The kinds of process.
    pub fn protocol(&self) -> &Protocol {
        &self.protocol
    }

    /// The ring conditions.
    #[inline]
    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    /// The outcome of the view of `process` in the configuration `x`.
    #[inline]
    pub fn outcome(&self, x: &[Local], process: usize) -> &Outcome {
        let left = if process == 0 { x.len() } else { process } - 1;
        let right = if process + 1 == x.len() {
            0
        } else {
            process + 1
        };
        self.at(process).outcome(x[left], x[process], x[right])
    }

    /// The outcome of each process in the configuration `x`.
    #[inline]
    pub fn outcomes(&self, x: &[Local]) -> impl Iterator<Item = &Outcome> {
        (0..x.len()).map(move |process| self.outcome(x, process))
    }

    /// Whether the configuration `x` meets `condition`.
    #[inline]
    pub fn meets(&self, x: &[Local], condition: &RingCondition) -> bool {
        condition.holds_in(x.len(), |process| &self.outcome(x, process).labels)
    }

    /// The table of the process at `position`.
    #[inline]
    pub fn at(&self, position: usize) -> &Table {
        &self.protocol.kinds[self.kind(position)]
    }

    /// Positions of one kind share a table: they have the same rules, and the same domains for the
    /// left, own and right state. Kinds are numbered from 0 in the order of their first positions.
    #[inline]
    pub fn kind(&self, position: usize) -> usize {
        self.kinds[position].into()
    }

    /// Whether there is one kind, so that rotation is a symmetry of the moves, the tokens and L.
    pub fn is_uniform(&self) -> bool {
        self.kinds.iter().all(|&kind| kind == self.kinds[0])
    }
}
