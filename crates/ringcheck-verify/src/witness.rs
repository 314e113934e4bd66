//! Turns what a search found into counterexamples in the model's own terms.

use crate::ring::Ring;
use ringcheck_base::Limit;
use ringcheck_explore::{Actors, Bfs, Component, Loop, Within, shorten, steps_along};
use ringcheck_model::{Counterexample, Firing, Local, Trace};
use ringcheck_state::Encoding;

/// A test for membership of a set of configurations.
pub(crate) type Region<'a, Code> = &'a (dyn Fn(Code) -> bool + Sync);

impl<E: Encoding> Ring<'_, E> {
    /// The execution through the configurations of `path`.
    pub fn path_trace(&self, path: &[E::Code]) -> Trace {
        let steps: Vec<(E::Code, Actors)> = steps_along(self, path).collect();
        self.trace(&steps, path[path.len() - 1], None)
    }

    /// The counterexample that consists of one configuration, or of the steps along a few.
    pub fn finite_counterexample(&self, path: &[E::Code]) -> Counterexample {
        Counterexample {
            trace: self.path_trace(path),
            process: None,
            escape: None,
        }
    }

    /// A short fair loop within `region`, which holds `component`.
    pub fn short_loop(
        &self,
        component: &Component<E::Code>,
        region: Region<'_, E::Code>,
    ) -> Result<Loop<E::Code>, Limit> {
        self.budget.phase("shortening a counterexample", None);
        let (system, fairness) = (
            Within {
                system: self,
                keep: region,
            },
            self.options.fairness,
        );
        let found = Loop::through(&system, fairness, component, self.budget)?;
        Ok(shorten(
            &system,
            fairness,
            found,
            self.options.tuning.polish,
            self.budget,
        ))
    }

    /// The counterexample of a fair loop outside the legitimate set.
    pub fn livelock(&self, found: &Loop<E::Code>) -> Result<Counterexample, Limit> {
        let mut escape = None;
        if !self.tables.spec().declared_legitimate {
            let mut search = Bfs::new(self, found.steps.iter().map(|step| step.0), self.budget)?;
            let end = search.run_until(|code| !self.has_k_tokens(code))?;
            let end = end.expect("what is outside the inferred set leads to a wrong token count");
            escape = Some(self.path_trace(&search.path(end)));
        }
        Ok(Counterexample {
            trace: self.loop_trace(found),
            process: None,
            escape,
        })
    }

    /// The counterexample of a fair legitimate loop in which `process` never has its turn.
    pub fn starvation(&self, found: &Loop<E::Code>, process: usize) -> Counterexample {
        Counterexample {
            trace: self.loop_trace(found),
            process: Some(process),
            escape: None,
        }
    }

    /// Every configuration is initial, so a loop needs no path that leads to it.
    fn loop_trace(&self, found: &Loop<E::Code>) -> Trace {
        self.trace(&found.steps, found.steps[0].0, Some(0))
    }

    fn trace(&self, steps: &[(E::Code, Actors)], end: E::Code, loop_start: Option<usize>) -> Trace {
        let decode = |code| {
            let mut states = vec![0; self.n()];
            self.encoding.decode(code, &mut states);
            states
        };
        let states: Vec<Vec<Local>> = steps
            .iter()
            .map(|step| step.0)
            .chain([end])
            .map(decode)
            .collect();
        let values = |states: &Vec<Local>| {
            states
                .iter()
                .enumerate()
                .map(|(position, &s)| self.instance.values(position, s))
                .collect()
        };
        let firings = |(&(code, movers), after)| self.firings(code, movers, Vec::as_slice(after));
        Trace {
            variables: self.instance.variables(),
            configurations: states.iter().map(values).collect(),
            steps: steps.iter().zip(&states[1..]).map(firings).collect(),
            loop_start,
        }
    }

    /// For each mover, the first rule that takes it from its state in `code` to that in `after`.
    fn firings(&self, code: E::Code, movers: Actors, after: &[Local]) -> Vec<Firing> {
        let mut firings = Vec::new();
        self.each_process(code, |process, _, outcome| {
            if movers >> process & 1 == 1 {
                let fired = outcome
                    .moves
                    .iter()
                    .find(|step| step.next == after[process]);
                let rule = fired.expect("a mover has a rule for its move").rule;
                firings.push(Firing {
                    process,
                    rule: self.instance.rule_name(rule).to_owned(),
                });
            }
        });
        firings
    }
}
