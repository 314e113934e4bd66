//! Builds the automaton of all the steps that a daemon allows.

use crate::Effort;
use crate::steps::{Edge, Feature, Steps, Tag};
use crate::views::{Alphabet, Views};
use itertools::{Itertools, iproduct};
use ringcheck_base::{Interner, Limit};
use ringcheck_model::{Local, Process, StepRelation};

/// The state of one process before and after a step.
type Cell = [Local; 2];

/// Stands for a process that its neighbour does not read.
const UNREAD: Cell = [Local(0); 2];

/// What a step relation has to remember of the processes so far.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Movers {
    any: bool,
    /// These two are kept only where neighbours may not move together.
    first: bool,
    previous: bool,
}

/// What lies between a process and its left neighbour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Boundary {
    place: usize,
    left: Cell,
    /// The process itself, if its left neighbour reads it.
    own: Option<Cell>,
    movers: Movers,
}

impl Steps {
    /// The steps of `relation`. Without one, each configuration as a step that changes nothing.
    pub fn all(
        views: &Views,
        relation: Option<StepRelation>,
        effort: &Effort,
    ) -> Result<Self, Limit> {
        let family = views.family;
        let last = family.places() - 1;
        let cells: Vec<_> = (0..=last)
            .map(|place| cells(views, place, relation.is_some()))
            .collect();
        let seen = |read: bool, place: usize| if read { &cells[place][..] } else { &[UNREAD] };
        let link = |before: usize, place: usize, left: Cell, own: Cell, movers| Boundary {
            place,
            left: if views.reads(place)[0] { left } else { UNREAD },
            own: views.reads(before)[1].then_some(own),
            movers,
        };
        let mut links = Interner::default();
        let closing = [seen(views.reads(0)[0], last), seen(views.reads(last)[1], 0)];
        let seams = closing[0].len() * closing[1].len();
        effort.edges(seams, seams)?;
        for (&left, &own) in iproduct!(closing[0], closing[1]) {
            links.number(link(last, 0, left, own, Movers::default()));
        }
        let (mut edges, mut source) = (Vec::new(), 0);
        while let Some(&here) = links.get(source as usize) {
            let Boundary { place, left, .. } = here;
            let states = family.tables().states(Process(place));
            let olds = here
                .own
                .map_or(0..states, |[old, _]| old.index()..old.index() + 1)
                .map(Local::new);
            for (next, old) in iproduct!(family.after(place), olds) {
                let rights = seen(views.reads(place)[1], next);
                effort.edges(rights.len(), edges.len())?;
                for &right in rights {
                    let view = views.number(place, [left[0], old, right[0]]);
                    let outcome = views.all[view as usize].outcome;
                    let stays = relation.is_none_or(|r| r.waiting || !outcome.privileged());
                    let moves = outcome.moves.iter().map(|step| (step.next, true));
                    for (new, moved) in moves.chain(stays.then_some((old, false))) {
                        let Some(movers) = here.movers.and(moved, relation, place, last) else {
                            continue;
                        };
                        // Such a link would be a dead end, and there are many of them.
                        let too_many = relation.is_some_and(|r| !r.several)
                            && movers.any
                            && right[0] != right[1];
                        if here.own.is_some_and(|own| own[1] != new) || too_many {
                            continue;
                        }
                        edges.push(Edge {
                            source,
                            target: links.number(link(place, next, [old, new], right, movers)),
                            old: view,
                            new: views.number(place, [left[1], new, right[1]]),
                            moved,
                        });
                    }
                }
            }
            source += 1;
        }
        let feature = |view| Feature {
            view,
            tag: Tag::Untagged,
        };
        let mut steps = Self {
            seams: seams as u32,
            nodes: source,
            edges,
            features: (0..views.all.len() as u32).map(feature).collect(),
        };
        steps.trim(effort)?;
        Ok(steps)
    }
}

/// What a step can do to the process at `place`.
fn cells(views: &Views, place: usize, moving: bool) -> Vec<Cell> {
    let of_view = |view: u32| {
        let view = views.all[view as usize];
        let moves = view.outcome.moves.iter().filter(move |_| moving);
        let news = moves.map(|step| step.next).chain([view.own]);
        news.map(move |new| [view.own, new])
    };
    views
        .letters(Alphabet::Views, place)
        .flat_map(of_view)
        .sorted()
        .dedup()
        .collect()
}

impl Movers {
    /// These and the process at `place`, if the relation allows it. The last one starts afresh.
    fn and(
        self,
        moved: bool,
        relation: Option<StepRelation>,
        place: usize,
        last: usize,
    ) -> Option<Self> {
        let Some(relation) = relation else {
            return (!moved).then_some(self);
        };
        let beside = self.previous || place == last && self.first;
        if moved && (beside || self.any && !relation.several) {
            return None;
        }
        if place == last {
            return (self.any || moved).then(Self::default);
        }
        let previous = moved && relation.several && !relation.neighbours;
        Some(Self {
            any: self.any || moved,
            first: self.first || place == 0 && previous,
            previous,
        })
    }
}
