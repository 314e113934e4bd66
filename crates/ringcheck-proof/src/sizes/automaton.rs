//! Sets of steps as automata. An edge is one process, and a step is a path that leaves a **seam**,
//! which is a node between the last process and the first, and comes back to that seam.

use super::Direction;
use crate::Rejection;
use hashbrown::HashMap;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use ringcheck_base::{Budget, Interner, Limit};
use std::hash::Hash;

/// The most edges of one automaton.
const MOST_EDGES: usize = 1 << 25;

#[derive(Debug, thiserror::Error)]
#[error("the checker's automata have at most {MOST_EDGES} edges")]
struct AutomatonTooLarge;

/// What one process does: its features before and after the step, and whether it moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Letter {
    pub old: u32,
    pub new: u32,
    pub moved: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LetterEdge {
    pub source: u32,
    pub letter: Letter,
    pub target: u32,
}

/// The ways in which a machine can read a letter: what it makes of it, and its next state.
type Ways = Vec<(Letter, u64)>;

#[derive(Clone)]
pub(super) struct Automaton {
    /// The seams are the nodes below this.
    pub seams: u32,
    pub nodes: u32,
    /// Ascending.
    pub edges: Vec<LetterEdge>,
}

/// The strongly connected component of each vertex.
pub(super) fn components(vertices: usize, arcs: impl Iterator<Item = (u32, u32)>) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    (0..vertices).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(arcs.dedup());
    let mut component = vec![0; vertices];
    for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        members
            .iter()
            .for_each(|member| component[member.index()] = number);
    }
    component
}

/// Fails if an automaton of so many edges is too large, or the time is up.
pub(super) fn admit(edges: usize, budget: &Budget) -> Result<(), Rejection> {
    if edges > MOST_EDGES {
        return Err(Limit::method(AutomatonTooLarge).into());
    }
    Ok(budget.check()?)
}

impl Automaton {
    /// All that can be reached from `seams`, which must differ, where `edges` lists the edges that
    /// leave a node.
    pub fn explore<N: Copy + Eq + Hash>(
        seams: Vec<N>,
        mut edges: impl FnMut(N, &mut Vec<(Letter, N)>) -> Result<(), Rejection>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let mut numbers: HashMap<N, u32> = seams.iter().copied().zip(0..).collect();
        let mut automaton = Self {
            seams: seams.len() as u32,
            nodes: 0,
            edges: Vec::new(),
        };
        let (mut found, mut leaving) = (seams, Vec::new());
        while let Some(&node) = found.get(automaton.nodes as usize) {
            admit(automaton.edges.len(), budget)?;
            edges(node, &mut leaving)?;
            for (letter, next) in leaving.drain(..) {
                let target = *numbers.entry(next).or_insert_with(|| {
                    found.push(next);
                    found.len() as u32 - 1
                });
                automaton.edges.push(LetterEdge {
                    source: automaton.nodes,
                    letter,
                    target,
                });
            }
            automaton.nodes += 1;
        }
        automaton.trim();
        automaton.edges.sort_unstable();
        Ok(automaton)
    }

    pub fn leaving(&self, node: u32) -> &[LetterEdge] {
        let start = |node| self.edges.partition_point(|edge| edge.source < node);
        &self.edges[start(node)..start(node + 1)]
    }

    /// Runs a machine beside it. The machine leaves a seam in any of the states `starts`, and `read`
    /// lists the ways in which it can read a letter. `finish` turns its state at the end of a ring
    /// into the one in which it must have started, or rejects the step.
    pub fn product(
        &self,
        starts: &[u64],
        read: &dyn Fn(u64, Letter, &mut Ways),
        finish: &dyn Fn(u64) -> Option<u64>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let seams = (0..self.seams).cartesian_product(starts.iter().copied());
        let mut ways = Vec::new();
        let edges = |(node, state): (u32, u64), edges: &mut Vec<_>| {
            for edge in self.leaving(node) {
                read(state, edge.letter, &mut ways);
                for (letter, next) in ways.drain(..) {
                    let next = if edge.target < self.seams {
                        finish(next)
                    } else {
                        Some(next)
                    };
                    edges.extend(next.map(|next| (letter, (edge.target, next))));
                }
            }
            Ok(())
        };
        Self::explore(seams.collect(), edges, budget)
    }

    /// The same steps with a single seam. Each other node remembers which seam its path left.
    pub fn close(&self, budget: &Budget) -> Result<Self, Rejection> {
        let edges = |here: Option<(u32, u32)>, edges: &mut Vec<_>| {
            let seams = (0..self.seams).map(|seam| (seam, seam));
            for (seam, node) in here.map_or_else(|| seams.collect(), |here| vec![here]) {
                for edge in self.leaving(node) {
                    if edge.target >= self.seams {
                        edges.push((edge.letter, Some((seam, edge.target))));
                    } else if edge.target == seam {
                        edges.push((edge.letter, None));
                    }
                }
            }
            Ok(())
        };
        Self::explore(vec![None], edges, budget)
    }

    /// Turns the edges round if `direction` is backward.
    pub fn face(&mut self, direction: Direction) {
        if direction == Direction::Backward {
            for edge in &mut self.edges {
                (edge.source, edge.target) = (edge.target, edge.source);
            }
            self.edges.sort_unstable();
        }
    }

    /// Keeps the edges that lie on a cycle through a seam, as all those of a step do.
    pub fn trim(&mut self) {
        let arcs = self.edges.iter().map(|edge| (edge.source, edge.target));
        let component = components(self.nodes as usize, arcs);
        let mut has_seam = vec![false; component.len()];
        (0..self.seams).for_each(|seam| has_seam[component[seam as usize]] = true);
        self.edges.retain(|edge| {
            let (from, to) = (
                component[edge.source as usize],
                component[edge.target as usize],
            );
            from == to && has_seam[from]
        });
    }

    /// Merges the nodes, other than seams, whose edges have the same letters and lead to merged
    /// nodes, and then does the same backwards. No step is lost, as every path is still one.
    pub fn merge(&mut self, budget: &Budget) -> Result<(), Rejection> {
        for _ in 0..2 {
            let mut blocks: Vec<_> = (0..self.nodes).map(|node| node.min(self.seams)).collect();
            let mut count = 0;
            loop {
                budget.check()?;
                let mut signatures = Interner::default();
                let mut rest = &self.edges[..];
                let finer = (0..self.nodes).map(|node| {
                    let leaving = rest.iter().take_while(|edge| edge.source == node);
                    let mut arcs: Vec<_> = leaving
                        .map(|e| (e.letter, blocks[e.target as usize]))
                        .collect();
                    rest = &rest[arcs.len()..];
                    arcs.sort_unstable();
                    arcs.dedup();
                    signatures.number((blocks[node as usize], arcs))
                });
                blocks = finer.collect();
                if std::mem::replace(&mut count, signatures.len()) == count {
                    break;
                }
            }
            // Each pass turns the edges round, so the second puts them right.
            for edge in &mut self.edges {
                (edge.source, edge.target) =
                    (blocks[edge.target as usize], blocks[edge.source as usize]);
            }
            self.nodes = count as u32;
            self.edges.sort_unstable();
            self.edges.dedup();
        }
        Ok(())
    }
}
