//! Sweeps under the daemons that move several processes at once.
//!
//! Single moves are swept as for the central daemon. The steps that are not made of those are taken
//! one configuration at a time, and their ends are spared by the sweeps.

use super::Explicit;
use super::bits::{BitCounter, BitSet, BlockMoves, Query, QueryBuilder, SynchronousStep};
use crate::conflicts::{Conflicts, Link};
use crate::passing::NeighbourMoves;
use crate::split::Cut;
use ringcheck_base::Limit;
use ringcheck_explore::Marks;
use ringcheck_model::{Flag, Process};

/// A round that takes out less than one part in this many is the last. The explorer does the rest.
const LEAST_GAIN: u64 = 3;

/// Where joint steps are needed.
pub(super) struct JointStarts<'a> {
    pub condition: Query<'a>,
    /// In each of them, all processes move.
    all_move: bool,
}

impl<'a> Explicit<'a> {
    /// Configurations that include all where `cut` needs a joint step, unless none ever is. A cut
    /// around a process is for loops on which that lacks the `starving` flag.
    pub(super) fn joint_starts(
        &self,
        cut: Cut,
        starving: Option<Flag>,
    ) -> Result<Option<JointStarts<'a>>, Limit> {
        let (ring, n) = (&self.ring, self.ring.n());
        let (mut builder, mut products) = (QueryBuilder::new(self.space), Vec::new());
        let mut everyone = Vec::new();
        if ring.steps.neighbours {
            for p in Process::all(n) {
                let conflicts = Conflicts::of(Link::new(ring.tables, p), ring.job.budget)?;
                if !conflicts.is_empty() {
                    products.push(vec![
                        builder.atom(p, &|_, view, _| conflicts.involve(0, view))?,
                        builder.atom(p.right(n), &|_, view, _| conflicts.involve(1, view))?,
                    ]);
                }
                everyone.push(builder.atom(p, &|_, _, outcome| outcome.privileged())?);
            }
        }
        // Where no part of a step gives the flag, the movers round that process may be parted.
        if let (true, Cut::SplitAround(p), Some(flag)) = (ring.steps.several, cut, starving) {
            let moves = NeighbourMoves::new(ring.tables, p, ring.job.budget)?;
            products.push(vec![builder.atom(p, &|_, view, outcome| {
                !outcome.labels.has(flag) && moves.may_skip(flag, view)
            })?]);
        }
        let mut counter = BitCounter::default();
        counter.add_any(products);
        let all_move = counter.is_zero();
        counter.add_any(Vec::from_iter(ring.steps.neighbours.then_some(everyone)));
        Ok((!counter.is_zero()).then(|| JointStarts {
            condition: builder.finish(vec![counter], Query::positive),
            all_move,
        }))
    }

    /// The members of `set` that are among `starts`, if there are any such.
    pub(super) fn among(
        &self,
        set: &BitSet<'a>,
        starts: Option<&JointStarts<'a>>,
    ) -> Result<Option<BitSet<'a>>, Limit> {
        let Some(starts) = starts else {
            return Ok(None);
        };
        let mut part = set.copy()?;
        starts.condition.retain(&mut part)?;
        Ok(Some(part))
    }

    /// Takes out of `region` configurations that no infinite path within it leads to.
    pub(super) fn trim_backward(
        &self,
        backward: &BlockMoves<'a>,
        region: &mut BitSet<'a>,
        joint_starts: Option<&JointStarts<'a>>,
        cut: Cut,
    ) -> Result<(), Limit> {
        let (steps, layout) = (self.ring.cut(cut), &self.space.layout);
        let all_move = joint_starts.filter(|starts| starts.all_move);
        let all_move = all_move
            .map(|_| SynchronousStep::new(self.space))
            .transpose()?;
        loop {
            let Some(mut ends) = self.among(region, joint_starts)? else {
                return backward.trim(region, None);
            };
            // One round would cost as much as the explorer's whole search.
            if all_move.is_none()
                && self.ring.job.tuning.shortcuts
                && ends.count() > region.count() / 2
            {
                return Ok(());
            }
            ends.replace_by_image(Some(region), &|block, bits, marks| match &all_move {
                Some(step) => step.mark_successors(block, bits, marks),
                None => bits.for_each(|bit| {
                    let code = layout.base(block) + bit as u64;
                    steps.split_steps(code, false, &mut |next, _| marks.insert(next));
                }),
            })?;
            let before = region.count();
            backward.trim(region, Some(&ends))?;
            if self.is_last_round(before, region) {
                return Ok(());
            }
        }
    }

    /// The same where nobody may wait, so that no step is made of single moves.
    pub(super) fn trim_by_synchronous_steps(&self, region: &mut BitSet<'a>) -> Result<(), Limit> {
        let step = SynchronousStep::new(self.space)?;
        loop {
            let before = region.count();
            region.replace_by_image(None, &|block, bits, marks| {
                step.mark_successors(block, bits, marks);
            })?;
            if self.is_last_round(before, region) {
                return Ok(());
            }
        }
    }

    fn is_last_round(&self, before: u64, region: &BitSet<'a>) -> bool {
        let left = region.count();
        before - left <= before / LEAST_GAIN || left <= self.shortcut_effort()
    }
}
