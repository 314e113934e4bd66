//! Breadth-first search, one level at a time.
//!
//! The states are split among shards by a fixed hash. A level is expanded in batches: first the
//! threads sort the successors of fixed chunks by shard, then each shard takes in its share in
//! chunk order. No lock is needed, and no order depends on the number of threads.

use crate::System;
use crate::marks::{SHARDS, locate};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit, Reservation};
use std::hash::Hash;
use std::ops::Range;

/// The states that one thread expands in one go.
const CHUNK: usize = 1024;
/// The chunks whose successors are held at one time.
const BATCH: usize = 32;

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

struct Shard<T> {
    states: Vec<T>,
    parents: Vec<Node>,
    table: HashTable<u32>,
    /// The indices of the deepest complete level.
    level: Range<usize>,
    memory: Reservation,
}

impl<T: Copy + Eq + Hash> Shard<T> {
    #[inline]
    fn insert(&mut self, state: T, parent: Node) -> Result<(), Limit> {
        if self.states.len() == self.states.capacity().min(self.table.capacity()) {
            self.grow()?;
        }
        let states = &self.states;
        let same = |&index: &u32| states[index as usize] == state;
        let rehash = |&index: &u32| locate(&states[index as usize]).0;
        if let Entry::Vacant(entry) = self.table.entry(locate(&state).0, same, rehash) {
            entry.insert(states.len() as u32);
            self.states.push(state);
            self.parents.push(parent);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Limit> {
        let more = self.states.len() / 4 + 32;
        let room = self.states.len() + more;
        if room > Node::MOST_IN_A_SHARD {
            return Err(Limit::Method(
                "a search holds at most three billion states".into(),
            ));
        }
        let arrays = room * (size_of::<T>() + size_of::<Node>());
        self.memory
            .resize((arrays + 3 * self.table.allocation_size()) as u64)?;
        self.states.reserve_exact(more);
        self.parents.reserve_exact(more);
        self.table
            .reserve(more, |&index| locate(&self.states[index as usize]).0);
        self.memory
            .resize((arrays + self.table.allocation_size()) as u64)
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
        let mut shards = Vec::with_capacity(SHARDS);
        for _ in 0..SHARDS {
            let (states, parents, table) = Default::default();
            shards.push(Shard {
                states,
                parents,
                table,
                level: 0..0,
                memory: budget.reserve(0)?,
            });
        }
        for root in roots {
            shards[locate(&root).1].insert(root, Node::NONE)?;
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
        self.shards
            .iter()
            .map(|shard| shard.states.len() as u64)
            .sum()
    }

    /// The distance of the current level from the roots.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Every state reached so far.
    pub fn states(&self) -> impl Iterator<Item = S::State> {
        self.shards
            .iter()
            .flat_map(|shard| shard.states.iter().copied())
    }

    /// The node of `state`, if it has been reached.
    pub fn node(&self, state: S::State) -> Option<Node> {
        let (hash, number) = locate(&state);
        let shard = &self.shards[number];
        let index = shard
            .table
            .find(hash, |&index| shard.states[index as usize] == state)?;
        Some(Node::new(number, *index as usize))
    }

    /// A shortest path from a root to `node`, with both ends.
    pub fn path(&self, mut node: Node) -> Vec<S::State> {
        let mut path = Vec::new();
        while node != Node::NONE {
            let (shard, index) = node.split();
            path.push(self.shards[shard].states[index]);
            node = self.shards[shard].parents[index];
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
                .find(|&index| goal(shard.states[index]))?;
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
        let grain = self.grain();
        let level = self.shards.iter().enumerate();
        let level = level.flat_map(|(number, shard)| {
            shard
                .level
                .clone()
                .map(move |index| Node::new(number, index))
        });
        let _level_memory = self
            .budget
            .reserve((self.width() * size_of::<Node>()) as u64)?;
        let level: Vec<Node> = level.collect();
        for batch in level.chunks(CHUNK * BATCH) {
            let expanded: Vec<Expansion<S::State>> = batch
                .par_chunks(CHUNK)
                .map(|chunk| self.expand(chunk))
                .collect::<Result<_, _>>()?;
            let shards = self.shards.par_iter_mut().enumerate().with_min_len(grain);
            shards.try_for_each(|(number, shard)| {
                let mut share = expanded.iter().flat_map(|chunk| &chunk.by_shard[number]);
                share.try_for_each(|&(state, parent)| shard.insert(state, parent))
            })?;
            self.budget.advance(batch.len() as u64)?;
        }
        self.close_level();
        self.depth += 1;
        Ok(self.width() > 0)
    }

    fn expand(&self, chunk: &[Node]) -> Result<Expansion<S::State>, Limit> {
        let mut by_shard: [Vec<(S::State, Node)>; SHARDS] = Default::default();
        let mut memory = self.budget.reserve(0)?;
        let (mut held, mut reserved) = (0, 0);
        for &node in chunk {
            let (shard, index) = node.split();
            self.system
                .successors(self.shards[shard].states[index], |next, _| {
                    by_shard[locate(&next).1].push((next, node));
                    held += 1;
                });
            if held > reserved + CHUNK {
                reserved = held;
                memory.resize((2 * held * size_of::<(S::State, Node)>()) as u64)?;
                self.budget.check_time()?;
            }
        }
        Ok(Expansion {
            by_shard,
            _memory: memory,
        })
    }

    fn close_level(&mut self) {
        for shard in &mut self.shards {
            shard.level = shard.level.end..shard.states.len();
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

/// The successors of one chunk, each with its parent.
struct Expansion<T> {
    by_shard: [Vec<(T, Node)>; SHARDS],
    _memory: Reservation,
}
