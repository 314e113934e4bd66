//! Finds configurations inside or outside the legitimate set, whether it is declared or inferred.

use super::diagram::Diagram;
use super::effort::Effort;
use super::system::outcomes;
use super::tally::Query;
use crate::ring::Ring;
use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;
use ringcheck_base::{Budget, Limit, Reservation};
use ringcheck_explore::System;
use ringcheck_model::{Local, Tables};
use ringcheck_state::{Encoding, Packing, Word};
use std::sync::Mutex;

/// How many members of a set that is too large to list are tried, in case one of them fails.
const SAMPLE: u64 = 1 << 14;

/// The configurations of one ring, and which of them are legitimate.
pub(super) struct Space<'a, W> {
    pub tables: &'a Tables,
    /// The ring with all its moves.
    pub ring: Ring<'a, Packing<W>>,
    pub effort: Effort,
    pub budget: &'a Budget,
    inferred: Mutex<Inferred<W>>,
}

/// What is known so far of an inferred L.
struct Inferred<W> {
    members: HashMap<W, bool>,
    views_left: u64,
    memory: Reservation,
}

pub(super) type Visit<'a, T> = &'a mut dyn FnMut(&[Local]) -> Result<Option<T>, Limit>;

impl<'a, W: Word> Space<'a, W> {
    pub fn new(ring: Ring<'a, Packing<W>>, effort: Effort) -> Result<Self, Limit> {
        let (tables, budget) = (ring.tables, ring.budget);
        let inferred = Mutex::new(Inferred {
            members: HashMap::new(),
            views_left: effort.views,
            memory: budget.reserve(0)?,
        });
        Ok(Self {
            tables,
            ring,
            effort,
            budget,
            inferred,
        })
    }

    /// The size of a declared L, unless a limit is met.
    pub fn count(&self) -> Option<BigUint> {
        self.tables.legitimacy()?;
        let all = self.diagram(&self.perhaps_inside(Query::default()), false);
        Some(all.ok()?.count())
    }

    /// Some configuration that matches `query`.
    pub fn any(&self, query: &Query) -> Result<Option<Vec<Local>>, Limit> {
        self.diagram(query, true)?
            .find_map(|x| Ok(Some(x.to_vec())))
    }

    /// Some configuration that matches `query`, `inside` L or outside it.
    pub fn any_on_side(&self, inside: bool, query: Query) -> Result<Option<Vec<Local>>, Limit> {
        if self.tables.legitimacy().is_some() {
            return self.any(&Query {
                declared: Some(inside),
                ..query
            });
        }
        // An inferred L has k tokens throughout, so only those with k need a closer look.
        if !inside
            && let Some(x) = self.any(&Query {
                k_tokens: Some(false),
                ..query
            })?
        {
            return Ok(Some(x));
        }
        self.list(query, &mut |x| {
            Ok((self.contains(x)? == inside).then(|| x.to_vec()))
        })
    }

    /// Visits the configurations that match `query` and may be in L, until `visit` returns
    /// something. For a declared L they all are in it.
    pub fn list<T>(&self, query: Query, visit: Visit<T>) -> Result<Option<T>, Limit> {
        let diagram = self.diagram(&self.perhaps_inside(query), false)?;
        let count = diagram.count();
        let too_many = count > BigUint::from(self.effort.views / self.tables.n() as u64);
        let mut listed = 0;
        diagram.find_map(|x| {
            listed += 1;
            if listed % 1024 == 0 {
                self.budget.check()?;
            }
            if too_many && listed > SAMPLE {
                let what = match self.tables.legitimacy() {
                    Some(_) => "legitimate configurations",
                    None => "configurations with the right number of tokens",
                };
                return Err(Limit::Method(
                    format!("there are too many {what} to list them").into(),
                ));
            }
            visit(x)
        })
    }

    fn perhaps_inside<'q>(&self, query: Query<'q>) -> Query<'q> {
        match self.tables.legitimacy() {
            Some(_) => Query {
                declared: Some(true),
                ..query
            },
            None => Query {
                k_tokens: Some(true),
                ..query
            },
        }
    }

    fn diagram(&self, query: &Query, one: bool) -> Result<Diagram, Limit> {
        Diagram::new(self.tables, query, one, self.effort.views, self.budget)
    }

    /// Whether `x` is in L.
    pub fn contains(&self, x: &[Local]) -> Result<bool, Limit> {
        let Some(formula) = self.tables.legitimacy() else {
            let code = self.ring.encoding.encode(x);
            return Ok(self.ring.has_k_tokens(code) && self.keeps_k_tokens(code)?);
        };
        let counts = &mut [0; u32::BITS as usize][..formula.terms()];
        for outcome in outcomes(self.tables, x) {
            for (term, count) in counts.iter_mut().enumerate() {
                *count += outcome.terms >> term & 1;
            }
        }
        Ok(formula.holds(counts))
    }

    /// The largest closed set with k tokens holds just those configurations from which nothing
    /// else can be reached, by any move at all.
    fn keeps_k_tokens(&self, start: W) -> Result<bool, Limit> {
        let known = &mut *self
            .inferred
            .lock()
            .expect("no thread panics with the lock");
        // A breadth-first search: each configuration with the index of its parent.
        let mut reached = vec![(start, 0)];
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(&(code, _)) = reached.get(next) {
            let membership = known.members.get(&code).copied();
            if membership == Some(false) || membership.is_none() && !self.ring.has_k_tokens(code) {
                while next != 0 {
                    next = reached[next].1;
                    known.members.insert(reached[next].0, false);
                }
                return Ok(false);
            }
            if membership.is_none() {
                known.spend(self.ring.n(), reached.len(), self.budget)?;
                self.ring.successors(code, |target, _| {
                    if seen.insert(target) {
                        reached.push((target, next));
                    }
                });
            }
            next += 1;
        }
        known
            .members
            .extend(reached.into_iter().map(|(code, _)| (code, true)));
        Ok(true)
    }
}

impl<W: Word> Inferred<W> {
    fn spend(&mut self, views: usize, reached: usize, budget: &Budget) -> Result<(), Limit> {
        let too_large =
            || Limit::Method("the inferred legitimate set is too large to explore".into());
        let before = self.views_left;
        self.views_left = before.checked_sub(views as u64).ok_or_else(too_large)?;
        if before >> 12 != self.views_left >> 12 {
            budget.check()?;
            let entries = self.members.len() + 2 * reached;
            self.memory
                .resize((3 * entries * (size_of::<W>() + 16)) as u64)?;
        }
        Ok(())
    }
}
