//! Configurations as bit fields of equal width.

use crate::{Encoding, Word};
use ringcheck_base::{Local, Process};
use std::marker::PhantomData;

/// Packs process 0 into the lowest bits of a `W`, process 1 above it, and so on.
#[derive(Clone, Copy, Debug)]
pub struct Packing<W> {
    n: usize,
    width: usize,
    field: u16,
    word: PhantomData<W>,
}

impl<W: Word> Packing<W> {
    /// For `n` >= 2 processes with at most `states` <= 65,536 states each, if they fit a `W`.
    pub fn new(n: usize, states: usize) -> Option<Self> {
        assert!(n >= 2 && (1..=1 << 16).contains(&states));
        let width = states.max(2).next_power_of_two().ilog2() as usize;
        W::BITS.checked_sub(n.checked_mul(width)?)?;
        Some(Self {
            n,
            width,
            field: u16::MAX >> (16 - width),
            word: PhantomData,
        })
    }
}

impl<W: Word> Encoding for Packing<W> {
    type Code = W;

    #[inline]
    fn encode(&self, states: &[Local]) -> W {
        debug_assert_eq!(states.len(), self.n);
        let mut code = W::ZERO;
        for (position, &state) in states.iter().enumerate() {
            code.flip(position * self.width, state.0);
        }
        code
    }

    #[inline]
    fn decode(&self, code: W, states: &mut [Local]) {
        for (process, state) in Process::enumerate(states) {
            *state = Local(code.read(process.index() * self.width) & self.field);
        }
    }

    #[inline]
    fn replace(&self, mut code: W, process: Process, old: Local, new: Local) -> W {
        code.flip(process.index() * self.width, old.0 ^ new.0);
        code
    }
}
