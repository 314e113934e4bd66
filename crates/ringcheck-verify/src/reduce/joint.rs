//! Brings the distributed daemon within reach of the reduction, which knows only single moves.
//!
//! If no two neighbours' moves take each other away, every step can be [split](crate::split) into
//! single moves, but for one in which all processes move. Where the rules of the last process do not read
//! process 0, that step too is made of single moves, in a ring with one more process between the
//! two: a *relay* that copies the last one, and that process 0 reads in its place. The others move
//! first, and then the relay. So each cycle is one of that ring under the central daemon, and has its
//! configurations in that ring's residual.

use super::counting::ViewQuery;
use super::regions::Regions;
use crate::Undecided;
use crate::dependence::NeighbourMoves;
use itertools::{Itertools, iproduct};
use ringcheck_base::Limit;
use ringcheck_model::{Local, Outcome, Region, Table};
use ringcheck_state::Word;

/// The ring whose single moves make up the steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Serial {
    Itself,
    WithRelay,
}

impl<W: Word> Regions<'_, W> {
    pub fn serial(&self) -> Result<Serial, Limit> {
        let (tables, n) = (self.tables, self.tables.n());
        if !self.ring.steps.neighbours {
            return Ok(Serial::Itself);
        }
        let kinds = |&p: &usize| [n - 1, 0, 1, 2].map(|by| tables.kind((p + by) % n));
        for link in (0..n).unique_by(kinds) {
            if self.may_be_tight(link)? {
                return Err(Undecided::JointSteps.into());
            }
        }
        let query = ViewQuery {
            every: Some(&|outcome: &Outcome, own| outcome.next_states().any(|next| next != own)),
            ..ViewQuery::default()
        };
        // A step in parts may pass outside the assumption, so that is not asked about here.
        if !tables.spec().assumes && self.any(Region::Anywhere, query)?.is_none() {
            Ok(Serial::Itself)
        } else if ignores_right(tables.at(n - 1)) {
            Ok(Serial::WithRelay)
        } else {
            Err(Undecided::JointSteps.into())
        }
    }

    /// Whether the two processes on `link` may have moves that can be made in neither order.
    fn may_be_tight(&self, link: usize) -> Result<bool, Limit> {
        let (tables, n) = (self.tables, self.tables.n());
        let [before, p, q, after] = [n - 1, 0, 1, 2].map(|by| (link + by) % n);
        if tables.at(p).right_class_count() == 1 || tables.at(q).left_class_count() == 1 {
            return Ok(false);
        }
        let states = |process| 0..tables.states(process) as Local;
        let left = NeighbourMoves::new(tables, p, self.budget)?;
        let right = NeighbourMoves::new(tables, q, self.budget)?;
        for (a, b) in iproduct!(states(p), states(q)) {
            self.budget.check()?;
            if states(before).any(|far| left.may_lose(1, [far, a, b]))
                && states(after).any(|far| right.may_lose(0, [a, b, far]))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether the moves in `table` are the same for every right neighbour.
fn ignores_right(table: &Table) -> bool {
    let moves = |&id: &u32| &table.outcomes()[id as usize].moves;
    iproduct!(0..table.left_class_count(), 0..table.states()).all(|(left, own)| {
        let row = table.row(left as Local, own as Local);
        row.iter()
            .dedup()
            .map(|id| {
                moves(id)
                    .iter()
                    .map(|step| step.next)
                    .sorted()
                    .dedup()
                    .collect_vec()
            })
            .all_equal()
    })
}
