//! Configurations as mixed-radix numbers.

use crate::Encoding;
use ringcheck_base::{Local, Process};

/// Numbers the configurations with process 0 as the least significant digit.
#[derive(Clone, Debug)]
pub struct Radix {
    /// One for each process, and then the bound.
    weights: Vec<u64>,
}

impl Radix {
    /// For processes with these numbers of states, if the codes fit 64 bits.
    pub fn new(sizes: &[usize]) -> Option<Self> {
        Self::padded(sizes, 0, 1)
    }

    /// As [`Radix::new`], but configurations that differ only in their first `low` processes form a
    /// block that starts at a multiple of `align`. The codes between the blocks are unused.
    pub fn padded(sizes: &[usize], low: usize, align: u64) -> Option<Self> {
        let mut weights = Vec::with_capacity(sizes.len() + 1);
        let mut weight = 1u64;
        for (position, &size) in sizes.iter().chain(&[1]).enumerate() {
            if position == low {
                weight = weight.checked_next_multiple_of(align)?;
            }
            weights.push(weight);
            weight = weight.checked_mul(size as u64)?;
        }
        Some(Self { weights })
    }

    /// What a code gains when the state of `process` goes up by one.
    #[inline]
    pub fn weight(&self, process: Process) -> u64 {
        self.weights[process]
    }

    /// Every code is below this.
    #[inline]
    pub fn bound(&self) -> u64 {
        self.weights[self.weights.len() - 1]
    }
}

impl Encoding for Radix {
    type Code = u64;

    #[inline]
    fn encode(&self, states: &[Local]) -> u64 {
        states
            .iter()
            .zip(&self.weights)
            .map(|(&state, weight)| u64::from(state.0) * weight)
            .sum()
    }

    #[inline]
    fn decode(&self, mut code: u64, states: &mut [Local]) {
        for (state, weight) in states.iter_mut().zip(&self.weights).rev() {
            *state = Local((code / weight) as u16);
            code %= weight;
        }
    }

    #[inline]
    fn replace(&self, code: u64, process: Process, old: Local, new: Local) -> u64 {
        let weight = self.weights[process];
        code - u64::from(old.0) * weight + u64::from(new.0) * weight
    }
}
