//! Cuts the steps of several processes down to those that cannot be taken in parts.
//!
//! Where the daemon may leave out whom it likes, a step has the effect of its stutters and then of
//! its arcs of adjacent real movers, one after another, as no arc sees another. An arc can be cut
//! again at a link whose second mover, in one order or the other, still has its move after the
//! first. What is left are single moves and *joint* steps, which are few in most algorithms.
//!
//! - These reach what all steps reach, so a set is closed under all exactly when it is under these.
//! - If L is closed, a step that ends outside L passes only configurations outside it, and one that
//!   starts in L stays there. So each path becomes one on the same side of L that is at least as
//!   long, and each cycle a cycle.
//! - That cycle has the same movers and more configurations, so it stays weakly fair. It may not
//!   stay strongly fair, as a configuration in between may privilege a process that never moves.
//! - Nor need a process that starves on it still starve. So the movers in that process's view are
//!   kept together, and it has no view that it did not have before.
//!
//! Moves and rounds are not kept, and a step that is cut may pass outside an assumption.

use crate::transitions::{Effect, Transitions};
use ringcheck_base::{Fairness, Limit};
use ringcheck_explore::{Component, FairSystem, System};
use ringcheck_model::{Local, Process, Processes};
use ringcheck_state::Encoding;
use smallvec::SmallVec;
use std::cell::Cell;

/// Which steps are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    /// All of them.
    Whole,
    /// Single moves and joint steps.
    Split,
    /// Likewise, but the movers in the view of this process stay together.
    SplitAround(Process),
}

impl Cut {
    /// The cut for loops on which `starving` starves, if it is `sound` to split at all.
    pub fn for_loops(sound: bool, starving: Option<Process>) -> Self {
        match (sound, starving) {
            (false, _) => Self::Whole,
            (true, None) => Self::Split,
            (true, Some(process)) => Self::SplitAround(process),
        }
    }
}

/// Some of the steps of a ring.
pub(crate) struct CutSteps<'r, 'a, E> {
    pub ring: &'r Transitions<'a, E>,
    pub cut: Cut,
}

/// A component that holds a fair loop, and the steps that it was found with.
pub(crate) type FoundLoop<Code> = (Component<Code>, Cut);

impl<'a, E: Encoding> Transitions<'a, E> {
    /// Its steps, with this cut where the daemon has steps to cut.
    pub fn cut(&self, cut: Cut) -> CutSteps<'_, 'a, E> {
        let gains = self.steps.several && self.steps.waiting;
        CutSteps {
            ring: self,
            cut: if gains { cut } else { Cut::Whole },
        }
    }

    /// Enough of its steps to reach all that they reach without leaving the assumption.
    pub fn reaching(&self) -> CutSteps<'_, 'a, E> {
        self.cut(Cut::for_loops(!self.tables.spec().assumes, None))
    }

    /// Has `search` look for a loop that the fairness in force permits, with as few steps as tell.
    pub fn find_loop(
        &self,
        cut: Cut,
        search: &mut dyn FnMut(Cut, Fairness) -> Result<Option<Component<E::Code>>, Limit>,
    ) -> Result<Option<FoundLoop<E::Code>>, Limit> {
        let (cut, fairness) = (self.cut(cut).cut, self.job.options.fairness);
        // A strongly fair loop is weakly fair, and a cut keeps those. Where it leaves one of those
        // and none of these, only all steps can tell.
        let lossy = cut != Cut::Whole && fairness == Fairness::Strong;
        if lossy && search(cut, Fairness::Weak)?.is_none() {
            return Ok(None);
        }
        Ok(match search(cut, fairness)? {
            None if lossy => search(Cut::Whole, fairness)?.map(|found| (found, Cut::Whole)),
            found => found.map(|found| (found, cut)),
        })
    }
}

/// The moves of an arc of processes, as far as they have been chosen.
#[derive(Clone, Copy)]
struct PartialStep<Code> {
    after: Code,
    movers: Processes,
    length: usize,
    /// The last process, and its new state.
    last: (Process, Local),
}

/// The new states of two neighbours, and whether they can move left first, and right first.
type Orders = ([Local; 2], [bool; 2]);

/// One configuration, about to take a step.
struct Start<'s, 'r, 'a, E> {
    steps: &'s CutSteps<'r, 'a, E>,
    /// The states, between a copy of the last and a copy of the first.
    wrapped: &'s [Local],
    effects: &'s [&'s Effect],
    /// For each link, the latest two moves that [`Self::orders`] was asked about, and its answer.
    asked: &'s [Cell<Option<Orders>>],
}

