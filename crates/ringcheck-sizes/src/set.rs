//! Sets of configurations.

use crate::Effort;
use crate::dfa::{Dfa, Next};
use crate::views::{Alphabet, Views};
use ringcheck_base::Limit;

/// The configurations that a minimal automaton accepts.
#[derive(Clone)]
pub(crate) struct RegularSet<'a> {
    pub dfa: Dfa,
    pub alphabet: Alphabet,
    pub views: &'a Views<'a>,
}

impl<'a> RegularSet<'a> {
    /// Those after which a machine `accepts`, if it begins in 0 and `read`s each letter.
    pub fn of_machine(
        views: &'a Views<'a>,
        alphabet: Alphabet,
        read: &dyn Fn(u64, u32) -> u64,
        accepts: &dyn Fn(u64) -> bool,
        effort: &Effort,
    ) -> Result<Self, Limit> {
        let last = views.family.places() - 1;
        let row = |&(before, state): &(usize, u64)| {
            let mut row = Vec::new();
            for place in views.family.after(before) {
                for letter in views.letters(alphabet, place) {
                    let next = read(state, letter);
                    if place != last {
                        row.push((letter, Next::State((place, next))));
                    } else if accepts(next) {
                        row.push((letter, Next::End));
                    }
                }
            }
            Ok(row)
        };
        Ok(Self {
            dfa: Dfa::explore((last, 0), row, effort)?,
            alphabet,
            views,
        })
    }

    /// The state after a process that has `view`.
    pub fn next(&self, state: u32, view: u32) -> Option<u32> {
        self.dfa.next(state, self.views.letter(self.alphabet, view))
    }

    pub fn is_empty(&self) -> bool {
        self.dfa.transitions.is_empty()
    }

    pub fn complement(&self, effort: &Effort) -> Result<Self, Limit> {
        self.combine(self, |inside, _| !inside, effort)
    }

    pub fn without(&self, other: &Self, effort: &Effort) -> Result<Self, Limit> {
        self.combine(other, |here, there| here && !there, effort)
    }

    /// Those for which `keep` holds of being in this set and of being in `other`.
    pub fn combine(
        &self,
        other: &Self,
        keep: fn(bool, bool) -> bool,
        effort: &Effort,
    ) -> Result<Self, Limit> {
        const OUT: u32 = u32::MAX;
        assert_eq!(self.alphabet, other.alphabet);
        let halves = |state: u64| ((state >> 32) as u32, state as u32);
        let read = |state, letter| {
            let next = |set: &Self, state| match state {
                OUT => OUT,
                _ => set.dfa.next(state, letter).unwrap_or(OUT),
            };
            let (a, b) = halves(state);
            u64::from(next(self, a)) << 32 | u64::from(next(other, b))
        };
        let accepts = |state| keep(halves(state).0 != OUT, halves(state).1 != OUT);
        Self::of_machine(self.views, self.alphabet, &read, &accepts, effort)
    }
}
