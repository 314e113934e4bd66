//! Work that is counted in steps, so that a proof attempt ends by itself and alike on any machine.

use crate::Unproved;
use ringcheck_base::{Budget, Limit};
use std::cell::Cell;

/// The most edges of one automaton. With its tables it then takes a few hundred megabytes.
const MOST_EDGES: usize = 4 << 20;
/// A step is about one multiplication in a linear program. Building or hashing an edge is this many.
const STEPS_PER_EDGE: u64 = 64;
/// The budget is consulted once in so many steps.
const BETWEEN_CHECKS: u64 = 1 << 18;

/// The steps that are left to an attempt.
pub struct Effort<'a> {
    left: Cell<u64>,
    budget: &'a Budget,
}

impl<'a> Effort<'a> {
    /// An allowance of `steps`. Three thousand million take about a second.
    pub fn new(steps: u64, budget: &'a Budget) -> Self {
        Self {
            left: Cell::new(steps),
            budget,
        }
    }

    /// Takes `steps` from what is left.
    pub(crate) fn spend(&self, steps: usize) -> Result<(), Limit> {
        let before = self.left.get();
        let after = before.saturating_sub(steps as u64);
        self.left.set(after);
        if after == 0 {
            return Err(Limit::method(Unproved::Effort));
        }
        if before / BETWEEN_CHECKS != after / BETWEEN_CHECKS {
            self.budget.check()?;
        }
        Ok(())
    }

    /// Lets `work` spend one of so many equal `parts` of what is left.
    pub(crate) fn share<T>(&self, parts: usize, work: impl FnOnce(&Self) -> T) -> T {
        let kept = self.left.get() - self.left.get() / parts as u64;
        let share = Self::new(self.left.get() - kept, self.budget);
        let result = work(&share);
        self.left.set(kept + share.left.get());
        result
    }

    /// Pays for handling `edges` edges of an automaton that has `total` so far.
    pub(crate) fn edges(&self, edges: usize, total: usize) -> Result<(), Limit> {
        if total > MOST_EDGES {
            return Err(Limit::method(Unproved::TooLarge));
        }
        self.spend(edges * STEPS_PER_EDGE as usize)
    }
}
