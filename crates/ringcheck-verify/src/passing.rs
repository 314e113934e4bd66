//! The views that a process passes through while it and its neighbours move one after another.

use crate::conflicts::Link;
use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Jagged, Limit};
use ringcheck_model::{Flag, Local, Process, Table, Tables, View};

/// Over all views, where the two neighbours of one process can really move to.
pub(crate) struct NeighbourMoves<'a> {
    table: &'a Table,
    /// For the left and the right neighbour, by its state and that of the process.
    targets: [Jagged<Local>; 2],
}

impl<'a> NeighbourMoves<'a> {
    pub fn new(tables: &'a Tables, process: Process, budget: &Budget) -> Result<Self, Limit> {
        let (table, [left, _, right]) = (tables.at(process), process.neighbourhood(tables.n()));
        let links = [left, process].map(|start| Link::new(tables, start));
        let mut targets = [Jagged::new(), Jagged::new()];
        // The left neighbour is the left end of its link, and the right one the right end of its own.
        for (end, neighbour) in [left, right].into_iter().enumerate() {
            let states = [neighbour, process].map(|member| Local::all(tables.states(member)));
            for (state, own) in iproduct!(states[0].clone(), states[1].clone()) {
                budget.check()?;
                let moves = links[end].real_moves(end, [[state, own], [own, state]][end]);
                targets[end].push_list(moves.into_iter().map(|(next, _)| next).dedup());
            }
        }
        Ok(Self { table, targets })
    }

    /// Whether a step may leave the process without `flag`, though some part of the step gives it.
    pub fn may_skip(&self, flag: Flag, view: View) -> bool {
        let [lefts, rights] = [0, 1].map(|end| {
            let state = view[2 * end];
            let pair = state.index() * self.table.states() + view[1].index();
            [&self.targets[end][pair], &[state]].concat()
        });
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
