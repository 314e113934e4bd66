//! Sets of pairs of neighbours, and the configurations that are made of them.

use super::moves::CandidateMoves;
use ringcheck_base::{Budget, Limit};
use ringcheck_model::Local;

/// The pairs that may stand on each link.
pub(super) struct LinkPairs {
    class_of: Vec<usize>,
    /// By class of links and left state: the right states, ascending.
    rights: Vec<Vec<Vec<Local>>>,
}

impl LinkPairs {
    /// The pairs that some move changes or makes. A cycle on which every process really moves changes
    /// every pair that occurs on it, so its configurations are made of these, and no move leaves them.
    pub fn changed_by(moves: &CandidateMoves, budget: &Budget) -> Result<Self, Limit> {
        Self::new(moves, budget, |class, present| {
            let mut note = |from: usize, to: usize| (present[from], present[to]) = (true, true);
            moves.left_member_edges(class, &mut note);
            moves.right_member_edges(class, &mut note);
        })
    }

    /// Every pair.
    pub fn all(moves: &CandidateMoves, budget: &Budget) -> Result<Self, Limit> {
        Self::new(moves, budget, |_, present| present.fill(true))
    }

    fn new(
        moves: &CandidateMoves,
        budget: &Budget,
        fill: impl Fn(usize, &mut [bool]),
    ) -> Result<Self, Limit> {
        let mut rights = Vec::new();
        for (number, class) in moves.classes.iter().enumerate() {
            budget.admit((class.height * class.width) as u64)?;
            let mut present = vec![false; class.height * class.width];
            fill(number, &mut present);
            let list = |row: &[bool]| (0..row.len()).filter(|&s| row[s]).map(Local::new).collect();
            rights.push(present.chunks(class.width).map(list).collect());
        }
        // Once a relay has caught up, the link from it is the link from the last process.
        let class_of = |link: usize| moves.at((link + 1) % moves.n).behind;
        Ok(Self {
            class_of: (0..moves.n).map(class_of).collect(),
            rights,
        })
    }

    pub fn n(&self) -> usize {
        self.class_of.len()
    }

    /// For each state on the left of `link`, the states that may stand on its right.
    pub fn on(&self, link: usize) -> &[Vec<Local>] {
        &self.rights[self.class_of[link]]
    }

    pub fn contains(&self, link: usize, left: Local, right: Local) -> bool {
        self.on(link)[left].binary_search(&right).is_ok()
    }

    /// For each position i up to `length` and each state there, the number of ways to go on to
    /// `first` at position `length`, through states from `floor` up. The numbers saturate.
    pub fn ways(&self, first: Local, floor: Local, length: usize) -> Vec<Vec<u64>> {
        let mut ways = vec![Vec::new(); length + 1];
        ways[length] = vec![0; self.on(0).len()];
        ways[length][first] = 1;
        for link in (0..length).rev() {
            let later = &ways[link + 1];
            let sum = |(state, rights): (usize, &Vec<Local>)| match state < floor.index() {
                true => 0,
                false => rights
                    .iter()
                    .fold(0u64, |sum, &r| sum.saturating_add(later[r])),
            };
            ways[link] = self.on(link).iter().enumerate().map(sum).collect();
        }
        ways
    }

    /// Some configuration that starts with `first` and repeats after `period` processes, if any.
    /// A period below n needs a uniform ring.
    pub fn sample(
        &self,
        first: Local,
        period: usize,
        rng: &mut fastrand::Rng,
    ) -> Option<Vec<Local>> {
        let ways = self.ways(first, Local(0), period);
        let mut walk = vec![first];
        for link in 0..period {
            let rights = self.on(link)[walk[link]].iter().copied();
            let open: Vec<_> = rights.filter(|&r| ways[link + 1][r] > 0).collect();
            walk.push(rng.choice(open)?);
        }
        Some(walk[..period].repeat(self.n() / period))
    }
}
