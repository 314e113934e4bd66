//! The worst-case steps to the legitimate set.

use super::Explicit;
use super::bits::{Direction, Set};
use crate::{Distances, Steps};
use ringcheck_base::{Fairness, Limit};
use ringcheck_explore::{Within, heights, step_where};
use ringcheck_model::{Count, Region, Trace};

impl<'a> Explicit<'a> {
    pub(super) fn steps(&self, closed: bool) -> Result<Steps, Limit> {
        let (legitimate, outside) = (&self.legitimate, self.region(Region::Illegitimate)?);
        self.ring
            .job
            .budget
            .phase("worst-case steps", Some(outside.count()));
        if self
            .first(Region::Illegitimate.with(Count::TERMINAL))?
            .is_some()
        {
            return Ok(Steps::Unbounded);
        }
        if !self.all_steps_exist {
            // A configuration all of whose steps leave the assumption is as stuck as a deadlock.
            let mut stuck = outside.copy()?;
            stuck.retain(|x| step_where(&self.ring, x, |y, _| self.ring.exists(y)).is_none())?;
            if stuck.first().is_some() {
                return Ok(Steps::Unbounded);
            }
        }
        if !self.sweeps() {
            return self.steps_by_search(&outside, legitimate.count(), closed);
        }
        // A stutter is a cycle, and the sweeps do not see it.
        if self
            .standstills(Fairness::Unfair)?
            .first(Some(&outside))?
            .is_some()
        {
            return Ok(Steps::Unbounded);
        }
        if self.ring.job.options.distances {
            return self.steps_by_sweeps(outside, legitimate.count());
        }
        // With no deadlock outside L, the worst case is the number of configurations on the longest
        // path outside it. That can be measured from either end, and its start is the faster one.
        let (mut left, mut worst_case) = (outside.count(), 0);
        let moves = self.moves(Direction::Backward)?;
        let mut peeler = moves.peeler(outside)?;
        while left > 0 {
            match peeler.peel()? {
                0 => return Ok(Steps::Unbounded),
                peeled => (left, worst_case) = (left - peeled, worst_case + 1),
            }
        }
        Ok(Steps::Bounded {
            worst_case,
            distances: None,
        })
    }

    /// Peels `outside`: after t rounds it holds the configurations whose worst case is above t.
    fn steps_by_sweeps(&self, outside: Set<'a>, legitimate: u64) -> Result<Steps, Limit> {
        let mut histogram = vec![legitimate];
        let mut left = outside.count();
        let moves = self.moves(Direction::Forward)?;
        let mut peeler = moves.peeler(outside)?;
        // The bits of each configuration's worst case in Gray code, which changes one bit a round.
        let mut planes = Some(Vec::<Set<'a>>::new());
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
                return Ok(Steps::Unbounded);
            }
            histogram.push(peeled);
            left -= peeled;
        }
        let execution = planes.zip(farthest).map(|(planes, start)| {
            let from_gray = |high: u64, bit| high << 1 | ((high & 1) ^ u64::from(bit));
            self.descent(start, |code| {
                planes
                    .iter()
                    .rev()
                    .map(|plane| plane.contains(code))
                    .fold(0, from_gray)
            })
        });
        Ok(self.bounded(Distances {
            histogram,
            execution,
        }))
    }

    fn steps_by_search(
        &self,
        outside: &Set<'a>,
        legitimate: u64,
        closed: bool,
    ) -> Result<Steps, Limit> {
        let layout = &self.space.layout;
        let system = Within {
            system: &self.arcs(closed && self.all_steps_exist),
            keep: |code| outside.contains(code),
        };
        let roots = |block| outside.members_of(block);
        let Some(heights) = heights(
            &system,
            layout.radix.bound(),
            layout.blocks,
            roots,
            self.ring.job.budget,
        )?
        else {
            return Ok(Steps::Unbounded);
        };
        let (mut histogram, mut farthest) = (vec![legitimate], None);
        for code in outside.members() {
            let height = heights.get(code) as usize;
            if height >= histogram.len() {
                histogram.resize(height + 1, 0);
                farthest = Some(code);
            }
            histogram[height] += 1;
        }
        let farthest = farthest.filter(|_| self.ring.job.options.distances);
        let execution = farthest.map(|start| self.descent(start, |code| heights.get(code).into()));
        Ok(self.bounded(Distances {
            histogram,
            execution,
        }))
    }

    fn bounded(&self, distances: Distances) -> Steps {
        let worst_case = distances.histogram.len() - 1;
        Steps::Bounded {
            worst_case,
            distances: self.ring.job.options.distances.then_some(distances),
        }
    }

    /// The execution from `start` in which every step lowers the worst case by one.
    fn descent(&self, start: u64, worst_case: impl Fn(u64) -> u64) -> Trace {
        let mut path = vec![start];
        for remaining in (0..worst_case(start)).rev() {
            let lowers = |next, _| worst_case(next) == remaining;
            let step = step_where(&self.ring, path[path.len() - 1], lowers);
            path.push(step.expect("the worst case comes from a successor").0);
        }
        self.ring.path_trace(&path)
    }
}
