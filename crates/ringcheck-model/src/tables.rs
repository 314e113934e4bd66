//! A protocol placed on one ring.

use crate::{Census, Conditions, Instance, KindId, Local, Outcome, Process, Protocol, Term};
use crate::{RingCondition, Spec, Table};
use smallvec::SmallVec;
use std::sync::Arc;

/// The tables of a whole ring.
#[derive(Clone, Debug)]
pub struct Tables<O = Outcome> {
    protocol: Arc<Protocol<O>>,
    /// By process.
    kinds: Vec<KindId>,
    spec: Spec,
    conditions: Conditions,
}

impl<O> Tables<O> {
    pub(crate) fn new(instance: &Instance, protocol: Arc<Protocol<O>>, kinds: Vec<KindId>) -> Self {
        Self {
            protocol,
            kinds,
            spec: instance.spec,
            conditions: instance.conditions.clone(),
        }
    }

    /// The number of processes.
    #[inline]
    pub fn n(&self) -> usize {
        self.kinds.len()
    }

    /// The processes, from 0.
    #[inline]
    pub fn processes(
        &self,
    ) -> impl DoubleEndedIterator<Item = Process> + ExactSizeIterator + Clone + use<O> {
        Process::all(self.n())
    }

    /// What the model states about itself.
    #[inline]
    pub fn spec(&self) -> Spec {
        self.spec
    }

    /// The number of states of `process`.
    #[inline]
    pub fn states(&self, process: Process) -> usize {
        self.at(process).states
    }

    /// The kinds of process.
    pub fn protocol(&self) -> &Protocol<O> {
        &self.protocol
    }

    /// The ring conditions.
    #[inline]
    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    /// The outcome of the view of `process` in the configuration `x`.
    #[inline]
    pub fn outcome(&self, x: &[Local], process: Process) -> &O {
        &self.at(process)[process.view(x)]
    }

    /// The outcome of each process in the configuration `x`.
    #[inline]
    pub fn outcomes(&self, x: &[Local]) -> impl Iterator<Item = &O> {
        Process::all(x.len()).map(move |process| self.outcome(x, process))
    }

    /// The table of `process`.
    #[inline]
    pub fn at(&self, process: impl Into<Process>) -> &Table<O> {
        &self.protocol.kinds[self.kind(process.into())]
    }

    /// The kind of `process`. In a protocol that was made for this ring alone, kinds are numbered in
    /// the order of their first processes.
    #[inline]
    pub fn kind(&self, process: Process) -> KindId {
        self.kinds[process]
    }

    /// Whether there is one kind, so that rotation is a symmetry of the moves, the tokens and L.
    pub fn is_uniform(&self) -> bool {
        self.kinds.iter().all(|&kind| kind == self.kinds[0])
    }
}

impl Tables {
    /// Whether the configuration `x` meets `condition`.
    #[inline]
    pub fn meets(&self, x: &[Local], condition: &RingCondition) -> bool {
        condition.holds_in(x.len(), |process| &self.outcome(x, process).labels)
    }

    /// Whether `condition` is seen to hold after each single move from `x`, by counting again just
    /// the three views that the move changes. It never is if the condition reads more than one view.
    pub fn moves_keep(&self, x: &[Local], condition: &RingCondition) -> bool {
        let (mut census, mut movers) = (Census::new(condition), SmallVec::<[_; 8]>::new());
        for (process, outcome) in Process::enumerate(self.outcomes(x)) {
            census.change_bits(0, outcome.labels.bits);
            if outcome.privileged() {
                movers.push((process, outcome));
            }
        }
        let keeps = |mover: Process, next: Local| {
            let mut census = census.clone();
            // In a ring of two, both neighbours are one process.
            for &process in &mover.neighbourhood(x.len())[..x.len().min(3)] {
                let state = |member| if member == mover { next } else { x[member] };
                let after = &self.at(process)[process.neighbourhood(x.len()).map(state)];
                census.change_bits(self.outcome(x, process).labels.bits, after.labels.bits);
            }
            census.holds()
        };
        condition
            .terms()
            .iter()
            .all(|term| matches!(term, Term::View(_)))
            && (movers.iter()).all(|&(mover, it)| it.moves.iter().all(|it| keeps(mover, it.next)))
    }
}
