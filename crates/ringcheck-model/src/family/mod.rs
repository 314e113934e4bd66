//! A model on all its rings at once, where a process does not depend on n.
//!
//! The rings fall into a few **families**. Each small ring is one of its own. The others are made
//! from a smallest ring by repeating a stretch of its processes any number of times. The prover for
//! all sizes and the checker of its certificates both trust this module, so it refuses whatever it
//! cannot show to be so.

mod counter;
mod dependence;
mod pattern;

pub use counter::Counter;
pub use dependence::Irregular;
pub use pattern::Pattern;

use crate::{Class, Instance, InstanceError, Local, Model, Table, Tables, TabulateError, lower};
use dependence::SizeAnalysis;
use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Limit};
use std::ops::Range;

/// The most processes of the smallest ring of a family.
const MOST_PLACES: usize = 1024;

/// Why a model has no families.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FamilyError {
    /// The model has an error at some size, or has no such const.
    #[error(transparent)]
    Instance(#[from] InstanceError),
    /// The tables are too large, or the reason is an [`Irregular`].
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// Rings that one automaton describes. A **place** is a position of the smallest, and a ring is a
/// walk through the places from the first to the last. Each size has one such walk.
#[derive(Debug)]
pub struct Family {
    tables: Tables,
    /// The places that may be gone through again. It holds neither the first nor the last.
    repeated: Range<usize>,
    states_seen: Vec<[usize; 3]>,
    target: Counter,
    assumption: Option<Counter>,
}

impl Model {
    /// The least pattern that is seen to describe the rings, with the consts in `set` overridden.
    pub fn pattern(&self, set: &[(String, i64)]) -> Result<Pattern, FamilyError> {
        Ok(Pattern::of(&self.analysis(set)?)?)
    }

    /// The rings of `from` processes or more that the `require` lines allow, by ascending least size.
    /// `pattern` must [cover](Pattern::covers) the model's own.
    pub fn families(
        &self,
        set: &[(String, i64)],
        pattern: Pattern,
        from: usize,
        budget: &Budget,
    ) -> Result<Vec<Family>, FamilyError> {
        let analysis = self.analysis(set)?;
        if !pattern.covers(Pattern::of(&analysis)?) {
            return Err(
                InstanceError::Argument("the pattern does not fit the model".into()).into(),
            );
        }
        let regular = pattern.first_regular_size().max(from);
        if regular.saturating_add(pattern.period) > MOST_PLACES {
            return Err(Limit::method(Irregular::TooManyPlaces(MOST_PLACES)).into());
        }
        let mut families = Vec::new();
        for n in from..regular + pattern.period {
            let instance = match self.instantiate(n, set) {
                Err(InstanceError::Require(_)) => continue,
                instance => instance?,
            };
            let length = if n < regular { 0 } else { pattern.period };
            let repeated = pattern.head..pattern.head + length;
            families.push(Family::new(&instance, repeated, &analysis, budget)?);
        }
        Ok(families)
    }

    fn analysis(&self, set: &[(String, i64)]) -> Result<SizeAnalysis<'_>, InstanceError> {
        let overrides = lower::overrides(self, set).map_err(InstanceError::Argument)?;
        Ok(SizeAnalysis::of(self, overrides))
    }
}

impl Family {
    fn new(
        instance: &Instance,
        repeated: Range<usize>,
        analysis: &SizeAnalysis,
        budget: &Budget,
    ) -> Result<Self, FamilyError> {
        let tables = instance.tabulate(budget).map_err(|error| match error {
            TabulateError::Model(fault) => FamilyError::Instance(InstanceError::Invalid(fault)),
            TabulateError::Limit(limit) => FamilyError::Limit(limit),
        })?;
        let (target, assumption) = Counter::both(analysis, instance, &tables, budget)?;
        let by_kind = Vec::from_iter(tables.protocol().kinds().iter().map(seen));
        Ok(Self {
            states_seen: tables
                .processes()
                .map(|it| by_kind[tables.kind(it)])
                .collect(),
            tables,
            repeated,
            target,
            assumption,
        })
    }

    /// The number of places, which is the size of its smallest ring.
    pub fn places(&self) -> usize {
        self.tables.n()
    }

    /// By how much its sizes go up. That is 0 if it is a single ring.
    pub fn period(&self) -> usize {
        self.repeated.len()
    }

    /// Whether it has a ring of `n` processes.
    pub fn has_size(&self, n: usize) -> bool {
        (n.checked_sub(self.places())).is_some_and(|more| more.is_multiple_of(self.period()))
    }

    /// The places that the right neighbour of a process at `place` can have.
    pub fn after(&self, place: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let again = self.repeated.clone().next_back() == Some(place);
        let again = again.then_some(self.repeated.start);
        again.into_iter().chain([(place + 1) % self.places()])
    }

    /// The tables of its smallest ring. Those of a place serve all its rings.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The number of left, own and right states at `place`. A neighbour counts as having one state
    /// if no outcome depends on it.
    pub fn states_seen(&self, place: usize) -> [usize; 3] {
        self.states_seen[place]
    }

    /// The [`target`](crate::Conditions::target).
    pub fn target(&self) -> &Counter {
        &self.target
    }

    /// The `assume` lines together.
    pub fn assumption(&self) -> Option<&Counter> {
        self.assumption.as_ref()
    }
}

fn seen(table: &Table) -> [usize; 3] {
    let rows = || {
        iproduct!(
            Class::all(table.left_class_count()),
            Local::all(table.states())
        )
    };
    let reads_left = rows().any(|(left, own)| table.row(left, own) != table.row(Class(0), own));
    let reads_right = rows().any(|(left, own)| !table.row(left, own).iter().all_equal());
    let states = |read: bool, classes: &[Class]| if read { classes.len() } else { 1 };
    [
        states(reads_left, table.left_classes()),
        table.states(),
        states(reads_right, table.right_classes()),
    ]
}
