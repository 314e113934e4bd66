//! The unsigned integers that a configuration can be packed into.

use std::fmt::Debug;
use std::hash::Hash;

pub use ruint::aliases::U1024;

/// An unsigned integer of fixed width. Code that is generic over it pays for several machine words
/// only where it uses them.
pub trait Word: Copy + Ord + Hash + Debug + Send + Sync {
    /// The width.
    const BITS: usize;

    /// No bits set.
    const ZERO: Self;

    /// The sixteen bits from bit `at` upwards.
    fn read(&self, at: usize) -> u16;

    /// Flips the bits of `value`, moved up to bit `at`.
    fn flip(&mut self, at: usize, value: u16);
}

impl Word for u128 {
    const BITS: usize = 128;
    const ZERO: Self = 0;

    #[inline]
    fn read(&self, at: usize) -> u16 {
        (self >> at) as u16
    }

    #[inline]
    fn flip(&mut self, at: usize, value: u16) {
        *self ^= Self::from(value) << at;
    }
}

impl<const BITS: usize, const LIMBS: usize> Word for ruint::Uint<BITS, LIMBS> {
    const BITS: usize = BITS;
    const ZERO: Self = Self::ZERO;

    #[inline]
    fn read(&self, at: usize) -> u16 {
        let limb = |index: usize| {
            self.as_limbs()
                .get(index)
                .map_or(0, |&limb| u128::from(limb))
        };
        ((limb(at / 64 + 1) << 64 | limb(at / 64)) >> (at % 64)) as u16
    }

    #[inline]
    fn flip(&mut self, at: usize, value: u16) {
        let (mut limbs, bits) = (self.into_limbs(), u128::from(value) << (at % 64));
        limbs[at / 64] ^= bits as u64;
        if let Some(next) = limbs.get_mut(at / 64 + 1) {
            *next ^= (bits >> 64) as u64;
        }
        *self = Self::from_limbs(limbs);
    }
}
