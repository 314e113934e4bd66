//! The views of a family of rings, and the automaton of all that a daemon can do to them.

use super::automaton::{Automaton, Letter, admit};
use crate::Rejection;
use itertools::{Itertools, iproduct};
use ringcheck_base::Budget;
use ringcheck_model::{Daemon, Family, Local, Outcome, Process};

/// The state of a process before and after a step.
type StatePair = (Local, Local);

/// The views of a family, numbered by place, and then by left, own and right state.
pub(super) struct NumberedViews<'a> {
    pub family: &'a Family,
    /// The place, the own state and the outcome of each.
    all: Vec<(usize, Local, &'a Outcome)>,
    /// The first view of each place, and the number of views.
    first: Vec<usize>,
}

/// The node before a process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StepNode {
    place: usize,
    /// The left neighbour, if the process reads it.
    left: Option<StatePair>,
    /// The process, if the left neighbour reads it.
    own: Option<StatePair>,
    /// Some earlier process has moved.
    some_moved: bool,
    /// Under the locally central daemon, the first process has moved, and the left neighbour has.
    first_moved: bool,
    left_moved: bool,
}

impl<'a> NumberedViews<'a> {
    pub fn of(family: &'a Family, budget: &Budget) -> Result<Self, Rejection> {
        let (mut all, mut first) = (Vec::new(), vec![0]);
        for place in 0..family.places() {
            let [lefts, owns, rights] = family.states_seen(place);
            admit(all.len() + lefts * owns * rights, budget)?;
            for (left, own, right) in
                iproduct!(Local::all(lefts), Local::all(owns), Local::all(rights))
            {
                all.push((
                    place,
                    own,
                    family.tables().at(Process(place)).outcome(left, own, right),
                ));
            }
            first.push(all.len());
        }
        Ok(Self { family, all, first })
    }

    pub fn count(&self) -> u32 {
        self.all.len() as u32
    }

    pub fn outcome(&self, view: u32) -> &'a Outcome {
        self.all[view as usize].2
    }

    /// The view with the same place and own state, in which both neighbours are in state 0.
    pub fn own_state(&self, view: u32) -> u32 {
        let (place, own, _) = self.all[view as usize];
        self.number(place, Local(0), own, Local(0))
    }

    /// Whether the process with this view reads its left and its right neighbour.
    pub fn reads(&self, view: u32) -> (bool, bool) {
        self.reads_at(self.all[view as usize].0)
    }

    fn reads_at(&self, place: usize) -> (bool, bool) {
        let [lefts, _, rights] = self.family.states_seen(place);
        (lefts > 1, rights > 1)
    }

    fn number(&self, place: usize, left: Local, own: Local, right: Local) -> u32 {
        let [_, owns, rights] = self.family.states_seen(place);
        let within = (left.index() * owns + own.index()) * rights + right.index();
        (self.first[place] + within) as u32
    }

    /// Every step of `daemon`. Without one, every configuration, as a step in which nobody moves.
    pub fn steps(&self, daemon: Option<Daemon>, budget: &Budget) -> Result<Automaton, Rejection> {
        let last = self.family.places() - 1;
        let changes: Vec<_> = (0..=last)
            .map(|place| self.changes(place, daemon))
            .collect();
        let if_read = |read: bool, place: usize| if read { &changes[place][..] } else { &[None] };
        let node = |place, left, own| StepNode {
            place,
            left,
            own,
            some_moved: false,
            first_moved: false,
            left_moved: false,
        };
        let (lefts, owns) = (
            if_read(self.reads_at(0).0, last),
            if_read(self.reads_at(last).1, 0),
        );
        admit(lefts.len() * owns.len(), budget)?;
        let seams = iproduct!(lefts, owns).map(|(&left, &own)| node(0, left, own));
        let edges = |here: StepNode, edges: &mut Vec<_>| {
            let place = here.place;
            let owns = if here.own.is_some() {
                &[here.own]
            } else {
                &changes[place][..]
            };
            for (next, &own) in iproduct!(self.family.after(place), owns.iter().flatten()) {
                admit(edges.len(), budget)?;
                for &right in if_read(self.reads_at(place).1, next) {
                    let (l, r) = (here.left.unwrap_or_default(), right.unwrap_or_default());
                    let old = self.number(place, l.0, own.0, r.0);
                    let new = self.number(place, l.1, own.1, r.1);
                    let moves = &self.outcome(old).moves;
                    let may_move = moves.iter().any(|step| step.next == own.1)
                        && match daemon {
                            None => false,
                            Some(Daemon::Central | Daemon::Random) => !here.some_moved,
                            Some(Daemon::LocallyCentral) => {
                                !(here.left_moved || place == last && here.first_moved)
                            }
                            Some(Daemon::Distributed | Daemon::Synchronous) => true,
                        };
                    let must_move = daemon == Some(Daemon::Synchronous) && !moves.is_empty();
                    let may_stay = own.0 == own.1 && !must_move;
                    for moved in [may_stay.then_some(false), may_move.then_some(true)]
                        .into_iter()
                        .flatten()
                    {
                        let mut target = node(next, self.reads_at(next).0.then_some(own), right);
                        if place < last {
                            target.some_moved = here.some_moved || moved;
                            target.left_moved = moved && daemon == Some(Daemon::LocallyCentral);
                            target.first_moved =
                                here.first_moved || place == 0 && target.left_moved;
                        }
                        if place < last || here.some_moved || moved || daemon.is_none() {
                            edges.push((Letter { old, new, moved }, target));
                        }
                    }
                }
            }
            Ok(())
        };
        Automaton::explore(seams.collect(), edges, budget)
    }

    /// All that can happen to the process at `place`, in some view.
    fn changes(&self, place: usize, daemon: Option<Daemon>) -> Vec<Option<StatePair>> {
        let mut changes = Vec::new();
        for &(_, own, outcome) in &self.all[self.first[place]..self.first[place + 1]] {
            changes.push((own, own));
            if daemon.is_some() {
                changes.extend(outcome.moves.iter().map(|step| (own, step.next)));
            }
        }
        changes.into_iter().sorted().dedup().map(Some).collect()
    }
}
