//! Sets of configurations, as machines that read one view after another.

use super::Transition;
use super::automaton::{Automaton, Letter};
use super::steps::NumberedViews;
use crate::Rejection;
use crate::outcome::ensure;
use hashbrown::HashMap;
use ringcheck_base::Budget;
use ringcheck_model::{Counter, Flag};

/// The state of an automaton from a certificate, once it has met a letter that it cannot read.
pub(super) const STUCK: u32 = u32::MAX;

/// An automaton from a certificate: for a state and a letter, the transition's index and target.
pub(super) struct Stated(HashMap<(u32, u32), (u32, u32)>);

impl Stated {
    pub fn new(transitions: &[Transition]) -> Result<Self, Rejection> {
        let mut table = HashMap::new();
        for (index, &[state, letter, next]) in (0..).zip(transitions) {
            ensure!(
                state != STUCK && next != STUCK,
                "a state has too large a number"
            );
            let fresh = table.insert((state, letter), (index, next)).is_none();
            ensure!(fresh, "state {state} has two transitions for {letter}");
        }
        Ok(Self(table))
    }

    pub fn transition(&self, state: u32, letter: u32) -> Option<(u32, u32)> {
        self.0.get(&(state, letter)).copied()
    }

    pub fn read(&self, state: u32, letter: u32) -> u32 {
        self.transition(state, letter)
            .map_or(STUCK, |(_, next)| next)
    }
}

/// A machine that starts in state 0.
#[derive(Clone, Copy)]
pub(super) enum SetMachine<'a> {
    /// Accepts where a ring condition holds.
    Condition(&'a Counter),
    /// Accepts where so many processes have the flag.
    Exactly(usize, Flag),
    /// Accepts where all processes have the flag.
    All(Flag),
    /// Reads only the place and the own state of each process.
    Stated(&'a Stated),
}

/// The configurations that a machine accepts, or the others.
#[derive(Clone, Copy)]
pub(super) enum AcceptedSet<'a> {
    In(SetMachine<'a>),
    NotIn(SetMachine<'a>),
}

impl SetMachine<'_> {
    fn read(self, state: u32, view: u32, views: &NumberedViews) -> u32 {
        let labels = &views.outcome(view).labels;
        match self {
            Self::Condition(counter) => counter.read(state, labels),
            Self::Exactly(k, flag) => state + u32::from(labels.has(flag) && state as usize <= k),
            Self::All(flag) => state | u32::from(!labels.has(flag)),
            Self::Stated(stated) => stated.read(state, views.own_state(view)),
        }
    }

    fn accepts(self, state: u32) -> bool {
        match self {
            Self::Condition(counter) => counter.holds(state),
            Self::Exactly(k, _) => state as usize == k,
            Self::All(_) => state == 0,
            Self::Stated(_) => state != STUCK,
        }
    }
}

impl Automaton {
    /// The steps in which the `view`s of the letters make a configuration of `set`.
    pub fn keep(
        &self,
        view: &dyn Fn(Letter) -> u32,
        set: AcceptedSet,
        views: &NumberedViews,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let (machine, wanted) = match set {
            AcceptedSet::In(machine) => (machine, true),
            AcceptedSet::NotIn(machine) => (machine, false),
        };
        let read = |state: u64, letter, ways: &mut Vec<_>| {
            ways.push((
                letter,
                machine.read(state as u32, view(letter), views).into(),
            ));
        };
        let finish = |state: u64| (machine.accepts(state as u32) == wanted).then_some(0);
        let mut kept = self.product(&[0], &read, &finish, budget)?;
        kept.merge(budget)?;
        Ok(kept)
    }
}
