//! The moves of two neighbours that can be made in neither order, as the rule tables show.

use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Jagged, Limit};
use ringcheck_model::{Class, Local, Outcome, Process, Table, Tables, View};

/// The states of two neighbours, from left to right.
type Pair = [Local; 2];

/// One next state, with each class of the other neighbour beside which it is offered.
type MoveViews<'a> = &'a [(Local, Class)];

/// A process and its right neighbour.
pub(crate) struct Link<'a>([&'a Table; 2]);

impl<'a> Link<'a> {
    pub fn new(tables: &'a Tables, left: Process) -> Self {
        Self([left, left.right(tables.n())].map(|end| tables.at(end)))
    }

    /// The pairs that may have conflicts. A process that does not read the other loses no move to it.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let [left, right] = self.0;
        let mutual = left.right_class_count() > 1 && right.left_class_count() > 1;
        let states = |table: &Table| Local::all(if mutual { table.states() } else { 0 });
        iproduct!(states(left), states(right)).map(Pair::from)
    }

    /// The pairs that the two can move to from `pair`, by real moves that each take the other away.
    /// Each end's other neighbour may be in any state, so no such moves are missed.
    pub fn conflicts(&self, pair: Pair) -> Vec<Pair> {
        let moves = [0, 1].map(|end| self.real_moves(end, pair));
        let [lefts, rights] = [0, 1].map(|end| moves[end].chunk_by(|a, b| a.0 == b.0));
        let conflict = |(left, right): (MoveViews, MoveViews)| {
            let ([a, b], [x, y]) = (pair, [left[0].0, right[0].0]);
            let loses = |end, views: MoveViews, after| {
                (views.iter()).any(|&(next, far)| !self.outcome(end, far, after).offers(next))
            };
            (loses(0, left, [a, y]) && loses(1, right, [x, b])).then_some([x, y])
        };
        iproduct!(lefts, rights).filter_map(conflict).collect()
    }

    /// Where the left (0) or the right (1) end can really move to from `pair`, ascending, with each
    /// class of its other neighbour beside which it can.
    pub fn real_moves(&self, end: usize, pair: Pair) -> Vec<(Local, Class)> {
        let classes = [self.0[0].left_class_count(), self.0[1].right_class_count()];
        let moves = Class::all(classes[end]).flat_map(|far| {
            let nexts = self.outcome(end, far, pair).next_states();
            nexts.map(move |next| (next, far))
        });
        let real = moves.filter(|&(next, _)| next != pair[end]);
        real.sorted_unstable().collect()
    }

    fn outcome(&self, end: usize, far: Class, [left, right]: Pair) -> &'a Outcome {
        let table = self.0[end];
        &table.outcomes()[match end {
            0 => table.row(far, left)[table.right_classes()[right]],
            _ => table.row(table.left_classes()[left], right)[far],
        }]
    }
}

/// The conflicts of every pair on one link.
pub(crate) struct Conflicts<'a> {
    link: Link<'a>,
    /// By left state and then right state, or nothing if there can be none.
    lists: Jagged<Pair>,
}

impl<'a> Conflicts<'a> {
    pub fn of(link: Link<'a>, budget: &Budget) -> Result<Self, Limit> {
        let mut lists = Jagged::new();
        for pair in link.pairs() {
            budget.check()?;
            lists.push_list(link.conflicts(pair));
        }
        Ok(Self { link, lists })
    }

    /// Whether the link has none.
    pub fn is_empty(&self) -> bool {
        self.lists.items().is_empty()
    }

    /// Whether the left (0) or the right (1) end has a move in `view` that it loses in a conflict.
    pub fn involve(&self, end: usize, view: View) -> bool {
        let (table, [left, right]) = (self.link.0[end], [view[1 - end], view[2 - end]]);
        let conflicts = &self.lists[left.index() * self.link.0[1].states() + right.index()];
        conflicts.iter().any(|next| {
            let mut after = view;
            after[2 - 2 * end] = next[1 - end];
            table[view].offers(next[end]) && !table[after].offers(next[end])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ringcheck_model::{Model, builtin};

    #[test]
    fn they_are_those_that_some_four_neighbours_have() {
        let (budget, mut found) = (&Budget::default(), 0);
        for name in ["independent-set", "dijkstra-3-state", "kakugawa-yamashita"] {
            let model = Model::parse(name, builtin(name).unwrap().source).unwrap();
            let tables = model.instantiate(5, &[]).unwrap().tabulate(budget).unwrap();
            let [p, q] = [1, 2].map(|process| tables.at(Process(process)));
            let conflicts = Conflicts::of(Link::new(&tables, Process(1)), budget).unwrap();
            let states = || Local::all(p.states());
            for (b, c) in iproduct!(states(), states()) {
                let mut expected = Vec::new();
                for (a, d) in iproduct!(states(), states()) {
                    let (left, right) = (&p[[a, b, c]], &q[[b, c, d]]);
                    for (x, y) in iproduct!(left.next_states(), Vec::from_iter(right.next_states()))
                    {
                        if x != b && y != c && !p[[a, b, y]].offers(x) && !q[[x, c, d]].offers(y) {
                            assert!(
                                conflicts.involve(0, [a, b, c]) && conflicts.involve(1, [b, c, d])
                            );
                            expected.push([x, y]);
                        }
                    }
                }
                let expected = expected.into_iter().sorted().dedup().collect_vec();
                assert_eq!(conflicts.link.conflicts([b, c]), expected, "{name}");
                found += expected.len();
            }
        }
        assert!(found > 0);
    }
}
