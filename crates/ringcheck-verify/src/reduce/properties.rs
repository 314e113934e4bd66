//! The searches for counterexamples, apart from livelocks that make a real move.

use super::legitimate::Space;
use super::remainder::Remainder;
use super::system::outcomes;
use super::tally::{Query, Test};
use crate::inside;
use crate::ring::stutters;
use itertools::Itertools;
use ringcheck_base::{Fairness, Limit};
use ringcheck_explore::Loop;
use ringcheck_model::{Counterexample, Local, Outcome, Property};
use ringcheck_state::{Encoding, Word};

/// The result of a search for a counterexample.
pub(super) type Search = Result<Option<Counterexample>, Limit>;

/// Two searches for one property. A counterexample stands even if the other met a limit.
pub(super) fn either(first: Search, second: impl FnOnce() -> Search) -> Search {
    match first {
        Ok(Some(_)) => first,
        Ok(None) => second(),
        Err(limit) => second()?.map(Some).ok_or(limit),
    }
}

fn privileged(outcome: &Outcome, _: Local) -> bool {
    outcome.privileged()
}

impl<W: Word> Space<'_, W> {
    fn at(&self, x: Option<Vec<Local>>) -> Option<Counterexample> {
        Some(
            self.ring
                .finite_counterexample(&[self.ring.encoding.encode(&x?)]),
        )
    }

    pub fn deadlock(&self) -> Search {
        let stuck = Query {
            every: Some(&|outcome, _| !outcome.privileged()),
            ..Query::default()
        };
        let spec = self.tables.spec();
        // A deadlock reaches only itself, so its tokens decide whether it is in an inferred L.
        Ok(
            self.at(self.any(&match (spec.silent, spec.declared_legitimate) {
                (false, _) => stuck,
                (true, true) => Query {
                    declared: Some(false),
                    ..stuck
                },
                (true, false) => Query {
                    k_tokens: Some(false),
                    ..stuck
                },
            })?),
        )
    }

    /// An inferred L is closed by its definition.
    pub fn step_out_of_l(&self) -> Search {
        if !self.tables.spec().declared_legitimate {
            return Ok(None);
        }
        self.list(
            Query {
                some: &[&privileged],
                ..Query::default()
            },
            &mut |x| {
                for (process, outcome) in outcomes(self.tables, x).enumerate() {
                    for step in &outcome.moves {
                        let mut y = x.to_vec();
                        y[process] = step.next;
                        if !self.contains(&y)? {
                            let path = [x, &y].map(|x| self.ring.encoding.encode(x));
                            return Ok(Some(self.ring.finite_counterexample(&path)));
                        }
                    }
                }
                Ok(None)
            },
        )
    }

    /// An inferred L has k tokens by its definition.
    pub fn wrong_tokens(&self) -> Search {
        if !self.tables.spec().declared_legitimate {
            return Ok(None);
        }
        let query = Query {
            k_tokens: Some(false),
            ..Query::default()
        };
        Ok(self.at(self.any_on_side(true, query)?))
    }

    pub fn noise(&self) -> Search {
        let query = Query {
            some: &[&privileged],
            ..Query::default()
        };
        Ok(self.at(self.any_on_side(true, query)?))
    }

    /// A violation of `no-livelock`, `fairness` or `liveness` by a cycle without a real move: one
    /// configuration, in which someone can stutter, and a fair daemon lets all who are privileged.
    pub fn standstill(&self, property: Property) -> Search {
        let unfair = self.ring.options.fairness == Fairness::Unfair;
        let content =
            |outcome: &Outcome, own| unfair || !outcome.privileged() || stutters(outcome, own);
        let starves = |outcome: &Outcome, _| !inside::turn(property)(outcome);
        let in_l = property != Property::NoLivelock;
        let tests: [Test; 2] = [&stutters, &starves];
        let query = Query {
            every: Some(&content),
            some: if in_l { &tests } else { &tests[..1] },
            ..Query::default()
        };
        let Some(x) = self.any_on_side(in_l, query)? else {
            return Ok(None);
        };
        let views = || outcomes(self.tables, &x).zip(x.iter().copied());
        let movers = views().positions(|(outcome, own)| stutters(outcome, own));
        let steps = movers.map(|process| (self.ring.encoding.encode(&x), 1 << process));
        let found = Loop {
            steps: steps.take(if unfair { 1 } else { x.len() }).collect(),
        };
        let starved = views().position(|(outcome, own)| starves(outcome, own));
        Ok(Some(match starved.filter(|_| in_l) {
            Some(process) => self.ring.starvation(&found, process),
            None => self.ring.livelock(&found)?,
        }))
    }

    /// A violation of `fairness` or `liveness` by a cycle with a real move.
    pub fn starvation(&self, property: Property, remainder: &Remainder) -> Search {
        // With no process frozen, every process moves on such a cycle, and is privileged then.
        if property == Property::Fairness
            && !self.tables.spec().has_token
            && remainder.frozen.is_none()
        {
            return Ok(None);
        }
        // Every configuration of such a cycle is in the residual, and has a move and a starving process.
        let query = Query {
            some: &[&privileged, &|outcome, _| !inside::turn(property)(outcome)],
            pairs: Some(remainder.pairs()),
            ..Query::default()
        };
        let (mut candidates, mut memory) = (Vec::new(), self.budget.reserve(0)?);
        let listing = self.list(query, &mut |x| {
            if self.contains(x)? {
                memory.resize(2 * size_of_val(&candidates[..]) as u64)?;
                candidates.push(self.ring.encoding.encode(x));
            }
            Ok(None)
        });
        either(listing, || inside::check(&self.ring, &candidates, property))
    }
}
