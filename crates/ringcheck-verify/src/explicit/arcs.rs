//! The distributed daemon's steps, cut down from every subset of processes to every arc.
//!
//! The real movers of a step form arcs of the ring, with a process that keeps its state between any
//! two. No arc sees another, so the step has the effect of its stutters and then its arcs, taken one
//! after another, and each of those is a step too. That leaves about n steps of up to 2^n.
//!
//! - A set is closed under all steps exactly when it is closed under these.
//! - If L is closed, a step that ends outside L passes only configurations outside L. So each path
//!   outside L becomes one of these steps that is at least as long, and each cycle a cycle.
//! - Such a cycle has the same movers and more configurations, so it stays weakly fair. It may not
//!   stay strongly fair, as a configuration in between may privilege a process that never moves.

use crate::transitions::Transitions;
use ringcheck_explore::{Actors, FairSystem, System};
use ringcheck_model::{Local, Move};
use ringcheck_state::{Encoding, Radix};
use smallvec::SmallVec;

/// The steps of `ring`: only its arcs and single stutters if `split`, and otherwise all.
pub(super) struct Arcs<'r, 'a> {
    pub ring: &'r Transitions<'a, Radix>,
    pub split: bool,
}

impl System for Arcs<'_, '_> {
    type State = u64;

    #[inline]
    fn successors(&self, code: u64, mut visit: impl FnMut(u64, Actors)) {
        if !self.split {
            return self.ring.successors(code, visit);
        }
        let mut processes = SmallVec::<[(Local, &[Move]); 32]>::new();
        self.ring.each_process(code, |_, own, outcome| {
            processes.push((own, &outcome.moves))
        });
        let n = processes.len();
        // Arcs that may grow: the configuration so far, the movers, and the next position.
        let mut open = SmallVec::<[(u64, Actors, usize); 32]>::new();
        open.extend(
            (0..n)
                .filter(|&start| !processes[start].1.is_empty())
                .map(|start| (code, 0, start)),
        );
        while let Some((before, earlier, position)) = open.pop() {
            let (own, moves) = processes[position];
            let (movers, next) = (
                earlier | 1 << position,
                if position + 1 == n { 0 } else { position + 1 },
            );
            let may_grow = self.ring.steps.neighbours
                && !processes[next].1.is_empty()
                && movers >> next & 1 == 0;
            for (index, step) in moves.iter().enumerate() {
                let repeated = moves[..index].iter().any(|other| other.next == step.next);
                if repeated || step.next == own && earlier != 0 {
                    continue;
                }
                let after = self.ring.encoding.replace(before, position, own, step.next);
                visit(after, movers);
                if may_grow && step.next != own {
                    open.push((after, movers, next));
                }
            }
        }
    }
}

impl FairSystem for Arcs<'_, '_> {
    #[inline]
    fn enabled(&self, code: u64) -> Actors {
        self.ring.enabled(code)
    }
}
