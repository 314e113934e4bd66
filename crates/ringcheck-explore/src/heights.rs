//! Longest paths in a system whose states are small numbers.
//!
//! Each thread runs its own depth-first search and publishes a state's height once all its
//! successors have one. Two threads may work out the same height, but they agree on it.

use crate::{SearchTooLarge, System};
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit, Processes};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// For each state that was reached, the greatest weight of a path from it to a goal.
pub struct Heights {
    cells: Vec<AtomicU32>,
}

impl Heights {
    /// The height of `state`, or 0 if it is a goal or was not reached.
    #[inline]
    pub fn get(&self, state: u64) -> u32 {
        self.cells[state as usize].load(Relaxed)
    }
}

/// The heights of all that the roots reach, or `None` if they reach a cycle or a dead end. Paths
/// end at the first `goal`, and a step weighs 1, or the number of its movers if `by_movers`. States
/// are below `bound`, and the roots, none a goal, come in `groups`, of which `roots(g)` lists one.
pub fn heights<S: System<State = u64>, I: IntoIterator<Item = u64>>(
    system: &S,
    (goal, by_movers): (&(impl Fn(u64) -> bool + Sync), bool),
    bound: u64,
    groups: usize,
    roots: impl Fn(usize) -> I + Sync,
    budget: &Budget,
) -> Result<Option<Heights>, Limit> {
    budget.admit(bound.saturating_mul(size_of::<u32>() as u64))?;
    let heights = Heights {
        cells: (0..bound).map(|_| AtomicU32::new(0)).collect(),
    };
    let endless = AtomicBool::new(false);
    (0..groups).into_par_iter().try_for_each(|group| {
        descend(
            system,
            (goal, by_movers),
            &heights,
            &mut roots(group).into_iter(),
            &endless,
            budget,
        )
    })?;
    Ok((!endless.into_inner()).then_some(heights))
}

/// A state on the search path, with its height by the successors so far.
struct HeightFrame {
    state: u64,
    height: u32,
    /// The weight of the step that led to it.
    weight: u32,
    /// Where its successors without a height begin on the stack of pending states.
    pending: usize,
}

fn descend<S: System<State = u64>>(
    system: &S,
    (goal, by_movers): (&impl Fn(u64) -> bool, bool),
    heights: &Heights,
    roots: &mut dyn Iterator<Item = u64>,
    endless: &AtomicBool,
    budget: &Budget,
) -> Result<(), Limit> {
    let (mut path, mut pending) = (Vec::<HeightFrame>::new(), Vec::<(u64, u32)>::new());
    let (mut work, mut entered) = (0u32, 0);
    while !endless.load(Relaxed) {
        let by_this_step = if let Some(done) = path.pop_if(|last| last.pending == pending.len()) {
            if done.height == 0 {
                endless.store(true, Relaxed);
            } else if done.height > u32::MAX - Processes::CAPACITY as u32 {
                return Err(Limit::method(SearchTooLarge::Path));
            }
            heights.cells[done.state as usize].store(done.height, Relaxed);
            done.height + done.weight
        } else if let Some((state, weight)) = pending.pop().or_else(|| Some((roots.next()?, 0))) {
            let known = heights.get(state);
            if known == 0 {
                // On a cycle the path grows for ever and ends up periodic, so it is enough to
                // compare with the state at the last depth that is a power of two (Brent).
                let mark = path.len().checked_ilog2().map(|log| &path[(1 << log) - 1]);
                if mark.is_some_and(|mark| mark.state == state) {
                    endless.store(true, Relaxed);
                }
                let mut frame = HeightFrame {
                    state,
                    height: 0,
                    weight,
                    pending: pending.len(),
                };
                system.successors(state, |next, movers| {
                    let weight = if by_movers { movers.len() as u32 } else { 1 };
                    work += 1;
                    match heights.get(next) {
                        0 if !goal(next) => pending.push((next, weight)),
                        height => frame.height = frame.height.max(height + weight),
                    }
                });
                path.push(frame);
                entered += 1;
                0
            } else {
                known + weight
            }
        } else {
            break;
        };
        if let Some(last) = path.last_mut() {
            last.height = last.height.max(by_this_step);
        }
        if work >= 4096 {
            work = 0;
            budget.advance(std::mem::take(&mut entered))?;
        }
    }
    budget.advance(entered)
}
