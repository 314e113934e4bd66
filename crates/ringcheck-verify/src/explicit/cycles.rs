//! The search for a fair loop within a set of configurations.
//!
//! Sweeps only ever take out configurations that lie on no fair loop. The explorer's search, which
//! is exact by itself, has the last word on whatever they leave.

use super::Explicit;
use super::arcs::Arcs;
use super::bits::{BlockMoves, Direction, Query, Set, Test};
use ringcheck_base::{Fairness, Limit};
use ringcheck_explore::{
    Component, DenseMarks, Loop, Probe, SparseMarks, Within, find_fair_component,
    probe_fair_component,
};
use ringcheck_model::Outcome;

impl<'a> Explicit<'a> {
    /// A short loop within `region` that the fairness permits, if there is any. `no_way_back` says
    /// that no step leads into `region` from outside it.
    pub(super) fn fair_loop(
        &self,
        mut region: Set<'a>,
        no_way_back: bool,
    ) -> Result<Option<Loop<u64>>, Limit> {
        let (arcs, fairness) = (
            self.arcs(no_way_back && self.all_steps_exist),
            self.ring.job.options.fairness,
        );
        self.ring
            .job
            .budget
            .phase("looking for loops", Some(region.count()));
        let found = if self.sweeps() {
            self.narrow_down(&mut region)?
        } else if arcs.split && fairness == Fairness::Strong {
            // A strongly fair loop is weakly fair, and arcs keep those. Where they find one of those
            // and none of these, only all steps can tell.
            match self.search(&arcs, Fairness::Weak, &region)? {
                None => None,
                Some(_) => match self.search(&arcs, fairness, &region)? {
                    None => self.search(&self.arcs(false), fairness, &region)?,
                    found => found,
                },
            }
        } else {
            self.search(&arcs, fairness, &region)?
        };
        found
            .map(|found| {
                self.ring
                    .short_loop(&self.ring, &found, &|code| region.contains(code))
            })
            .transpose()
    }

    /// The configurations that the central daemon can keep for ever, by stutters, under `fairness`.
    pub(super) fn standstills(&self, fairness: Fairness) -> Result<Query<'a>, Limit> {
        let may_stay = |_, own, outcome: &Outcome| outcome.stutters(own);
        let must_go = |_, own, outcome: &Outcome| {
            fairness != Fairness::Unfair && outcome.privileged() && !outcome.stutters(own)
        };
        Query::new(
            self.space,
            &[&may_stay as Test<'_>, &must_go],
            |low, high| {
                if high[0] == 0 || low[1] > 0 {
                    return Some(false);
                }
                (low[0] > 0 && high[1] == 0).then_some(true)
            },
        )
    }

    fn narrow_down(&self, region: &mut Set<'a>) -> Result<Option<Component<u64>>, Limit> {
        let (fairness, budget) = (self.ring.job.options.fairness, self.ring.job.budget);
        if let Some(code) = self.standstills(fairness)?.first(Some(region))? {
            return Ok(Some(Component { states: vec![code] }));
        }
        // Every other fair loop has two configurations or more, and each of them has a real move
        // to the next and one from the last. So from here on the sweeps can ignore stutters.
        let mut effort = self.shortcut_effort();
        let mut probe = |region: &Set<'a>| {
            let system = Within {
                system: &self.ring,
                keep: |code| region.contains(code),
            };
            let clean = SparseMarks::default();
            let probe =
                probe_fair_component(&system, fairness, region.members(), effort, &clean, budget)?;
            effort += effort / 2;
            Ok::<_, Limit>(match probe {
                Probe::Found(component) => Some(Some(component)),
                Probe::Clean => Some(None),
                Probe::GaveUp => None,
            })
        };
        if let Some(answer) = probe(region)? {
            return Ok(answer);
        }
        // Backwards first: in a ring that converges, most configurations are far from the end of
        // their longest execution, but close to the start of the longest one that leads to them.
        let backward = self.moves(Direction::Backward)?;
        backward.trim(region)?;
        if region.first().is_none() {
            return Ok(None);
        }
        let forward = self.moves(Direction::Forward)?;
        forward.trim(region)?;
        loop {
            if let Some(answer) = probe(region)? {
                return Ok(answer);
            }
            budget.phase("looking for loops", Some(region.count()));
            if fairness == Fairness::Unfair || !self.drop_unfair(&forward, region)? {
                return self.search(&self.arcs(false), fairness, region);
            }
            backward.trim(region)?;
        }
    }

    /// One round of Emerson and Lei's fixpoint: takes out the configurations from which some
    /// process cannot be given its due within `region`. Says whether it took any.
    fn drop_unfair(&self, moves: &BlockMoves<'a>, region: &mut Set<'a>) -> Result<bool, Limit> {
        if self.ring.job.budget.free_memory() < 3 * self.space.layout.set_bytes() {
            return Ok(false);
        }
        let before = region.count();
        let strong = self.ring.job.options.fairness == Fairness::Strong;
        for process in 0..self.ring.n() {
            let add = |set: &mut Set<'a>, test: Test<'_>| {
                let here = |position, own, outcome: &Outcome| {
                    position == process && test(position, own, outcome)
                };
                let mut more = region.copy()?;
                Query::any(self.space, &here)?.retain(&mut more)?;
                set.combine(&more, |set, more| set | more);
                Ok::<(), Limit>(())
            };
            // A weakly fair loop passes a configuration where the process moves or is unprivileged.
            // A strongly fair one passes one where it moves, or has it unprivileged throughout.
            let mut served = region.copy()?;
            BlockMoves::new(self.space, Direction::Forward, |mover| mover == process)?
                .retain_predecessors(&mut served, region)?;
            add(&mut served, &|_, own, outcome| {
                outcome.stutters(own) || !(strong || outcome.privileged())
            })?;
            moves.grow(&mut served, Some(region))?;
            if strong {
                add(&mut served, &|_, _, outcome| !outcome.privileged())?;
            }
            let lost = region.count() - served.count();
            *region = served;
            if lost > 0 {
                moves.trim(region)?;
            }
        }
        Ok(region.count() < before)
    }

    fn search(
        &self,
        steps: &Arcs<'_, 'a>,
        fairness: Fairness,
        region: &Set<'a>,
    ) -> Result<Option<Component<u64>>, Limit> {
        let (ring, layout) = (&self.ring, &self.space.layout);
        // The search never enters a marked configuration, so these marks confine it to `region`.
        let clean = DenseMarks::from_words(
            layout.radix.bound(),
            |index| !region.word(index),
            ring.job.budget,
        )?;
        let roots = |block| region.members_of(block);
        find_fair_component(
            steps,
            fairness,
            layout.blocks,
            roots,
            &clean,
            ring.job.budget,
        )
    }
}
