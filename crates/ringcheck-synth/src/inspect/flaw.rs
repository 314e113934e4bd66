//! What is wrong with one candidate.

use super::candidate::Candidate;
use ringcheck_model::{
    Configuration, Counterexample, Entry, Filling, Local, Process, Processes, Sketch, Tables, Trace,
};
use ringcheck_proof::Lasso;

/// An execution that breaks an obligation. It may hold idle turns.
pub struct Flaw {
    /// The state of each process at the start.
    pub start: Vec<Local>,
    /// Who takes a turn in each step, and the state that each has afterwards.
    pub steps: Vec<Vec<(Process, Local)>>,
    /// The number of steps after which it is back at the start, or 0 without a loop.
    pub loop_steps: usize,
    /// The process that the loop was found to starve.
    pub starved: Option<Process>,
}

impl Flaw {
    /// The path through these configurations, each with those that move in it, to `end`.
    pub(super) fn along(candidate: &Candidate, steps: &[(u64, Processes)], end: u64) -> Self {
        let mut path = (steps.iter().map(|&(code, _)| code).chain([end]))
            .map(|code| candidate.configurations.states(code));
        let start = path.next().expect("it has its end").to_vec();
        let steps = steps.iter().zip(path).map(|(&(_, movers), after)| {
            movers
                .iter()
                .map(|mover| (mover, after[mover.index()]))
                .collect()
        });
        Self {
            start,
            steps: steps.collect(),
            loop_steps: 0,
            starved: None,
        }
    }

    /// A counterexample of the verifier, without the path that leads to its loop.
    pub(super) fn of(
        sketch: &Sketch,
        ring: &Tables<Entry>,
        counterexample: &Counterexample,
    ) -> Self {
        let Counterexample { trace, escape, .. } = counterexample;
        let local = |process: Process, x: &Configuration| {
            let state = sketch.local(ring.kind(process), &x[process]);
            state.expect("the domains are the same")
        };
        let steps_of = |trace: &Trace, first: usize| {
            let steps = trace
                .steps
                .iter()
                .zip(&trace.configurations[1..])
                .skip(first);
            Vec::from_iter(steps.map(|(firings, after)| {
                let movers = firings.iter().map(|firing| firing.process);
                let mut step = Vec::from_iter(movers.map(|mover| (mover, local(mover, after))));
                step.sort_unstable();
                step
            }))
        };
        let first = trace.loop_start.unwrap_or(0);
        let looped = &trace.configurations[first..];
        let mut steps = steps_of(trace, first);
        let loop_steps = trace.loop_start.map_or(0, |_| steps.len());
        let exit = escape
            .iter()
            .find_map(|escape| looped.iter().position(|x| *x == escape.configurations[0]));
        steps.rotate_left(exit.unwrap_or(0));
        steps.extend(escape.iter().flat_map(|escape| steps_of(escape, 0)));
        let start = &looped[exit.unwrap_or(0)];
        Self {
            start: ring.processes().map(|it| local(it, start)).collect(),
            steps,
            loop_steps,
            starved: counterexample.process,
        }
    }

    /// The same execution of `candidate`, without the idle turns.
    pub fn into_lasso(self, sketch: &Sketch, candidate: &Filling) -> Lasso {
        let ring = sketch.ring(self.start.len());
        let (ring, mut here) = (
            ring.expect("a flaw is of one of the rings"),
            self.start.clone(),
        );
        let mut lasso = Lasso {
            start: self.start,
            steps: Vec::new(),
            loop_steps: 0,
        };
        for (number, step) in self.steps.into_iter().enumerate() {
            let entry = ring.outcome(&here, step[0].0);
            if !entry.moves(|row| candidate[row]).is_empty() {
                step.iter()
                    .for_each(|&(process, state)| here[process] = state);
                lasso.steps.push(step);
                lasso.loop_steps += usize::from(number < self.loop_steps);
            }
        }
        lasso
    }
}
