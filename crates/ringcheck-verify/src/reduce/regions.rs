//! Finds the configurations of a region, whether the legitimate set is declared or inferred.

use super::counting::{Requirement, ViewQuery};
use super::diagram::Diagram;
use super::effort::ReductionEffort;
use crate::Undecided;
use crate::transitions::Transitions;
use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;
use ringcheck_base::{Budget, Limit};
use ringcheck_explore::System;
use ringcheck_model::{Count, Local, Region, RingCondition, Tables};
use ringcheck_state::{Encoding, Packing, Word};
use std::sync::Mutex;

/// How many members of a set that is too large to list are tried, in case one of them fails.
const SAMPLE: u64 = 1 << 14;

/// The configurations of one ring, and which of them are legitimate.
pub(super) struct Regions<'a, W> {
    pub tables: &'a Tables,
    /// The ring with all its moves.
    pub ring: Transitions<'a, Packing<W>>,
    pub effort: ReductionEffort,
    pub budget: &'a Budget,
    inferred: Mutex<Inferred<W>>,
}

/// What is known so far of an inferred L.
struct Inferred<W> {
    members: HashMap<W, bool>,
    views_left: u64,
}

pub(super) type VisitStates<'a, T> = &'a mut dyn FnMut(&[Local]) -> Result<Option<T>, Limit>;

/// The existing configurations, by the model's target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ByTarget {
    Met,
    Missed,
    Either,
}

impl<'a, W: Word> Regions<'a, W> {
    pub fn new(ring: Transitions<'a, Packing<W>>, effort: ReductionEffort) -> Self {
        Self {
            tables: ring.tables,
            budget: ring.job.budget,
            ring,
            effort,
            inferred: Mutex::new(Inferred {
                members: HashMap::new(),
                views_left: effort.views,
            }),
        }
    }

    /// The size of `region`, if a diagram can count it within about `effort` steps.
    pub fn count(&self, region: Region, effort: u64) -> Option<BigUint> {
        let target = match (region, self.tables.spec().declared_legitimate) {
            (Region::Anywhere, _) => ByTarget::Either,
            (Region::Legitimate, true) => ByTarget::Met,
            (Region::Illegitimate, true) => ByTarget::Missed,
            _ => return None,
        };
        let all = self
            .is_exact(target)
            .then(|| self.diagram(target, ViewQuery::default(), false, effort));
        Some(all?.ok()?.count())
    }

    /// Some configuration of `region` that matches `query`.
    pub fn any(&self, region: Region, query: ViewQuery) -> Result<Option<Vec<Local>>, Limit> {
        let take = &mut |x: &[Local]| Ok(Some(x.to_vec()));
        let mut first = |target| match self.is_exact(target) {
            true => self
                .diagram(target, query, true, self.effort.views)?
                .find_map(&mut *take),
            false => self.list_by_target(target, query, take),
        };
        // A terminal configuration reaches only itself, so the target decides whether it is in L.
        let by_target =
            self.tables.spec().declared_legitimate || query.count == Some(Count::TERMINAL);
        match region {
            Region::Anywhere => first(ByTarget::Either),
            Region::Legitimate if by_target => first(ByTarget::Met),
            Region::Illegitimate if by_target => first(ByTarget::Missed),
            Region::Illegitimate if let Some(x) = first(ByTarget::Missed)? => Ok(Some(x)),
            _ => self.list_by_target(ByTarget::Met, query, &mut |x| {
                Ok(self.contains(region, x)?.then(|| x.to_vec()))
            }),
        }
    }

    /// Visits the configurations of `region` that match `query`, until `visit` returns something.
    pub fn list<T>(
        &self,
        region: Region,
        query: ViewQuery,
        visit: VisitStates<T>,
    ) -> Result<Option<T>, Limit> {
        let declared = self.tables.spec().declared_legitimate;
        let target = match region {
            Region::Legitimate => ByTarget::Met,
            Region::Illegitimate if declared => ByTarget::Missed,
            _ => ByTarget::Either,
        };
        self.list_by_target(
            target,
            query,
            &mut |x| match declared || self.contains(region, x)? {
                true => visit(x),
                false => Ok(None),
            },
        )
    }

