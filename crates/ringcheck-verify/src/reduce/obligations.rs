//! The searches for counterexamples, apart from livelocks that make a real move.

use super::counting::{ViewQuery, ViewTest};
use super::regions::Regions;
use super::remainder::Remainder;
use crate::ledger::{Answer, either};
use crate::{listed, sizes};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_explore::{Loop, MAX_ACTORS, step_where};
use ringcheck_model::{Flag, Forbidden, Local, Obligation, Outcome, Region, Selection};
use ringcheck_state::{Encoding, Word};
use smallvec::SmallVec;

/// Once the steps of so many configurations have been tried, the automaton of steps is asked instead.
const LISTED_FIRST: u64 = 1 << 13;

fn privileged(outcome: &Outcome, _: Local) -> bool {
    outcome.privileged()
}

/// The test that some process of each configuration of `selection` passes.
fn starves(selection: Selection) -> impl Fn(&Outcome, Local) -> bool {
    move |outcome, _| {
        selection
            .starving
            .is_none_or(|flag| !outcome.labels.has(flag))
    }
}

impl<W: Word> Regions<'_, W> {
    pub fn configuration_in(&self, selection: Selection) -> Answer {
        let tests: [ViewTest; 1] = [&starves(selection)];
        let query = ViewQuery {
            some: &tests[..selection.starving.iter().len()],
            count: selection.count,
            ..ViewQuery::default()
        };
        let found = self.any(selection.region, query)?;
        found
            .map(|x| {
                self.ring
                    .lone_configuration(self.ring.encoding.encode(&x), selection)
            })
            .transpose()
    }

    pub fn step_out_of(&self, region: Region) -> Answer {
        let ring = &self.ring;
        let query = ViewQuery {
            some: &[&privileged],
            ..ViewQuery::default()
        };
        let (obligation, mut listed) = (Obligation::Empty(Forbidden::StepsOutOf(region)), 0);
        let end = self.list(region, query, &mut |x| {
            listed += 1;
            if listed == LISTED_FIRST && sizes::one::shows(ring.job, obligation) {
                return Ok(Some(None));
            }
            if !ring.steps.several && self.single_moves_stay(region, x) {
                return Ok(None);
            }
            let code = ring.encoding.encode(x);
            // A limit ends the search as a way out does, and is met again below.
            let stays = |next| self.contains_code(region, next);
            let leaves = |next, _| stays(next) != Ok(true) && ring.leaving_counts(region, next);
            let step = step_where(&ring.reaching(), code, leaves);
            step.map(|step| stays(step.0).map(|_| Some(ring.lone_step(code, step))))
                .transpose()
        });
        end.map(Option::flatten)
    }

    /// Whether every single move from `x` is known to end in `region`. It spares packing a long ring.
    fn single_moves_stay(&self, region: Region, x: &[Local]) -> bool {
        let mut after = SmallVec::<[_; MAX_ACTORS]>::from_slice(x);
        self.tables
            .outcomes(x)
            .enumerate()
            .all(|(process, outcome)| {
                outcome.moves.iter().all(|step| {
                    after[process] = step.next;
                    let stays = self.contains(region, &after) == Ok(true);
                    after[process] = x[process];
                    stays
                })
            })
    }

    /// A loop without a real move: one configuration, in which someone can stutter, and a fair
    /// daemon lets all who are privileged.
    pub fn standstill(&self, selection: Selection) -> Answer {
        let unfair = self.ring.job.options.fairness == Fairness::Unfair;
        let content =
            |outcome: &Outcome, own| unfair || !outcome.privileged() || outcome.stutters(own);
        let tests: [ViewTest; 2] = [&Outcome::stutters, &starves(selection)];
        let query = ViewQuery {
            every: Some(&content),
            some: &tests[..=selection.starving.iter().len()],
            count: selection.count,
            pairs: None,
        };
        let Some(x) = self.any(selection.region, query)? else {
            return Ok(None);
        };
        let code = self.ring.encoding.encode(&x);
        let views = self.tables.outcomes(&x).zip(x.iter().copied());
        let movers = views.positions(|(outcome, own)| outcome.stutters(own));
        let steps = movers.map(|process| (code, 1 << process));
        let found = Loop {
            steps: steps.take(if unfair { 1 } else { x.len() }).collect(),
        };
        let starved = self.ring.first_starving(code, selection);
        self.ring.endless(&found, selection, starved).map(Some)
    }

    /// A loop with a real move, in a set whose part in the residual can be listed.
    pub fn listed_loop(&self, selection: Selection, remainder: &Remainder, sound: bool) -> Answer {
        // With no process frozen, every process moves on such a loop, and is privileged then.
        let comes_with_moving =
            |flag| flag == Flag::Privileged || flag == Flag::Token && !self.tables.spec().has_token;
        if selection.starving.is_some_and(comes_with_moving) && remainder.frozen.is_none() {
            return Ok(None);
        }
        // Every configuration of such a loop is in the residual, and has a move.
        let query = ViewQuery {
            every: None,
            some: &[&privileged, &starves(selection)],
            count: selection.count,
            pairs: Some(remainder.pairs()),
        };
        let mut members = Vec::new();
        let listing = self.list(selection.region, query, &mut |x| {
            members.push(self.ring.encoding.encode(x));
            Ok(None)
        });
        either(listing, || {
            listed::decide(&self.ring, &members, Obligation::NoLoop(selection), sound)
        })
    }
}
