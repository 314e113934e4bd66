//! The search for a fair loop within a set of configurations.
//!
//! Sweeps only ever take out configurations that lie on no fair loop. The explorer's search, which
//! is exact by itself, has the last word on whatever they leave.

use super::Explicit;
use super::bits::{BitSet, BlockMoves, Heading, ProcessTest, Query};
use super::joint::JointStarts;
use crate::split::Cut;
use ringcheck_base::{Fairness, Limit};
use ringcheck_explore::{
    Component, DenseMarks, Loop, Probe, SparseMarks, Within, find_fair_component,
    probe_fair_component,
};
use ringcheck_model::{Flag, Outcome, View};

impl<'a> Explicit<'a> {
    /// A short loop within `region` that the fairness permits, if there is any. `cut` keeps such
    /// loops, and if it is around a process, `region` is where that lacks the `starving` flag.
    pub(super) fn fair_loop(
        &self,
        mut region: BitSet<'a>,
        cut: Cut,
        starving: Option<Flag>,
    ) -> Result<Option<Loop<u64>>, Limit> {
        let split = self.ring.cut(cut).cut;
        let mut search = |cut, fairness| {
            (self.ring.job.budget).phase("looking for loops", Some(region.count()));
            match self.sweeps() && cut == split {
                true => self.narrow_down(&mut region, (cut, starving), fairness),
                false => self.search(cut, fairness, &region),
            }
        };
        let found = self.ring.find_loop(cut, &mut search)?;
        found
            .map(|found| self.ring.short_loop(&found, &|code| region.contains(code)))
            .transpose()
    }

    /// The configurations that single stutters can keep for ever under `fairness`.
    pub(super) fn standstills(&self, fairness: Fairness) -> Result<Query<'a>, Limit> {
        let may_stay = |_, [_, own, _]: View, outcome: &Outcome| outcome.stutters(own);
        let must_go = |_, [_, own, _]: View, outcome: &Outcome| {
            fairness != Fairness::Unfair && outcome.privileged() && !outcome.stutters(own)
        };
        Query::new(
            self.space,
            &[&may_stay as ProcessTest<'_>, &must_go],
            |low, high| {
                if high[0] == 0 || low[1] > 0 {
                    return Some(false);
                }
                (low[0] > 0 && high[1] == 0).then_some(true)
            },
        )
    }

    /// Looks for a fair loop within `region` for about `effort` steps.
    pub(super) fn probe(
        &self,
        region: &BitSet<'a>,
        cut: Cut,
        fairness: Fairness,
        effort: u64,
    ) -> Result<Probe<u64>, Limit> {
        let system = Within {
            system: &self.ring.cut(cut),
            keep: |code| region.contains(code),
        };
        let (clean, budget) = (SparseMarks::default(), self.ring.job.budget);
        probe_fair_component(&system, fairness, region.members(), effort, &clean, budget)
    }

