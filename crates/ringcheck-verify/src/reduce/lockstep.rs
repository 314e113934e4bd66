//! Looks for a livelock in which all privileged processes move together.
//!
//! Such steps never break a symmetry, so this is how most rings fail that work only under the
//! central daemon. The distributed daemon may take them, and they leave nobody waiting, so a loop
//! of them is fair. Finding none proves nothing.

use super::regions::Regions;
use crate::ledger::Searched;
use ringcheck_base::Interner;
use ringcheck_explore::Loop;
use ringcheck_model::{Local, Outcome, Process, Processes, Region, Selection};
use ringcheck_state::{Encoding, Word};

/// The starts in which all states are equal that are tried, and likewise the random ones.
const STARTS: usize = 16;
/// The steps of one execution, for each process.
const TURNS: usize = 8;

impl<W: Word> Regions<'_, W> {
    /// Such a loop in `set`, if that is all that lies outside L and the daemon takes such steps.
    pub fn lockstep_loop_in(&self, set: Selection) -> Searched {
        if !self.ring.steps.neighbours || set != Region::Illegitimate.whole() {
            return Ok(None);
        }
        let (tables, mut rng) = (self.tables, fastrand::Rng::with_seed(0));
        for start in 0..2 * STARTS {
            self.budget.check()?;
            let state = |process| {
                let state = if start < STARTS {
                    start
                } else {
                    rng.u16(..).into()
                };
                Local::new(state % tables.states(process))
            };
            let looped = self.lockstep_loop(tables.processes().map(state).collect());
            let outside = |x: &Vec<Local>| self.contains(Region::Illegitimate, x) == Ok(true);
            if looped.is_empty() || !looped.iter().all(outside) {
                continue;
            }
            let step = |x: &Vec<Local>| {
                let movers = Processes::answering(tables.outcomes(x).map(Outcome::privileged));
                (self.ring.encoding.encode(x), movers)
            };
            let steps = looped.iter().map(step).collect();
            return self.ring.endless(&Loop { steps }, set, None).map(Some);
        }
        Ok(None)
    }

    /// The configurations that the ring soon repeats from `x`, if each mover takes its first rule.
    fn lockstep_loop(&self, mut x: Vec<Local>) -> Vec<Vec<Local>> {
        let mut path = Interner::default();
        for step in 0..TURNS * x.len() {
            let first = path.number_of(&x) as usize;
            if first < step {
                return path.into_keys().split_off(first);
            } else if !self.tables.outcomes(&x).any(Outcome::privileged) {
                break;
            }
            let next = |(process, outcome): (Process, &Outcome)| {
                outcome.moves.first().map_or(x[process], |step| step.next)
            };
            x = Process::enumerate(self.tables.outcomes(&x))
                .map(next)
                .collect();
        }
        Vec::new()
    }
}
