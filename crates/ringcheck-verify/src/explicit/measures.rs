//! The worst-case steps, moves and rounds to the legitimate set.

use super::Explicit;
use super::bits::{BitSet, Heading};
use crate::split::{Cut, CutSteps};
use crate::{Distances, Measure, WorstCase};
use ringcheck_base::{Fairness, Limit};
use ringcheck_explore::{FairSystem, Marks, Rounds, System, heights, step_where};
use ringcheck_model::{Count, Local, Processes, Region, Trace};
use ringcheck_state::{Encoding, Radix};

/// The steps that stay within the assumption.
struct Existing<'e, 'a>(&'e Explicit<'a>, CutSteps<'e, 'a, Radix>);

impl System for Existing<'_, '_> {
    type State = u64;

    #[inline]
    fn successors(&self, code: u64, mut visit: impl FnMut(u64, Processes)) {
        self.1.successors(code, |next, movers| {
            if self
                .0
                .existing
                .as_ref()
                .is_none_or(|all| all.contains(next))
            {
                visit(next, movers);
            }
        });
    }
}

impl FairSystem for Existing<'_, '_> {
    #[inline]
    fn enabled(&self, code: u64) -> Processes {
        self.1.enabled(code)
    }
}

impl<'a> Explicit<'a> {
    /// The worst case of `measure`, given whether L is `closed`.
    pub(super) fn measure(&self, measure: Measure, closed: bool) -> Result<WorstCase, Limit> {
        let (job, several) = (self.ring.job, self.ring.steps.several);
        let mut starts = self.region(Region::Illegitimate)?;
        if let Some(faults) = job.options.faults {
            starts.combine(&self.after_faults(faults)?, |outside, near| outside & near);
        }
        job.budget
            .phase(&format!("worst-case {measure}"), Some(starts.count()));
        // Splitting a step makes no path shorter. But it may enter L sooner, or end a round sooner.
        let sound = measure == Measure::Steps && closed && self.all_steps_exist;
        let steps = Existing(self, self.ring.cut(Cut::for_loops(sound, None)));
        let (layout, goal) = (&self.space.layout, |code| self.legitimate.contains(code));
        if measure == Measure::Rounds {
            let roots = &mut starts.members();
            let Some(rounds) = Rounds::new(&steps, &goal, layout.radix.bound(), roots, job.budget)?
            else {
                return Ok(WorstCase::Unbounded);
            };
            return self.bounded(&starts, &|code| rounds.get(code), &|start| {
                let (path, end) = rounds.worst_path(start)?;
                Ok(self.ring.trace(&path, end, None))
            });
        }
        let only_single_moves =
            !several || steps.1.cut == Cut::Split && self.joint_starts(Cut::Split, None)?.is_none();
        if self.sweeps()
            && only_single_moves
            && self.all_steps_exist
            && job.options.faults.is_none()
        {
            return self.by_peeling(starts, &steps);
        }
        let (weights, roots) = ((&goal, measure == Measure::Moves), |block| {
            starts.members_of(block)
        });
        let Some(heights) = heights(
            &steps,
            weights,
            layout.radix.bound(),
            layout.blocks,
            roots,
            job.budget,
        )?
        else {
            return Ok(WorstCase::Unbounded);
        };
        let height = |code| heights.get(code);
        self.bounded(&starts, &height, &|start| {
            Ok(self.descent(&steps, start, &height, weights.1))
        })
    }

    /// The worst-case steps, unless a short search comes upon a loop, after which they are mostly
    /// known without this work.
    pub(super) fn steps_unless_looping(&self, closed: bool) -> Result<Option<WorstCase>, Limit> {
        let (outside, effort) = (self.region(Region::Illegitimate)?, self.shortcut_effort());
        let found = self
            .probe(&outside, Cut::Split, Fairness::Unfair, effort)?
            .found();
        drop(outside);
        let steps = found
            .is_none()
            .then(|| self.measure(Measure::Steps, closed));
        steps.transpose()
    }

