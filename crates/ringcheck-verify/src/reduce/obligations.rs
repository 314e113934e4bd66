//! The searches for counterexamples, apart from livelocks that make a real move.

use super::counting::{ViewQuery, ViewTest};
use super::regions::Regions;
use super::remainder::Leftover;
use crate::ledger::{Searched, either};
use crate::{listed, sizes};
use itertools::Itertools;
use ringcheck_base::Fairness;
use ringcheck_explore::{Loop, step_where};
use ringcheck_model::{
    Flag, Forbidden, Local, Obligation, Outcome, Process, Processes, Region, Selection,
};
use ringcheck_state::{Encoding, Word};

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
    pub fn configuration_in(&self, selection: Selection) -> Searched {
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

    pub fn step_out_of(&self, region: Region) -> Searched {
        let ring = &self.ring;
        let query = ViewQuery {
            some: &[&privileged],
            ..ViewQuery::default()
        };
        let (obligation, mut listed) = (Obligation::Empty(Forbidden::StepsOutOf(region)), 0);
        // Where the steps are single moves, only one that breaks this condition can count.
        let conditions = self.tables.conditions();
        let kept = match region {
            _ if ring.steps.several => None,
            Region::Anywhere => conditions.assumption.as_ref(),
            Region::Legitimate if self.tables.spec().declared_legitimate => {
                Some(&conditions.target)
            }
            _ => None,
        };
        let end = self.list(region, query, &mut |x| {
            listed += 1;
            if listed == LISTED_FIRST && sizes::one::shows(ring.job, obligation) {
                return Ok(Some(None));
            }
            if kept.is_some_and(|condition| self.tables.moves_keep(x, condition)) {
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

    /// A loop without a real move: one configuration, in which someone can stutter, and a fair
    /// daemon lets all who are privileged.
    pub fn standstill(&self, selection: Selection) -> Searched {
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
        let steps = movers.map(|process| (code, Processes::only(Process(process))));
        let found = Loop {
            steps: steps.take(if unfair { 1 } else { x.len() }).collect(),
        };
        let starved = self.ring.starving(code, selection).first();
        self.ring.endless(&found, selection, starved).map(Some)
    }

    /// A loop with a real move, in a set whose part in the residual can be listed.
    pub fn listed_loop(&self, selection: Selection, remainder: &Leftover, sound: bool) -> Searched {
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
