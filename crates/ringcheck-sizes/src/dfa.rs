//! Deterministic automata that read a configuration one process at a time.

use crate::Effort;
use crate::graph::{bisimulation, components};
use ringcheck_base::{Interner, Jagged, Limit};
use std::hash::Hash;

/// It starts in state 0, and accepts a
/// configuration if it can read all of it. Only the last process has letters that end a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dfa {
    /// State, letter and next state, ascending.
    pub transitions: Vec<[u32; 3]>,
    /// Where the transitions of each state begin.
    starts: Vec<usize>,
}

/// Where a letter leads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Next<S> {
    State(S),
    End,
}

impl Dfa {
    /// The automaton of these transitions, which are ascending.
    pub fn new(transitions: Vec<[u32; 3]>) -> Self {
        let states = transitions
            .iter()
            .map(|t| t[0].max(t[2]))
            .max()
            .unwrap_or(0)
            + 1;
        let start = |state| transitions.partition_point(|t| t[0] < state);
        Self {
            starts: (0..=states).map(start).collect(),
            transitions,
        }
    }

    /// The minimal form of the automaton that begins in `start`, with the transitions that `row`
    /// gives for each state, by ascending letter.
    pub fn explore<S: Clone + Eq + Hash>(
        start: S,
        mut row: impl FnMut(&S) -> Result<Vec<(u32, Next<S>)>, Limit>,
        effort: &Effort,
    ) -> Result<Self, Limit> {
        let mut states = Interner::default();
        states.number(Next::State(start));
        states.number(Next::End);
        let mut arcs = Jagged::new();
        while let Some(state) = states.get(arcs.len()) {
            let row = match state {
                Next::State(state) => row(state)?,
                Next::End => Vec::new(),
            };
            effort.edges(row.len(), arcs.items().len())?;
            arcs.push_list(
                (row.into_iter()).map(|(letter, to)| (letter.into(), states.number(to))),
            );
        }
        Self::minimal(&arcs, effort)
    }

    /// Drops the states that cannot reach the end, which is state 1, and merges the others.
    fn minimal(arcs: &Jagged<(u64, u32)>, effort: &Effort) -> Result<Self, Limit> {
        let pairs =
            (arcs.lists().zip(0..)).flat_map(|(row, from)| row.iter().map(move |a| (from, a.1)));
        let component = components(arcs.len(), pairs.chain([(1, 0)]).collect());
        let useful = |state: u32| component[state as usize] == component[1];
        let mut kept = Jagged::new();
        for row in arcs.lists() {
            kept.push_list(row.iter().copied().filter(|&(_, to)| useful(to)));
        }
        let blocks = bisimulation(&kept, vec![0; kept.len()], usize::MAX, effort)?;
        // Numbering the blocks breadth-first makes equal sets give equal automata.
        let (mut order, mut members, mut transitions) = (Interner::default(), vec![0], Vec::new());
        order.number(blocks[0]);
        for from in 0.. {
            let Some(&member) = members.get(from) else {
                break;
            };
            for &(letter, to) in &kept[member] {
                let next = order.number(blocks[to as usize]);
                if next as usize == members.len() {
                    members.push(to as usize);
                }
                transitions.push([from as u32, letter as u32, next]);
            }
        }
        Ok(Self::new(transitions))
    }

    pub fn states(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The transitions of `state`.
    pub fn row(&self, state: u32) -> &[[u32; 3]] {
        &self.transitions[self.starts[state as usize]..self.starts[state as usize + 1]]
    }

    /// The index in [`Self::transitions`] of the one that reads `letter` in `state`.
    pub fn transition(&self, state: u32, letter: u32) -> Option<usize> {
        let within = self.row(state).binary_search_by_key(&letter, |t| t[1]);
        Some(self.starts[state as usize] + within.ok()?)
    }

    pub fn next(&self, state: u32, letter: u32) -> Option<u32> {
        Some(self.transitions[self.transition(state, letter)?][2])
    }
}