    /// The configurations that differ from a legitimate one in at most so many processes, and in no
    /// input.
    fn after_faults(&self, faults: usize) -> Result<BitSet<'a>, Limit> {
        let (instance, layout) = (self.ring.job.instance, &self.space.layout);
        let inputs = instance.inputs();
        let inputs_of = |process| {
            let of = |state| {
                let values = instance.values(process, state);
                Vec::from_iter(inputs.iter().map(|&variable| values[variable]))
            };
            Vec::from_iter(Local::all(self.ring.tables.states(process)).map(of))
        };
        let inputs = Vec::from_iter(self.ring.tables.processes().map(inputs_of));
        let (mut near, mut newest) = (self.legitimate.copy()?, self.legitimate.copy()?);
        for _ in 0..faults.min(instance.n()) {
            newest.replace_by_image(Some(&near.complement(None)?), &|block, bits, marks| {
                for code in bits.map(|bit| layout.base(block) + bit as u64) {
                    self.ring.each_process(code, |process, own, _| {
                        let inputs = &inputs[process];
                        for (state, _) in Local::enumerate(inputs).filter(|it| *it.1 == inputs[own])
                        {
                            marks.insert(layout.radix.replace(code, process, own, state));
                        }
                    });
                }
            })?;
            near.combine(&newest, |near, newest| near | newest);
        }
        Ok(near)
    }

    /// The longest paths of single moves from all of `outside`.
    fn by_peeling(
        &self,
        outside: BitSet<'a>,
        steps: &Existing<'_, 'a>,
    ) -> Result<WorstCase, Limit> {
        // A stutter is a cycle, and the sweeps do not see it.
        if self
            .first(Region::Illegitimate.with(Count::TERMINAL))?
            .is_some()
            || (self.standstills(Fairness::Unfair)?.first(Some(&outside))?).is_some()
        {
            return Ok(WorstCase::Unbounded);
        }
        if self.ring.job.options.distances {
            return self.distances_by_peeling(outside, steps);
        }
        // With no deadlock outside L, the worst case is the number of configurations on the longest
        // path outside it. That can be measured from either end, and its start is the faster one.
        let (mut left, mut worst_case) = (outside.count(), 0);
        let moves = self.moves(Heading::Backward)?;
        let mut peeler = moves.peeler(outside)?;
        while left > 0 {
            match peeler.peel()? {
                0 => return Ok(WorstCase::Unbounded),
                peeled => (left, worst_case) = (left - peeled, worst_case + 1),
            }
        }
        Ok(WorstCase::Bounded {
            worst_case,
            distances: None,
        })
    }

    /// Peels `outside`: after t rounds it holds the configurations whose worst case is above t.
    fn distances_by_peeling(
        &self,
        outside: BitSet<'a>,
        steps: &Existing<'_, 'a>,
    ) -> Result<WorstCase, Limit> {
        let mut histogram = vec![self.legitimate.count()];
        let mut left = outside.count();
        let moves = self.moves(Heading::Forward)?;
        let mut peeler = moves.peeler(outside)?;
        // The bits of each configuration's worst case in Gray code, which changes one bit a round.
        let mut planes = Some(Vec::<BitSet<'a>>::new());
        let mut farthest = None;
        while left > 0 {
            if let Some(kept) = &mut planes {
                farthest = peeler.set().first();
                match kept.get_mut(histogram.len().trailing_zeros() as usize) {
                    Some(plane) => plane.combine(peeler.set(), |plane, set| plane ^ set),
                    None => match peeler.set().copy() {
                        Ok(plane) => kept.push(plane),
                        Err(_) => planes = None,
                    },
                }
            }
            let peeled = peeler.peel()?;
            if peeled == 0 {
                return Ok(WorstCase::Unbounded);
            }
            histogram.push(peeled);
            left -= peeled;
        }
        let execution = planes.zip(farthest).map(|(planes, start)| {
            let from_gray = |high: u32, bit| high << 1 | ((high & 1) ^ u32::from(bit));
            let height = |code| {
                planes
                    .iter()
                    .rev()
                    .map(|plane| plane.contains(code))
                    .fold(0, from_gray)
            };
            self.descent(steps, start, &height, false)
        });
        Ok(WorstCase::Bounded {
            worst_case: histogram.len() - 1,
            distances: Some(Distances {
                histogram,
                execution,
            }),
        })
    }

    /// The result, given the `height` of each of `starts` and the `execution` from one.
    fn bounded(
        &self,
        starts: &BitSet<'a>,
        height: &dyn Fn(u64) -> u32,
        execution: &dyn Fn(u64) -> Result<Trace, Limit>,
    ) -> Result<WorstCase, Limit> {
        let (mut histogram, mut farthest) = (vec![self.legitimate.count()], None);
        for code in starts.members() {
            let height = height(code) as usize;
            if height >= histogram.len() {
                histogram.resize(height + 1, 0);
                farthest = Some(code);
            }
            histogram[height] += 1;
        }
        let wanted = self.ring.job.options.distances;
        Ok(WorstCase::Bounded {
            worst_case: histogram.len() - 1,
            distances: wanted.then(|| Distances {
                histogram,
                execution: farthest.and_then(|start| execution(start).ok()),
            }),
        })
    }

    /// The execution from `start` in which every step lowers the height by just its weight.
    fn descent(
        &self,
        steps: &Existing<'_, 'a>,
        start: u64,
        height: &dyn Fn(u64) -> u32,
        by_movers: bool,
    ) -> Trace {
        let (mut path, mut here) = (Vec::new(), start);
        while let remaining @ 1.. = height(here) {
            let weight = |movers: Processes| if by_movers { movers.len() as u32 } else { 1 };
            let step = step_where(steps, here, |next, movers| {
                height(next) + weight(movers) == remaining
            });
            let (next, movers) = step.expect("the worst case comes from a successor");
            path.push((std::mem::replace(&mut here, next), movers));
        }
        self.ring.trace(&path, here, None)
    }
}
