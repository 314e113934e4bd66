//! Which moves a neighbour's move can take away, as the rule tables show.

use itertools::iproduct;
use ringcheck_base::{Budget, Jagged, Limit};
use ringcheck_model::{Flag, Local, Outcome, Tables};

/// Over all views, where the two neighbours of one process can really move to.
pub(crate) struct NeighbourMoves<'a> {
    tables: &'a Tables,
    process: usize,
    /// For the left and the right neighbour, by its state and that of the process.
    targets: [Jagged<Local>; 2],
}

impl<'a> NeighbourMoves<'a> {
    pub fn new(tables: &'a Tables, process: usize, budget: &Budget) -> Result<Self, Limit> {
        let (n, table) = (tables.n(), tables.at(process));
        let mut targets = [Jagged::new(), Jagged::new()];
        for (side, lists) in targets.iter_mut().enumerate() {
            let neighbour = tables.at((process + [n - 1, 1][side]) % n);
            let far = [neighbour.left_class_count(), neighbour.right_class_count()][side];
            let mut list = Vec::new();
            for (state, own) in iproduct!(0..neighbour.states() as Local, 0..table.states()) {
                budget.check()?;
                let id = |class: usize| match side {
                    0 => neighbour.row(class as Local, state)
                        [usize::from(neighbour.right_classes()[own])],
                    _ => neighbour.row(neighbour.left_classes()[own], state)[class],
                };
                let moves =
                    (0..far).flat_map(|class| &neighbour.outcomes()[id(class) as usize].moves);
                list.extend(moves.map(|step| step.next).filter(|&next| next != state));
                list.sort_unstable();
                list.dedup();
                lists.push_list(list.drain(..));
            }
        }
        Ok(Self {
            tables,
            process,
            targets,
        })
    }

    /// The views that `view` becomes when the neighbour on the left (0) or the right (1) moves.
    fn after(&self, side: usize, view: [Local; 3]) -> impl Iterator<Item = [Local; 3]> {
        let states = self.tables.states(self.process);
        let targets =
            &self.targets[side][usize::from(view[2 * side]) * states + usize::from(view[1])];
        targets.iter().map(move |&next| {
            let mut view = view;
            view[2 * side] = next;
            view
        })
    }

    fn outcome(&self, [left, own, right]: [Local; 3]) -> &Outcome {
        self.tables.at(self.process).outcome(left, own, right)
    }

    /// Whether a move of the neighbour on the left (0) or the right (1) may take away a real move
    /// that the process has in `view`. Two moves can be made in neither order only if each may do
    /// that to the other.
    pub fn may_lose(&self, side: usize, view: [Local; 3]) -> bool {
        let mut moves = self.outcome(view).moves.iter();
        moves.any(|step| {
            let lacks = |view| self.outcome(view).moves.iter().all(|m| m.next != step.next);
            step.next != view[1] && self.after(side, view).any(lacks)
        })
    }

    /// Whether a step may leave the process without `flag`, though some part of the step gives it.
    pub fn may_skip(&self, flag: Flag, view: [Local; 3]) -> bool {
        let [lefts, rights] = [0, 1].map(|side| {
            let moved = self.after(side, view).map(|view| view[2 * side]);
            Vec::from_iter(moved.chain([view[2 * side]]))
        });
        let owns = Vec::from_iter(self.outcome(view).next_states().chain([view[1]]));
        let has =
            |(&left, &own, &right): (&_, &_, &_)| self.outcome([left, own, right]).labels.has(flag);
        iproduct!(&lefts, &owns, &rights).any(|end @ (left, own, right)| {
            let [l, o, r] = &view;
            !has(end) && iproduct!([l, left], [o, own], [r, right]).any(has)
        })
    }
}
