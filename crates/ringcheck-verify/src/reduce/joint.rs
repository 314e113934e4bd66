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
use crate::conflicts::Link;
use itertools::{Itertools, iproduct};
use ringcheck_base::Limit;
use ringcheck_model::{Class, Local, Outcome, OutcomeId, Process, Region, Table};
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
        let kinds = |&p: &Process| [p, p.right(n)].map(|end| tables.kind(end));
        for link in tables
            .processes()
            .unique_by(kinds)
            .map(|p| Link::new(tables, p))
        {
            for pair in link.pairs() {
                self.budget.check()?;
                if !link.conflicts(pair).is_empty() {
                    return Err(Undecided::JointSteps.into());
                }
            }
        }
        let query = ViewQuery {
            every: Some(&|outcome: &Outcome, own| outcome.next_states().any(|next| next != own)),
            ..ViewQuery::default()
        };
        // A step in parts may pass outside the assumption, so that is not asked about here.
        if !tables.spec().assumes && self.any(Region::Anywhere, query)?.is_none() {
            Ok(Serial::Itself)
        } else if ignores_right(tables.at(Process(n - 1))) {
            Ok(Serial::WithRelay)
        } else {
            Err(Undecided::JointSteps.into())
        }
    }
}

/// Whether the moves in `table` are the same for every right neighbour.
fn ignores_right(table: &Table) -> bool {
    let moves = |&id: &OutcomeId| &table.outcomes()[id].moves;
    iproduct!(
        Class::all(table.left_class_count()),
        Local::all(table.states())
    )
    .all(|(left, own)| {
        let row = table.row(left, own);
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
