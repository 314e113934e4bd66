//! The unit of bit-parallel work.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// One cache line of bits. The compiler turns its word-by-word operations into vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub(in crate::explicit) struct Tile(pub [u64; Tile::WORDS]);

impl Tile {
    pub const WORDS: usize = 8;
    pub const BITS: usize = 64 * Self::WORDS;
    pub const EMPTY: Self = Self([0; Self::WORDS]);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    pub fn get(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn flip(&mut self, bit: usize) {
        self.0[bit / 64] ^= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        let mut tile = Self::EMPTY;
        for (index, slot) in tile.0.iter_mut().enumerate() {
            *slot = word(index);
        }
        tile
    }
}

/// The indices of the set bits of `tiles`, in order.
pub(super) fn ones(tiles: &[Tile]) -> Ones<'_> {
    Ones {
        tiles,
        taken: 0,
        rest: 0,
    }
}

/// See [`ones`].
pub(in crate::explicit) struct Ones<'a> {
    tiles: &'a [Tile],
    /// The words that have been begun, and what is left of the last.
    taken: usize,
    rest: u64,
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            self.rest = self.tiles.get(self.taken / Tile::WORDS)?.0[self.taken % Tile::WORDS];
            self.taken += 1;
        }
        let bit = self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some((self.taken - 1) * 64 + bit)
    }
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl $operator for Tile {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|index| self.0[index].$method(other.0[index]))
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl Not for Tile {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|index| !self.0[index])
    }
}