    fn list_by_target<T>(
        &self,
        target: ByTarget,
        query: ViewQuery,
        visit: VisitStates<T>,
    ) -> Result<Option<T>, Limit> {
        let diagram = self.diagram(target, query, false, self.effort.views)?;
        let exact = self.is_exact(target);
        let too_many = diagram.count() > BigUint::from(self.effort.views / self.tables.n() as u64);
        let mut listed = 0;
        diagram.find_map(|x| {
            listed += 1;
            if listed % 1024 == 0 {
                self.budget.check()?;
            }
            if too_many && listed > SAMPLE {
                let what = match (target, self.tables.spec().declared_legitimate) {
                    _ if !exact => "candidates for `distinct`, or for a condition on neighbours,",
                    (ByTarget::Met, true) => "legitimate configurations",
                    (ByTarget::Met, false) => "configurations that may be legitimate",
                    _ => "configurations",
                };
                return Err(Undecided::Listing(what).into());
            }
            let met = |(condition, wanted)| self.tables.meets(x, condition) == wanted;
            match exact || self.conditions(target).all(met) {
                true => visit(x),
                false => Ok(None),
            }
        })
    }

    /// The ring conditions that `target` stands for, each with the answer that it wants.
    fn conditions(
        &self,
        target: ByTarget,
    ) -> impl Iterator<Item = (&'a RingCondition, bool)> + use<'a, W> {
        let conditions = self.tables.conditions();
        let assumption = conditions
            .assumption
            .iter()
            .map(|condition| (condition, true));
        let target =
            (target != ByTarget::Either).then_some((&conditions.target, target == ByTarget::Met));
        assumption.chain(target)
    }

    /// A diagram sees only conditions over single views. With any other it holds too much.
    fn is_exact(&self, target: ByTarget) -> bool {
        self.conditions(target)
            .all(|(condition, _)| condition.bits().is_some())
    }

    fn diagram(
        &self,
        target: ByTarget,
        query: ViewQuery,
        one: bool,
        effort: u64,
    ) -> Result<Diagram, Limit> {
        let demand = |(condition, wanted): (&'a RingCondition, bool)| {
            Some(Requirement {
                condition,
                bits: condition.bits()?,
                wanted,
            })
        };
        let demands: Vec<_> = self.conditions(target).filter_map(demand).collect();
        Diagram::new(self.tables, &query, &demands, one, effort, self.budget)
    }

    /// Whether the configuration with this code is in `region`.
    pub fn contains_code(&self, region: Region, code: W) -> Result<bool, Limit> {
        self.contains(region, &self.ring.wrapped(code)[1..=self.ring.n()])
    }

    /// Whether `x` is in `region`.
    pub fn contains(&self, region: Region, x: &[Local]) -> Result<bool, Limit> {
        let (tables, conditions) = (self.tables, self.tables.conditions());
        let exists = (conditions.assumption.iter()).all(|assumption| tables.meets(x, assumption));
        if !exists || region == Region::Anywhere {
            return Ok(exists);
        }
        let legitimate = tables.meets(x, &conditions.target)
            && (tables.spec().declared_legitimate
                || self.keeps_target(self.ring.encoding.encode(x))?);
        Ok(legitimate == (region == Region::Legitimate))
    }

    /// The largest closed set within the target holds just those configurations from which nothing
    /// else can be reached, by any step at all.
    fn keeps_target(&self, start: W) -> Result<bool, Limit> {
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
            if membership == Some(false) || membership.is_none() && !self.ring.meets_target(code) {
                while next != 0 {
                    next = reached[next].1;
                    known.members.insert(reached[next].0, false);
                }
                return Ok(false);
            }
            if membership.is_none() {
                known.spend(self.ring.n(), self.budget)?;
                self.ring.reaching().successors(code, |target, _| {
                    if seen.insert(target) && self.ring.exists(target) {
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
    fn spend(&mut self, views: usize, budget: &Budget) -> Result<(), Limit> {
        let before = self.views_left;
        self.views_left = (before.checked_sub(views as u64)).ok_or(Undecided::InferredSet)?;
        if before >> 12 != self.views_left >> 12 {
            budget.check()?;
        }
        Ok(())
    }
}
