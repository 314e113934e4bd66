//! Growing sets of states that several threads share.

use bitvec::vec::BitVec;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use ringcheck_base::{Budget, Limit};
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

/// A set that only grows.
pub trait Marks<S> {
    /// Whether `state` is marked.
    fn contains(&self, state: S) -> bool;
    /// Marks `state`.
    fn insert(&self, state: S);
}

/// One bit for each number below a bound.
pub struct DenseMarks {
    bits: BitVec<AtomicU64>,
}

impl DenseMarks {
    /// An empty set of numbers below `bound`.
    pub fn new(bound: u64, budget: &Budget) -> Result<Self, Limit> {
        Self::from_words(bound, |_| 0, budget)
    }

    /// A set of numbers below `bound` that holds 64 i + j if bit j of `word(i)` is set.
    pub fn from_words(
        bound: u64,
        word: impl Fn(usize) -> u64,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        budget.admit(bound / 8)?;
        let words = (0..bound.div_ceil(64) as usize).map(|index| AtomicU64::new(word(index)));
        Ok(Self {
            bits: BitVec::from_vec(words.collect()),
        })
    }

    /// Adds these `marks` to [`Self::word`].
    #[inline]
    pub fn insert_word(&self, index: usize, marks: u64) {
        // Reading is much cheaper than a locked write.
        if marks & !self.word(index) != 0 {
            self.bits.as_raw_slice()[index].fetch_or(marks, Relaxed);
        }
    }

    /// The marks of the 64 numbers from 64 `index` on.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.bits.as_raw_slice()[index].load(Relaxed)
    }
}

impl Marks<u64> for DenseMarks {
    #[inline]
    fn contains(&self, state: u64) -> bool {
        self.word(state as usize / 64) >> (state % 64) & 1 == 1
    }

    #[inline]
    fn insert(&self, state: u64) {
        self.insert_word(state as usize / 64, 1 << (state % 64));
    }
}

/// The number of parts of a shared hash table.
pub(crate) const SHARDS: usize = 32;

/// A hash that is the same in every run, and the shard that it selects. The shard comes from bits
/// that hashbrown uses for neither its tags nor its buckets.
#[inline]
pub(crate) fn locate(state: &impl Hash) -> (u64, usize) {
    let hash = FixedState::default().hash_one(state);
    (hash, (hash >> 40) as usize % SHARDS)
}

/// A hash set, for states that lie far apart.
pub struct SparseMarks<S> {
    shards: Vec<Mutex<HashTable<S>>>,
}

impl<S> Default for SparseMarks<S> {
    fn default() -> Self {
        let shards = (0..SHARDS).map(|_| Mutex::default()).collect();
        Self { shards }
    }
}

impl<S> SparseMarks<S> {
    /// The number of marked states.
    pub fn count(&self) -> u64 {
        (0..SHARDS).map(|shard| self.lock(shard).len() as u64).sum()
    }

    fn lock(&self, shard: usize) -> MutexGuard<'_, HashTable<S>> {
        self.shards[shard]
            .lock()
            .expect("no thread panics with the lock")
    }
}

impl<S: Copy + Eq + Hash> Marks<S> for SparseMarks<S> {
    #[inline]
    fn contains(&self, state: S) -> bool {
        let (hash, shard) = locate(&state);
        self.lock(shard)
            .find(hash, |&other| other == state)
            .is_some()
    }

    #[inline]
    fn insert(&self, state: S) {
        let (hash, shard) = locate(&state);
        self.lock(shard)
            .entry(hash, |&other| other == state, |other| locate(other).0)
            .or_insert(state);
    }
}
