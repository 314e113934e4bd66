//! Makes a livelock short enough to read.

use super::livelock::LivelockSearch;
use super::system::Mode;
use ringcheck_base::Limit;
use ringcheck_explore::{Component, Loop, Within, shorten, step_where};
use ringcheck_state::Word;
use std::collections::BTreeSet;

/// A loop of more steps than this is worth a search for one that needs fewer rules.
const LONG: usize = 20;
/// The most rules that such a search tries to do without.
const RULES_TRIED: usize = 8;

impl<W: Word> LivelockSearch<'_, W> {
    /// A short permitted loop of the ring, from a component that a search has found.
    pub fn short_loop(&self, component: &Component<W>) -> Result<Loop<W>, Limit> {
        let (job, budget) = (self.regions.ring.job, self.regions.budget);
        let (mode, effort) = (self.remainder.mode, job.tuning.polish);
        let fairness = self.remainder.to_check(job.options.fairness);
        let ring = self.ring(mode);
        let through = |component: &Component<W>| Loop::through(&ring, fairness, component, budget);
        let mut best = through(component)?;

        // Moves that only tidy up are spread all over a loop, where no shortcut removes them. So
        // try to do without each rule in turn. A limit only means that nothing better is found.
        let mut rules = BTreeSet::new();
        for &(state, _) in &best.steps {
            self.regions.ring.each_process(state, |_, _, outcome| {
                rules.extend(outcome.moves.iter().map(|step| step.rule));
            });
        }
        let mut without = Vec::new();
        for rule in rules.into_iter().take(RULES_TRIED) {
            if best.steps.len() <= LONG {
                break;
            }
            without.push(rule);
            let found = self
                .probe(effort, &without)
                .ok()
                .and_then(|outcome| outcome.found);
            match found.as_ref().map(through) {
                Some(Ok(found)) if found.steps.len() < best.steps.len() => best = found,
                _ => without.truncate(without.len() - 1),
            }
        }

        // A shortcut becomes part of a cycle, so it too consists of the core's moves.
        let outside = Within {
            system: &ring,
            keep: |state| self.outside(state),
        };
        let best = shorten(&outside, fairness, best, effort, budget);
        Ok(if mode == Mode::Rotating {
            self.unfold(&best)
        } else {
            best
        })
    }

    /// Repeats a loop that closes up to rotation until it closes exactly.
    fn unfold(&self, classes: &Loop<W>) -> Loop<W> {
        let real = self.ring(Mode::Real);
        let rotating = self.ring(Mode::Rotating);
        let least = |code| rotating.state(&real.configuration(code));
        let lap = classes.steps.len();
        let mut steps: Vec<(W, _)> = Vec::new();
        let mut here = classes.steps[0].0;
        // Each lap starts at a rotation of the first configuration, so one of n repeats.
        loop {
            if let Some(laps) = steps
                .iter()
                .step_by(lap)
                .position(|&(start, _)| start == here)
            {
                return Loop {
                    steps: steps.split_off(laps * lap),
                };
            }
            for &(class, _) in classes.steps.iter().cycle().skip(1).take(lap) {
                let step = step_where(&real, here, |next, _| least(next) == least(class));
                let (next, movers) = step.expect("rotation maps steps to steps");
                steps.push((here, movers));
                here = next;
            }
        }
    }
}