    fn narrow_down(
        &self,
        region: &mut BitSet<'a>,
        (cut, starving): (Cut, Option<Flag>),
        fairness: Fairness,
    ) -> Result<Option<Component<u64>>, Limit> {
        let (steps, budget) = (self.ring.steps, self.ring.job.budget);
        if steps.waiting
            && let Some(code) = self.standstills(fairness)?.first(Some(region))?
        {
            return Ok(Some(Component { states: vec![code] }));
        }
        // Every other fair loop has two configurations or more, and each of them has a real move
        // to the next and one from the last. So from here on the sweeps can ignore stutters.
        let mut effort = self.shortcut_effort();
        let mut probe = |region: &BitSet<'a>| {
            let probe = self.probe(region, cut, fairness, effort);
            effort += effort / 2;
            probe
        };
        match probe(region)? {
            Probe::GaveUp => {}
            ended => return Ok(ended.found()),
        }
        if steps.several && !self.has_room() {
            return self.search(cut, fairness, region);
        } else if !steps.waiting {
            self.trim_by_synchronous_steps(region)?;
            return self.search(cut, fairness, region);
        }
        // Backwards first: in a ring that converges, most configurations are far from the end of
        // their longest execution, but close to the start of the longest one that leads to them.
        let backward = self.moves(Heading::Backward)?;
        if steps.several && cut == Cut::Whole {
            // Cut up, a loop may leave the region. But it is still a loop.
            let (mut all, starts) = (
                BitSet::full(self.space)?,
                self.joint_starts(Cut::Split, None)?,
            );
            self.trim_backward(&backward, &mut all, starts.as_ref(), Cut::Split)?;
            region.combine(&all, |region, all| region & all);
            drop(all);
            return self.search(cut, fairness, region);
        }
        let starts = self.joint_starts(cut, starving)?;
        self.trim_backward(&backward, region, starts.as_ref(), cut)?;
        if region.first().is_none() {
            return Ok(None);
        }
        let forward = self.moves(Heading::Forward)?;
        // A cut keeps only weakly fair loops, and the search with all steps is still to come.
        let kept = if steps.several && fairness == Fairness::Strong {
            Fairness::Weak
        } else {
            fairness
        };
        forward.trim(region, self.among(region, starts.as_ref())?.as_ref())?;
        loop {
            match probe(region)? {
                Probe::GaveUp => {}
                ended => return Ok(ended.found()),
            }
            budget.phase("looking for loops", Some(region.count()));
            if kept == Fairness::Unfair
                || !self.drop_unfair(&forward, region, starts.as_ref(), kept)?
            {
                return self.search(cut, fairness, region);
            }
            self.trim_backward(&backward, region, starts.as_ref(), cut)?;
        }
    }

    /// One round of Emerson and Lei's fixpoint: takes out the configurations from which some
    /// process cannot be given its due within `region`. Says whether it took any.
    fn drop_unfair(
        &self,
        moves: &BlockMoves<'a>,
        region: &mut BitSet<'a>,
        joint_starts: Option<&JointStarts<'a>>,
        fairness: Fairness,
    ) -> Result<bool, Limit> {
        if !self.has_room() {
            return Ok(false);
        }
        let before = region.count();
        let strong = fairness == Fairness::Strong;
        // The sweeps do not see where a joint step leads, so it counts as giving everyone their due.
        let joint = self.among(region, joint_starts)?;
        for process in self.ring.tables.processes() {
            let add = |set: &mut BitSet<'a>, test: ProcessTest<'_>| {
                let here =
                    |other, view, outcome: &Outcome| other == process && test(other, view, outcome);
                let mut more = region.copy()?;
                Query::any(self.space, &here)?.retain(&mut more)?;
                set.combine(&more, |set, more| set | more);
                Ok::<(), Limit>(())
            };
            // A weakly fair loop passes a configuration where the process moves or is unprivileged.
            // A strongly fair one passes one where it moves, or has it unprivileged throughout.
            let mut served = region.copy()?;
            BlockMoves::new(self.space, Heading::Forward, |mover| mover == process)?
                .retain_predecessors(&mut served, region)?;
            add(&mut served, &|_, [_, own, _], outcome| {
                outcome.stutters(own) || !(strong || outcome.privileged())
            })?;
            if let Some(joint) = &joint {
                served.combine(joint, |served, joint| served | joint);
                served.combine(region, |served, region| served & region);
            }
            moves.grow(&mut served, Some(region))?;
            if strong {
                add(&mut served, &|_, _, outcome| !outcome.privileged())?;
            }
            let lost = region.count() - served.count();
            *region = served;
            if lost > 0 {
                moves.trim(region, joint.as_ref())?;
            }
        }
        Ok(region.count() < before)
    }

    fn search(
        &self,
        cut: Cut,
        fairness: Fairness,
        region: &BitSet<'a>,
    ) -> Result<Option<Component<u64>>, Limit> {
        let (ring, layout) = (&self.ring, &self.space.layout);
        // The search never enters a marked configuration, so these marks confine it to `region`.
        let clean = DenseMarks::from_words(
            layout.radix.bound(),
            |index| !region.word(index),
            ring.job.budget,
        )?;
        let roots = |block| region.members_of(block);
        let steps = &ring.cut(cut);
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
