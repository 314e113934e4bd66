//! Numbers for values.

use indexmap::IndexSet;
use std::hash::Hash;
use std::ops::Index;

type Keys<K> = IndexSet<K, hashbrown::DefaultHashBuilder>;

/// Gives each key a number, in the order in which the keys are first seen.
pub struct Interner<K>(Keys<K>);

impl<K: Eq + Hash> Interner<K> {
    /// The number of `key`.
    #[inline]
    pub fn number(&mut self, key: K) -> u32 {
        let (number, _) = self.0.insert_full(key);
        u32::try_from(number).expect("four billion keys would not have fitted the memory")
    }

    /// The same, but it copies `key` only if that is new.
    #[inline]
    pub fn number_of(&mut self, key: &K) -> u32
    where
        K: Clone,
    {
        match self.0.get_index_of(key) {
            Some(number) => number as u32,
            None => self.number(key.clone()),
        }
    }

    /// Whether `key` has a number.
    pub fn contains(&self, key: &K) -> bool {
        self.0.contains(key)
    }

    /// The key with this number, if there is one yet.
    pub fn get(&self, number: usize) -> Option<&K> {
        self.0.get_index(number)
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no key.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The keys, by number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &K> {
        self.0.iter()
    }

    /// The same, for keeping.
    pub fn into_keys(self) -> Vec<K> {
        self.0.into_iter().collect()
    }
}

impl<K> Default for Interner<K> {
    fn default() -> Self {
        Self(Keys::default())
    }
}

impl<K> Index<usize> for Interner<K> {
    type Output = K;

    #[inline]
    fn index(&self, number: usize) -> &K {
        &self.0[number]
    }
}
