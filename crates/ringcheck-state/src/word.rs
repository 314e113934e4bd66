//! The unsigned integers that a configuration can be packed into.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

pub use ruint::aliases::{U256, U384, U1024};

/// An unsigned integer of fixed width. Code that is generic over it pays for several machine words
/// only where it uses them.
pub trait Word:
    Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// The width.
    const BITS: usize;

    /// The word with this value.
    fn from_u16(value: u16) -> Self;

    /// The lowest sixteen bits.
    fn low_u16(self) -> u16;
}

macro_rules! machine_word {
    ($word:ty) => {
        impl Word for $word {
            const BITS: usize = <$word>::BITS as usize;

            #[inline]
            fn from_u16(value: u16) -> Self {
                value.into()
            }

            #[inline]
            fn low_u16(self) -> u16 {
                self as u16
            }
        }
    };
}

machine_word!(u64);
machine_word!(u128);

impl<const BITS: usize, const LIMBS: usize> Word for ruint::Uint<BITS, LIMBS> {
    const BITS: usize = BITS;

    #[inline]
    fn from_u16(value: u16) -> Self {
        Self::from(value)
    }

    #[inline]
    fn low_u16(self) -> u16 {
        self.as_limbs()[0] as u16
    }
}
