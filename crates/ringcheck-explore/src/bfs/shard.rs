//! One share of the states of a breadth-first search: a list, and a hash table into it.
//!
//! Nearly every lookup misses the cache. So the table is a plain array, in which one miss settles
//! a lookup and the misses of many lookups can overlap, which hashbrown does not allow.

use super::Node;
use crate::SearchTooLarge;
use crate::marks::locate;
use ringcheck_base::{Budget, Limit};
use std::hash::Hash;
use std::ops::Range;

/// The list grows by blocks of this many states, so that it is never copied.
const BLOCK: usize = 256;

/// A state as a step reaches it.
#[derive(Clone, Copy)]
pub struct Arrival<T> {
    pub state: T,
    /// The low half of its hash.
    pub hash: u32,
    pub parent: Node,
    pub asleep: u64,
}

pub struct Shard<T> {
    blocks: Vec<(Vec<T>, Vec<Node>)>,
    count: usize,
    /// The count at which the list or the table must grow.
    room: usize,
    /// Linear probing over 2^k slots. A slot has a state's index + 1 in its low k bits, and above
    /// them the bits of the hash that did not choose the place. An empty slot is 0.
    slots: Vec<u32>,
    /// The indices of the deepest complete level.
    pub level: Range<usize>,
    /// The sleep sets of the newest level. Older levels need none.
    pub asleep: Vec<u64>,
}

impl<T: Copy + Eq + Hash> Shard<T> {
    pub fn new() -> Self {
        Self {
            blocks: Vec::new(),
            count: 0,
            room: 0,
            slots: vec![0],
            level: 0..0,
            asleep: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn state(&self, index: usize) -> T {
        self.blocks[index / BLOCK].0[index % BLOCK]
    }

    pub fn parent(&self, index: usize) -> Node {
        self.blocks[index / BLOCK].1[index % BLOCK]
    }

    pub fn states(&self) -> impl Iterator<Item = T> {
        self.blocks.iter().flat_map(|block| &block.0).copied()
    }

    /// The index of `state`, or else the empty slot where it belongs.
    #[inline]
    pub fn find(&self, state: T, hash: u32) -> Result<usize, usize> {
        let mask = self.slots.len() - 1;
        let mut place = hash as usize & mask;
        while self.slots[place] != 0 {
            let index = (self.slots[place] as usize & mask) - 1;
            if (self.slots[place] ^ hash) as usize <= mask && self.state(index) == state {
                return Ok(index);
            }
            place = (place + 1) & mask;
        }
        Err(place)
    }

    /// Adds the states that are new, in order.
    #[inline]
    pub fn insert(&mut self, arrivals: &[Arrival<T>], budget: &Budget) -> Result<(), Limit> {
        // These loads depend on nothing, so the processor fetches their cache lines together.
        let slot =
            |arrival: &Arrival<T>| self.slots[arrival.hash as usize & (self.slots.len() - 1)];
        std::hint::black_box(arrivals.iter().fold(0, |all, arrival| all | slot(arrival)));
        for arrival in arrivals {
            if self.count == self.room {
                self.grow(budget)?;
            }
            match self.find(arrival.state, arrival.hash) {
                Ok(index) if index < self.level.end => {}
                Ok(index) => self.asleep[index - self.level.end] &= arrival.asleep,
                Err(place) => {
                    let (states, parents) = &mut self.blocks[self.count / BLOCK];
                    states.push(arrival.state);
                    parents.push(arrival.parent);
                    self.asleep.push(arrival.asleep);
                    self.slots[place] = slot_of(self.count, arrival.hash, self.slots.len());
                    self.count += 1;
                }
            }
        }
        Ok(())
    }

    /// Adds a block, and doubles the table if that would fill it more than three quarters.
    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Limit> {
        let room = self.count + BLOCK;
        if room > Node::MOST_IN_A_SHARD {
            return Err(Limit::method(SearchTooLarge::States));
        }
        let slots = (room * 4).div_ceil(3).next_power_of_two();
        budget.admit(((slots - self.slots.len()) * size_of::<u32>()) as u64)?;
        self.blocks
            .push((Vec::with_capacity(BLOCK), Vec::with_capacity(BLOCK)));
        self.room = room;
        if slots > self.slots.len() {
            // The list has all that is needed, so the old table can go first.
            self.slots = Vec::new();
            let mut table = vec![0; slots];
            for (index, state) in self.states().enumerate() {
                let hash = locate(&state).0 as u32;
                let mut place = hash as usize & (slots - 1);
                while table[place] != 0 {
                    place = (place + 1) & (slots - 1);
                }
                table[place] = slot_of(index, hash, slots);
            }
            self.slots = table;
        }
        Ok(())
    }
}

#[inline]
fn slot_of(index: usize, hash: u32, slots: usize) -> u32 {
    hash & !(slots as u32 - 1) | (index as u32 + 1)
}