impl<E: Encoding> Start<'_, '_, '_, E> {
    fn after(&self, p: Process) -> Process {
        p.right(self.effects.len())
    }

    fn state(&self, p: Process) -> Local {
        self.wrapped[p.index() + 1]
    }

    fn watches(&self, p: Process) -> bool {
        self.steps.cut == Cut::SplitAround(p)
    }

    fn real_moves(&self, p: Process) -> impl Iterator<Item = Local> {
        let own = self.state(p);
        let all = self.effects[p].next_states().iter().copied();
        all.filter(move |&next| next != own)
    }

    /// `span`, and then the process `p` going to `next`.
    fn extended(
        &self,
        span: PartialStep<E::Code>,
        p: Process,
        next: Local,
    ) -> PartialStep<E::Code> {
        let own = self.state(p);
        PartialStep {
            after: self.steps.ring.encoding.replace(span.after, p, own, next),
            movers: span.movers.with_if(p, next != own),
            length: span.length + 1,
            last: (p, next),
        }
    }

    /// Whether the moves of `p` to `own` and of its right neighbour to `right` can be made left
    /// first, and whether right first.
    #[inline]
    fn orders(&self, (p, own): (Process, Local), right: Local) -> [bool; 2] {
        if let Some((moves, orders)) = self.asked[p].get()
            && moves == [own, right]
        {
            return orders;
        }
        let q = self.after(p);
        let (before, beyond) = (self.wrapped[p.index()], self.wrapped[q.index() + 2]);
        let offers = |p: Process, left, right, next| {
            let view = [left, self.state(p), right];
            self.steps.ring.effect(p, view).offers(next)
        };
        let free = !self.watches(p) && !self.watches(q);
        let orders = [
            free & offers(q, own, beyond, right),
            free & offers(p, before, right, own),
        ];
        self.asked[p].set(Some(([own, right], orders)));
        orders
    }

    /// Visits the arcs that grow out of `span`, leave some process out, and can be cut nowhere.
    fn arcs(&self, span: PartialStep<E::Code>, visit: &mut dyn FnMut(E::Code, Processes)) {
        let (q, moved) = (self.after(span.last.0), span.movers.contains(span.last.0));
        if moved && span.length > 1 {
            visit(span.after, span.movers);
        }
        if span.length + 1 == self.effects.len() {
            return;
        }
        if self.watches(q) {
            self.arcs(self.extended(span, q, self.state(q)), visit);
        }
        if self.steps.ring.steps.neighbours || !moved {
            for next in self.real_moves(q) {
                if self.orders(span.last, next) == [false; 2] {
                    self.arcs(self.extended(span, q, next), visit);
                }
            }
        }
    }

    /// Visits the steps that grow out of `span` and go all the way round, but for those with an arc
    /// that can go first. That takes two cuts, with at least two processes left between them.
    fn circles(
        &self,
        (span, first): (PartialStep<E::Code>, Local),
        cuts: [Processes; 2],
        visit: &mut dyn FnMut(E::Code, Processes),
    ) {
        let (n, p) = (self.effects.len(), Process(span.length));
        let with = |orders: [bool; 2]| [0, 1].map(|i| cuts[i].with_if(span.last.0, orders[i]));
        if span.length < n {
            let rest = self.watches(p).then_some(self.state(p));
            for next in self.real_moves(p).chain(rest) {
                let (first, cuts) = match p {
                    Process(0) => (next, cuts),
                    _ => (first, with(self.orders(span.last, next))),
                };
                self.circles((self.extended(span, p, next), first), cuts, visit);
            }
            return;
        }
        let [left_first, right_first] = with(self.orders(span.last, first));
        let ends_an_arc = |link| {
            !Processes::only(link)
                .with(self.after(link))
                .includes(right_first)
        };
        if !left_first.iter().any(ends_an_arc) {
            visit(span.after, span.movers);
        }
    }
}

impl<E: Encoding> CutSteps<'_, '_, E> {
    /// Visits the joint steps from `code`, and the single moves too if `singles` is set.
    pub fn split_steps(
        &self,
        code: E::Code,
        singles: bool,
        visit: &mut dyn FnMut(E::Code, Processes),
    ) {
        let (ring, n) = (self.ring, self.ring.n());
        let wrapped = &ring.wrapped(code)[..n + 2];
        let mut effects = SmallVec::<[_; 32]>::new();
        for (p, &view) in Process::enumerate(wrapped.array_windows()) {
            effects.push(ring.effect(p, view));
        }
        let effects = &effects[..];
        let start = Start {
            steps: self,
            wrapped,
            effects,
            asked: &SmallVec::<[_; 32]>::from_elem(Cell::new(None), n),
        };
        let empty = PartialStep {
            after: code,
            movers: Processes::NONE,
            length: 0,
            last: Default::default(),
        };
        let mut all_round = ring.steps.neighbours;
        for (p, effect) in Process::enumerate(effects) {
            let q = start.after(p);
            let may_grow = effects[q].privileged || start.watches(q);
            all_round &= effect.privileged || start.watches(p);
            for &next in effect.next_states() {
                let single = start.extended(empty, p, next);
                if singles {
                    visit(single.after, Processes::only(p));
                }
                if may_grow && !single.movers.is_empty() {
                    start.arcs(single, visit);
                }
            }
        }
        if all_round {
            start.circles((empty, Local(0)), [Processes::NONE; 2], visit);
        }
    }
}

impl<E: Encoding> System for CutSteps<'_, '_, E> {
    type State = E::Code;

    #[inline]
    fn successors(&self, code: E::Code, mut visit: impl FnMut(E::Code, Processes)) {
        match self.cut {
            Cut::Whole => self.ring.successors(code, visit),
            _ => self.split_steps(code, true, &mut visit),
        }
    }
}

impl<E: Encoding> FairSystem for CutSteps<'_, '_, E> {
    #[inline]
    fn enabled(&self, code: E::Code) -> Processes {
        self.ring.enabled(code)
    }
}
