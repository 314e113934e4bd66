//! Configurations as bit fields of equal width.

use crate::{Encoding, Word};

/// Packs process 0 into the lowest bits of a `W`, process 1 above it, and so on.
#[derive(Clone, Copy, Debug)]
pub struct Packing<W> {
    n: usize,
    width: usize,
    field: u16,
    used: W,
}

impl<W: Word> Packing<W> {
    /// For `n` >= 2 processes with at most `states` <= 65,536 states each, if they fit a `W`.
    pub fn new(n: usize, states: usize) -> Option<Self> {
        assert!(n >= 2 && (1..=1 << 16).contains(&states));
        let width = states.max(2).next_power_of_two().ilog2() as usize;
        let spare = W::BITS.checked_sub(n.checked_mul(width)?)?;
        Some(Self {
            n,
            width,
            field: u16::MAX >> (16 - width),
            used: !W::from_u16(0) >> spare,
        })
    }

    /// The state of the process at `position`.
    #[inline]
    pub fn get(&self, code: W, position: usize) -> u16 {
        (code >> (position * self.width)).low_u16() & self.field
    }

    /// The configuration in which process i has the state that process i + `by` has in `code`.
    #[inline]
    pub fn rotate(&self, code: W, by: usize) -> W {
        debug_assert!(by < self.n);
        if by == 0 {
            return code;
        }
        ((code >> (by * self.width)) | (code << ((self.n - by) * self.width))) & self.used
    }

    /// The least code among the rotations of `code`, and the least `by` that rotates to it.
    #[inline]
    pub fn least_rotation(&self, code: W) -> (W, usize) {
        let (mut least, mut turned) = ((code, 0), code);
        for by in 1..self.n {
            turned = self.rotate(turned, 1);
            if turned < least.0 {
                least = (turned, by);
            }
        }
        least
    }
}

impl<W: Word> Encoding for Packing<W> {
    type Code = W;

    #[inline]
    fn encode(&self, states: &[u16]) -> W {
        debug_assert_eq!(states.len(), self.n);
        states.iter().rfold(W::from_u16(0), |code, &state| {
            (code << self.width) | W::from_u16(state)
        })
    }

    #[inline]
    fn decode(&self, mut code: W, states: &mut [u16]) {
        for state in states {
            *state = code.low_u16() & self.field;
            code = code >> self.width;
        }
    }

    #[inline]
    fn replace(&self, code: W, position: usize, old: u16, new: u16) -> W {
        code ^ (W::from_u16(old ^ new) << (position * self.width))
    }
}
