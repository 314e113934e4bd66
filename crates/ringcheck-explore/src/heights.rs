//! Longest paths in a system whose states are small numbers.
//!
//! Each thread runs its own depth-first search and publishes a state's height once all its
//! successors have one. Two threads may work out the same height, but they agree on it.

use crate::{System, TooLarge};
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// For each state that was reached, the most states on any path from it, counting itself.
pub struct Heights {
    cells: Vec<AtomicU32>,
}

impl Heights {
    /// The height of `state`, or 0 if it was not reached.
    #[inline]
    pub fn get(&self, state: u64) -> u32 {
        self.cells[state as usize].load(Relaxed)
    }
}

/// The heights of all that the roots reach, or `None` if they reach a cycle. States are below
/// `bound`, and the roots come in `groups`, of which `roots(g)` lists one.
pub fn heights<S: System<State = u64>, I: IntoIterator<Item = u64>>(
    system: &S,
    bound: u64,
    groups: usize,
    roots: impl Fn(usize) -> I + Sync,
    budget: &Budget,
) -> Result<Option<Heights>, Limit> {
    budget.admit(bound.saturating_mul(size_of::<u32>() as u64))?;
    let heights = Heights {
        cells: (0..bound).map(|_| AtomicU32::new(0)).collect(),
    };
    let cyclic = AtomicBool::new(false);
    (0..groups).into_par_iter().try_for_each(|group| {
        descend(
            system,
            &heights,
            &mut roots(group).into_iter(),
            &cyclic,
            budget,
        )
    })?;
    Ok((!cyclic.into_inner()).then_some(heights))
}

/// A state on the search path, with the greatest height among its successors so far.
struct Frame {
    state: u64,
    below: u32,
    /// Where its successors without a height begin on the stack of pending states.
    pending: usize,
}

fn descend<S: System<State = u64>>(
    system: &S,
    heights: &Heights,
    roots: &mut dyn Iterator<Item = u64>,
    cyclic: &AtomicBool,
    budget: &Budget,
) -> Result<(), Limit> {
    let (mut path, mut pending) = (Vec::<Frame>::new(), Vec::<u64>::new());
    let (mut work, mut entered) = (0u32, 0);
    while !cyclic.load(Relaxed) {
        let height = if let Some(done) = path.pop_if(|last| last.pending == pending.len()) {
            let height =
                (done.below.checked_add(1)).ok_or_else(|| Limit::method(TooLarge::Path))?;
            heights.cells[done.state as usize].store(height, Relaxed);
            height
        } else if let Some(state) = pending.pop().or_else(|| roots.next()) {
            let known = heights.get(state);
            if known == 0 {
                // On a cycle the path grows for ever and ends up periodic, so it is enough to
                // compare with the state at the last depth that is a power of two (Brent).
                if path
                    .len()
                    .checked_ilog2()
                    .is_some_and(|log| path[(1 << log) - 1].state == state)
                {
                    cyclic.store(true, Relaxed);
                }
                let mut frame = Frame {
                    state,
                    below: 0,
                    pending: pending.len(),
                };
                system.successors(state, |next, _| {
                    work += 1;
                    match heights.get(next) {
                        0 => pending.push(next),
                        height => frame.below = frame.below.max(height),
                    }
                });
                path.push(frame);
                entered += 1;
            }
            known
        } else {
            break;
        };
        if let Some(last) = path.last_mut() {
            last.below = last.below.max(height);
        }
        if work >= 4096 {
            work = 0;
            budget.advance(std::mem::take(&mut entered))?;
        }
    }
    budget.advance(entered)
}
