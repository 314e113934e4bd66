//! A set of steps of all the rings of a family, as one automaton.
//!
//! An edge is one process, with its feature before and after the step. A node is a link between two
//! neighbours, and the **seams** are the nodes between the last process and the first. A step is a
//! path that leaves a seam and comes back to the same one.

use crate::Effort;
use crate::graph::{bisimulation, components};
use ringcheck_base::{Interner, Jagged, Limit};
use ringcheck_proof::sizes::{Direction, End};

/// One process in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub source: u32,
    pub target: u32,
    pub old: u32,
    pub new: u32,
    pub moved: bool,
}

impl Edge {
    pub fn feature(&self, end: End) -> u32 {
        match end {
            End::Old => self.old,
            End::New => self.new,
        }
    }
}

/// What a process does all along a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Untagged,
    Frozen,
    Moving,
}

/// What the rules need to know of a feature. The rest is in its number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feature {
    pub view: u32,
    pub tag: Tag,
}

#[derive(Clone, Debug)]
pub(crate) struct Steps {
    /// The seams are the first nodes.
    pub seams: u32,
    pub nodes: u32,
    pub edges: Vec<Edge>,
    pub features: Vec<Feature>,
}

/// A way in which a [`Companion`] reads an edge.
pub(crate) struct ObservedEdge {
    pub state: u64,
    pub old: u32,
    pub new: u32,
}

/// Runs beside the automaton, to drop steps or to refine their features.
pub(crate) struct Companion<'a> {
    /// Each seam is split into so many.
    pub copies: u32,
    /// The state in which it leaves a seam, given the seam and the copy.
    pub start: &'a dyn Fn(u32, u32) -> u64,
    /// Lists the ways to read an edge in a state.
    pub read: &'a dyn Fn(u64, &Edge, &mut Vec<ObservedEdge>),
    /// The copy of a seam at which it arrives in a state, if it may.
    pub finish: &'a dyn Fn(u64, u32) -> Option<u32>,
}

impl Steps {
    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    /// The edges that leave each node.
    pub fn leaving(&self) -> Jagged<Edge> {
        Jagged::grouped(self.nodes as usize, |lists| {
            for edge in self.edges.iter().rev() {
                lists.put(edge.source as usize, *edge);
            }
        })
    }

    /// The steps that `machine` can read, with the `features` that it gives them.
    pub fn product(
        &self,
        machine: &Companion,
        features: Vec<Feature>,
        effort: &Effort,
    ) -> Result<Self, Limit> {
        let leaving = self.leaving();
        let seams = self.seams * machine.copies;
        let mut inner = Interner::default();
        let (mut edges, mut readings) = (Vec::new(), Vec::new());
        let mut source = 0;
        while source < seams + inner.len() as u32 {
            let (node, state) = match source.checked_sub(seams) {
                Some(index) => inner[index as usize],
                None => {
                    let seam = source / machine.copies;
                    (seam, (machine.start)(seam, source % machine.copies))
                }
            };
            let before = edges.len();
            for edge in &leaving[node as usize] {
                (machine.read)(state, edge, &mut readings);
                for ObservedEdge { state, old, new } in readings.drain(..) {
                    let target = if edge.target >= self.seams {
                        seams + inner.number((edge.target, state))
                    } else if let Some(copy) = (machine.finish)(state, edge.target) {
                        edge.target * machine.copies + copy
                    } else {
                        continue;
                    };
                    edges.push(Edge {
                        source,
                        target,
                        old,
                        new,
                        moved: edge.moved,
                    });
                }
            }
            let work = leaving[node as usize].len() + edges.len() - before;
            effort.edges(work, edges.len())?;
            source += 1;
        }
        let mut product = Self {
            seams,
            nodes: source,
            edges,
            features,
        };
        product.trim(effort)?;
        Ok(product)
    }

    /// Drops the edges that lie on no cycle through a seam.
    pub fn trim(&mut self, effort: &Effort) -> Result<(), Limit> {
        effort.edges(2 * self.edges.len(), 0)?;
        let arcs = self.edges.iter().map(|e| (e.source, e.target)).collect();
        let component = components(self.nodes as usize, arcs);
        let mut has_seam = vec![false; component.len()];
        for &component in &component[..self.seams as usize] {
            has_seam[component as usize] = true;
        }
        self.edges.retain(|edge| {
            let [from, to] = [edge.source, edge.target].map(|node| component[node as usize]);
            from == to && has_seam[from as usize]
        });
        let mut used = vec![false; component.len()];
        (self.edges.iter()).for_each(|edge| used[edge.source as usize] = true);
        let mut count = 0;
        let number = |&used: &bool| {
            count += u32::from(used);
            count - u32::from(used)
        };
        let numbers: Vec<_> = used.iter().map(number).collect();
        self.seams = numbers.get(self.seams as usize).map_or(count, |&n| n);
        self.rename(&numbers, count);
        Ok(())
    }

    /// Merges the nodes that have the same future, and then those that have the same past. The
    /// seams stay apart, so the paths between any two of them spell the same words as before.
    pub fn merge(&mut self, effort: &Effort) -> Result<(), Limit> {
        for forward in [true, false] {
            let arcs = Jagged::grouped(self.nodes as usize, |lists| {
                for edge in &self.edges {
                    let label = u64::from(edge.old) << 33
                        | u64::from(edge.new) << 1
                        | u64::from(edge.moved);
                    match forward {
                        true => lists.put(edge.source as usize, (label, edge.target)),
                        false => lists.put(edge.target as usize, (label, edge.source)),
                    }
                }
            });
            let blocks = (0..self.nodes).map(|node| node.min(self.seams)).collect();
            let blocks = bisimulation(&arcs, blocks, usize::MAX, effort)?;
            self.rename(&blocks, blocks.iter().max().map_or(0, |last| last + 1));
            effort.edges(self.edges.len(), 0)?;
            self.edges.sort_unstable();
            self.edges.dedup();
        }
        Ok(())
    }

    /// Turns the edges round if `direction` is backward. Doing so again puts them right.
    pub fn facing(mut self, direction: Direction) -> Self {
        if direction == Direction::Backward {
            for edge in &mut self.edges {
                std::mem::swap(&mut edge.source, &mut edge.target);
            }
        }
        self
    }

    /// Gives each node a new number, below `nodes`.
    pub fn rename(&mut self, numbers: &[u32], nodes: u32) {
        for edge in &mut self.edges {
            edge.source = numbers[edge.source as usize];
            edge.target = numbers[edge.target as usize];
        }
        self.nodes = nodes;
    }

    /// The edges of a step of the smallest ring that has one. There must be a single seam.
    pub fn shortest(&self) -> Option<Vec<Edge>> {
        let leaving = self.leaving();
        let mut arrivals = vec![None; self.nodes as usize];
        let mut queue = std::collections::VecDeque::from_iter(0..self.seams);
        while let Some(node) = queue.pop_front() {
            for edge in &leaving[node as usize] {
                if edge.target == 0 {
                    let before = |edge: &Edge| arrivals[edge.source as usize];
                    let mut path: Vec<_> = std::iter::successors(Some(*edge), before).collect();
                    path.reverse();
                    return Some(path);
                }
                if arrivals[edge.target as usize].is_none() {
                    arrivals[edge.target as usize] = Some(*edge);
                    queue.push_back(edge.target);
                }
            }
        }
        None
    }
}
