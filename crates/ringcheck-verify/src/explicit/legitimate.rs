//! The legitimate set, and its own properties.

use super::Run;
use super::bits::{Direction, Query, Set, Test};
use crate::inside;
use ringcheck_base::Limit;
use ringcheck_explore::step_where;
use ringcheck_model::{Counterexample, Outcome, Property};

impl<'a> Run<'a> {
    /// The declared set, or else the largest closed set of configurations with k tokens.
    pub(super) fn legitimate_set(&self) -> Result<Set<'a>, Limit> {
        self.ring.budget.phase("the legitimate set", None);
        let mut set = Set::full(self.space)?;
        if let Some(formula) = self.ring.tables.legitimacy() {
            let term = |term| move |_, _, outcome: &Outcome| outcome.terms >> term & 1 == 1;
            let terms: Vec<_> = (0..formula.terms()).map(term).collect();
            let terms: Vec<Test<'_>> = terms.iter().map(|term| term as Test<'_>).collect();
            Query::new(self.space, &terms, |low, high| formula.decide(low, high))?
                .retain(&mut set)?;
            return Ok(set);
        }
        self.has_k_tokens(true)?.retain(&mut set)?;
        if self.sweeps() {
            set.invert();
            self.moves(Direction::Forward)?.grow(&mut set, None)?;
            set.invert();
            return Ok(set);
        }
        loop {
            let leavers = self.leavers(&set)?;
            if leavers.first().is_none() {
                return Ok(set);
            }
            set.combine(&leavers, |set, leavers| set & !leavers);
        }
    }

    /// Searches for a counterexample to a property that is about the legitimate set alone.
    pub(super) fn check_inside(
        &self,
        legitimate: &Set<'a>,
        property: Property,
    ) -> Result<Option<Counterexample>, Limit> {
        let ring = &self.ring;
        let count = legitimate.count();
        if count < self.shortcut_effort() {
            let _memory = ring.budget.reserve(16 * count)?;
            return inside::check(ring, &legitimate.members().collect::<Vec<u64>>(), property);
        }
        ring.budget.phase(property.name(), None);
        let alone = |found: Option<u64>| found.map(|code| ring.finite_counterexample(&[code]));
        match property {
            Property::Closure => Ok(self.leavers(legitimate)?.first().map(|code| {
                let step = step_where(ring, code, |next, _| !legitimate.contains(next));
                ring.finite_counterexample(&[code, step.expect("a leaver has a way out").0])
            })),
            Property::Exclusion => self.has_k_tokens(false)?.first(Some(legitimate)).map(alone),
            Property::Silence => {
                let restless =
                    Query::count_is(self.space, &|_, _, outcome| outcome.privileged(), 0, false)?;
                restless.first(Some(legitimate)).map(alone)
            }
            _ => self.starvation(legitimate, property),
        }
    }

    fn starvation(
        &self,
        legitimate: &Set<'a>,
        property: Property,
    ) -> Result<Option<Counterexample>, Limit> {
        let turn = inside::turn(property);
        for process in inside::suspects(&self.ring) {
            let has_turn = |position, _, outcome: &Outcome| position == process && turn(outcome);
            let mut starved = legitimate.copy()?;
            Query::count_is(self.space, &has_turn, 0, true)?.retain(&mut starved)?;
            if let Some(found) = self.fair_loop(starved, property, false)? {
                return Ok(Some(self.ring.starvation(&found, process)));
            }
        }
        Ok(None)
    }

    fn has_k_tokens(&self, wanted: bool) -> Result<Query<'a>, Limit> {
        let k = self
            .ring
            .tables
            .spec()
            .privileges
            .expect("only a model with `privileges` asks");
        let k = u32::try_from(k).unwrap_or(u32::MAX);
        Query::count_is(self.space, &|_, _, outcome| outcome.token, k, wanted)
    }

    /// Members of `set` with a step that leaves it. There are none only if the set is closed.
    fn leavers(&self, set: &Set<'a>) -> Result<Set<'a>, Limit> {
        let mut leavers = set.copy()?;
        if self.sweeps() {
            self.moves(Direction::Forward)?
                .retain_predecessors(&mut leavers, &set.complement()?)?;
        } else {
            let leaves = |next, _| !set.contains(next);
            leavers.retain(|code| step_where(&self.arcs(true), code, leaves).is_some())?;
        }
        Ok(leavers)
    }
}
