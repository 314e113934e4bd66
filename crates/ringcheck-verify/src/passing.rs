//! The views that a process passes through while it and its neighbours move one after another.

use itertools::iproduct;
use ringcheck_base::{Budget, Jagged, Limit};
use ringcheck_model::{Class, Flag, Local, OutcomeId, Process, Table, Tables, View};

/// One of the two processes beside another. Its number is its place in the other's [`View`].
#[derive(Clone, Copy)]
enum Neighbour {
    Left = 0,
    Right = 2,
}

/// Over all views, where the two neighbours of one process can really move to.
pub(crate) struct NeighbourMoves<'a> {
    table: &'a Table,
    /// For the left and the right neighbour, by its state and that of the process.
    targets: [Jagged<Local>; 2],
}

impl<'a> NeighbourMoves<'a> {
    pub fn new(tables: &'a Tables, process: Process, budget: &Budget) -> Result<Self, Limit> {
        let table = tables.at(process);
        let targets = |side: Neighbour| {
            let other = tables.at(process.neighbourhood(tables.n())[side as usize]);
            let (mut lists, mut list) = (Jagged::new(), Vec::new());
            for (state, own) in iproduct!(Local::all(other.states()), Local::all(table.states())) {
                budget.check()?;
                let mut add = |id: OutcomeId| {
                    list.extend(other.outcomes()[id].moves.iter().map(|it| it.next))
                };
                match side {
                    Neighbour::Left => Class::all(other.left_class_count())
                        .for_each(|far| add(other.row(far, state)[other.right_classes()[own]])),
                    Neighbour::Right => {
                        (other.row(other.left_classes()[own], state).iter()).for_each(|&id| add(id))
                    }
                }
                list.sort_unstable();
                list.dedup();
                lists.push_list(list.drain(..).filter(|&next| next != state));
            }
            Ok::<_, Limit>(lists)
        };
        Ok(Self {
            table,
            targets: [targets(Neighbour::Left)?, targets(Neighbour::Right)?],
        })
    }

    /// The states that the neighbour on this side of `view` may move to.
    fn targets(&self, side: Neighbour, view: View) -> &[Local] {
        let pair = view[side as usize].index() * self.table.states() + view[1].index();
        &self.targets[side as usize / 2][pair]
    }

    /// Whether a step may leave the process without `flag`, though some part of the step gives it.
    pub fn may_skip(&self, flag: Flag, view: View) -> bool {
        let [lefts, rights] = [Neighbour::Left, Neighbour::Right]
            .map(|side| [self.targets(side, view), &[view[side as usize]]].concat());
        let owns = Vec::from_iter(self.table[view].next_states().chain([view[1]]));
        let has = |(&left, &own, &right): (&Local, &Local, &Local)| {
            self.table[[left, own, right]].labels.has(flag)
        };
        iproduct!(&lefts, &owns, &rights).any(|end @ (left, own, right)| {
            let [l, o, r] = &view;
            !has(end) && iproduct!([l, left], [o, own], [r, right]).any(has)
        })
    }
}
