//! Breadth-first search, one level at a time.
//!
//! The states are split among shards by a fixed hash. A level is expanded in batches: first the
//! threads sort the successors of fixed chunks by shard, then each shard takes in its share in
//! chunk order. No lock is needed, and no order depends on the number of threads.

mod shard;

use crate::System;
use crate::marks::{SHARDS, locate};
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit};
use shard::{Arrival, Shard};
use std::hash::Hash;

/// The states that one thread expands in one go.
const CHUNK: usize = 1024;
/// The chunks whose successors are held at one time.
const BATCH: usize = 64;

/// A state that a [`Bfs`] has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(u32);

impl Node {
    const NONE: Self = Self(u32::MAX);
    const MOST_IN_A_SHARD: usize = u32::MAX as usize / SHARDS;

    fn new(shard: usize, index: usize) -> Self {
        Self((index * SHARDS + shard) as u32)
    }

    fn split(self) -> (usize, usize) {
        (self.0 as usize % SHARDS, self.0 as usize / SHARDS)
    }
}

/// The states within some number of steps of the roots, each with a shortest path to it.
pub struct Bfs<'a, S: System> {
    system: &'a S,
    budget: &'a Budget,
    shards: Vec<Shard<S::State>>,
    depth: usize,
}

impl<'a, S: System> Bfs<'a, S> {
    /// A search whose level 0 is `roots`.
    pub fn new(
        system: &'a S,
        roots: impl IntoIterator<Item = S::State>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let mut shards: Vec<_> = (0..SHARDS).map(|_| Shard::new()).collect();
        for root in roots {
            let (number, arrival) = arrive(root, Node::NONE, 0);
            shards[number].insert(&[arrival], budget)?;
        }
        let mut search = Self {
            system,
            budget,
            shards,
            depth: 0,
        };
        search.close_level();
        Ok(search)
    }

    /// The number of states reached so far.
    pub fn count(&self) -> u64 {
        self.shards.iter().map(|shard| shard.count() as u64).sum()
    }

    /// The distance of the current level from the roots.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Every state reached so far.
    pub fn states(&self) -> impl Iterator<Item = S::State> {
        self.shards.iter().flat_map(Shard::states)
    }

    /// The node of `state`, if it has been reached.
    pub fn node(&self, state: S::State) -> Option<Node> {
        let (hash, number) = locate(&state);
        let index = self.shards[number].find(state, hash as u32).ok()?;
        Some(Node::new(number, index))
    }

    /// A shortest path from a root to `node`, with both ends.
    pub fn path(&self, mut node: Node) -> Vec<S::State> {
        let mut path = Vec::new();
        while node != Node::NONE {
            let (shard, index) = node.split();
            path.push(self.shards[shard].state(index));
            node = self.shards[shard].parent(index);
        }
        path.reverse();
        path
    }

    /// The first state of the current level that satisfies `goal`.
    pub fn find(&self, goal: impl Fn(S::State) -> bool + Sync) -> Option<Node> {
        let in_shard = |(number, shard): (usize, &Shard<S::State>)| {
            let index = shard
                .level
                .clone()
                .find(|&index| goal(shard.state(index)))?;
            Some(Node::new(number, index))
        };
        let shards = self.shards.par_iter().enumerate();
        shards.with_min_len(self.grain()).find_map_first(in_shard)
    }

    /// Goes on to a nearest state that satisfies `goal`. `None` means that none is reachable.
    pub fn run_until(
        &mut self,
        goal: impl Fn(S::State) -> bool + Sync,
    ) -> Result<Option<Node>, Limit> {
        loop {
            if let Some(node) = self.find(&goal) {
                return Ok(Some(node));
            }
            if !self.advance()? {
                return Ok(None);
            }
        }
    }

    /// Goes one level deeper, and says whether it holds any state. After an error the search can
    /// be read, but not continued.
    pub fn advance(&mut self) -> Result<bool, Limit> {
        self.deepen().map_err(|limit| match limit {
            // Which thread is refused first is a matter of timing. That one is refused is not.
            Limit::Memory { allowed, .. } => Limit::Memory {
                needed: allowed.saturating_add(1),
                allowed,
            },
            other => other,
        })
    }

    fn deepen(&mut self) -> Result<bool, Limit> {
        let grain = self.grain();
        let width = self.width();
        self.budget
            .admit((width * size_of::<(Node, u64)>()) as u64)?;
        let mut level = Vec::with_capacity(width);
        for (number, shard) in self.shards.iter_mut().enumerate() {
            let nodes = shard.level.clone().map(|index| Node::new(number, index));
            level.extend(nodes.zip(shard.asleep.drain(..)));
        }
        let mut buffers: Vec<Expansion<S::State>> = Vec::new();
        buffers.resize_with(width.div_ceil(CHUNK).min(BATCH), Default::default);
        for batch in level.chunks(CHUNK * BATCH) {
            let expanded = &mut buffers[..batch.len().div_ceil(CHUNK)];
            let chunks = batch.par_chunks(CHUNK).zip(&mut *expanded);
            chunks.try_for_each(|(chunk, into)| self.expand(chunk, into))?;
            let shards = self.shards.par_iter_mut().enumerate().with_min_len(grain);
            shards.try_for_each(|(number, shard)| {
                let mut share = expanded.iter().map(|chunk| &chunk[number]);
                share.try_for_each(|arrivals| shard.insert(arrivals, self.budget))
            })?;
            self.budget.advance(batch.len() as u64)?;
            // Tables that grow leave gaps in the heap, which the allocator's count does not show.
            if batch.len() > CHUNK {
                self.budget.check_resident()?;
            }
        }
        self.close_level();
        self.depth += 1;
        Ok(self.width() > 0)
    }

    fn expand(&self, chunk: &[(Node, u64)], into: &mut Expansion<S::State>) -> Result<(), Limit> {
        into.iter_mut().for_each(Vec::clear);
        let mut unchecked = 0;
        for &(parent, asleep) in chunk {
            let (shard, index) = parent.split();
            let from = self.shards[shard].state(index);
            self.system.successors_awake(from, asleep, |state, asleep| {
                let (number, arrival) = arrive(state, parent, asleep);
                into[number].push(arrival);
                unchecked += 1;
            });
            if unchecked > CHUNK {
                unchecked = 0;
                self.budget.check()?;
            }
        }
        Ok(())
    }

    fn close_level(&mut self) {
        for shard in &mut self.shards {
            shard.level = shard.level.end..shard.count();
        }
    }

    fn width(&self) -> usize {
        self.shards.iter().map(|shard| shard.level.len()).sum()
    }

    /// The fewest shards for one thread: a small level is not worth waking another.
    fn grain(&self) -> usize {
        if self.width() < CHUNK { SHARDS } else { 1 }
    }
}

/// The shard of `state`, and what that shard needs to know.
#[inline]
fn arrive<T: Hash>(state: T, parent: Node, asleep: u64) -> (usize, Arrival<T>) {
    let (hash, number) = locate(&state);
    let hash = hash as u32;
    (
        number,
        Arrival {
            state,
            hash,
            parent,
            asleep,
        },
    )
}

/// The successors of one chunk, by shard.
type Expansion<T> = [Vec<Arrival<T>>; SHARDS];
