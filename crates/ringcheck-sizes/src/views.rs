//! The letters of a configuration: the views that a process can have at each place.

use crate::Unproved;
use ringcheck_base::Limit;
use ringcheck_model::{Family, Local, Outcome, Process};
use std::iter::StepBy;
use std::ops::Range;

/// The most views, over all places.
const MOST_VIEWS: usize = 1 << 20;

/// What one process sees.
#[derive(Clone, Copy)]
pub(crate) struct PlacedView<'a> {
    pub place: usize,
    pub own: Local,
    pub outcome: &'a Outcome,
}

/// What an automaton reads of a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alphabet {
    Views,
    /// Its place and its own state, named by the view in which both neighbours are in state 0. Any
    /// word of these is a configuration, so an automaton need not check that neighbours agree.
    States,
}

/// The views of a family, numbered as certificates number them: by place, then by left, own and
/// right state. A neighbour that is not read counts as having one state.
pub(crate) struct Views<'a> {
    pub family: &'a Family,
    pub all: Vec<PlacedView<'a>>,
    /// For each place, its first view, and how many states it tells apart on each side.
    places: Vec<(usize, [usize; 3])>,
}

impl<'a> Views<'a> {
    pub fn of(family: &'a Family) -> Result<Self, Limit> {
        let (mut all, mut places) = (Vec::new(), Vec::new());
        for place in 0..family.places() {
            let seen = family.states_seen(place);
            if all.len() + seen.iter().product::<usize>() > MOST_VIEWS {
                return Err(Limit::method(Unproved::TooLarge));
            }
            places.push((all.len(), seen));
            let [lefts, owns, rights] = seen.map(Local::all);
            let table = family.tables().at(Process(place));
            all.extend(
                itertools::iproduct!(lefts, owns, rights).map(|(left, own, right)| PlacedView {
                    place,
                    own,
                    outcome: table.outcome(left, own, right),
                }),
            );
        }
        Ok(Self {
            family,
            all,
            places,
        })
    }

    /// The letters at `place`, ascending.
    pub fn letters(&self, alphabet: Alphabet, place: usize) -> StepBy<Range<u32>> {
        let (first, [lefts, owns, rights]) = self.places[place];
        let (count, stride) = match alphabet {
            Alphabet::Views => (lefts * owns * rights, 1),
            Alphabet::States => (owns * rights, rights),
        };
        (first as u32..(first + count) as u32).step_by(stride)
    }

    /// The letter of a process that has `view`.
    pub fn letter(&self, alphabet: Alphabet, view: u32) -> u32 {
        let PlacedView { place, own, .. } = self.all[view as usize];
        match alphabet {
            Alphabet::Views => view,
            Alphabet::States => self.number(place, [Local(0), own, Local(0)]),
        }
    }

    /// The view with these states. A neighbour that is not read is to be given as 0.
    pub fn number(&self, place: usize, [left, own, right]: [Local; 3]) -> u32 {
        let (first, [_, owns, rights]) = self.places[place];
        (first + (left.index() * owns + own.index()) * rights + right.index()) as u32
    }

    /// Whether `place` tells the states of its left and of its right neighbour apart.
    pub fn reads(&self, place: usize) -> [bool; 2] {
        let (_, [lefts, _, rights]) = self.places[place];
        [lefts > 1, rights > 1]
    }
}
