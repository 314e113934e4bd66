//! Turns what a search found into counterexamples in the model's own terms.

use crate::split::{Cut, FoundLoop};
use crate::transitions::Transitions;
use ringcheck_base::Limit;
use ringcheck_explore::{AnySystem, Bfs, FairSystem, Loop, Within, shorten, steps_along};
use ringcheck_model::{
    Counterexample, Firing, Local, Process, Processes, Region, Selection, Trace,
};
use ringcheck_state::Encoding;

/// So many privileged processes have about a thousand steps between them.
const FEW_PRIVILEGED: usize = 10;

impl<E: Encoding> Transitions<'_, E> {
    /// The counterexample that is one configuration of `selection`.
    pub fn lone_configuration(
        &self,
        code: E::Code,
        selection: Selection,
    ) -> Result<Counterexample, Limit> {
        Ok(Counterexample {
            trace: self.trace(&[], code, None),
            process: self.starving(code, selection).first(),
            escape: self.escape(selection, vec![code])?,
            end_component: Vec::new(),
        })
    }

    /// The counterexample that is one step.
    pub fn lone_step(&self, from: E::Code, (to, movers): (E::Code, Processes)) -> Counterexample {
        Counterexample {
            trace: self.trace(&[(from, movers)], to, None),
            process: None,
            escape: None,
            end_component: Vec::new(),
        }
    }

    /// The counterexample that is a fair loop in `selection`, on which `process` starves, if any.
    /// Every configuration is initial, so a loop needs no path that leads to it.
    pub fn endless(
        &self,
        found: &Loop<E::Code>,
        selection: Selection,
        process: Option<Process>,
    ) -> Result<Counterexample, Limit> {
        Ok(Counterexample {
            trace: self.trace(&found.steps, found.steps[0].0, Some(0)),
            process,
            escape: self.escape(selection, found.steps.iter().map(|step| step.0).collect())?,
            end_component: Vec::new(),
        })
    }

    /// A short fair loop among the configurations to `keep`, which hold the component.
    pub fn short_loop(
        &self,
        (component, cut): &FoundLoop<E::Code>,
        keep: &(dyn Fn(E::Code) -> bool + Sync),
    ) -> Result<Loop<E::Code>, Limit> {
        let (job, fairness) = (self.job, self.job.options.fairness);
        job.budget.phase("shortening a counterexample", None);
        let system = &self.cut(*cut);
        let found = Loop::through(&Within { system, keep }, fairness, component, job.budget)?;
        // Whole steps make for a shorter loop, if there are not too many of them to try.
        let narrow = |step: &(E::Code, Processes)| self.enabled(step.0).len() <= FEW_PRIVILEGED;
        let system = &self.cut(if found.steps.iter().all(narrow) {
            Cut::Whole
        } else {
            *cut
        });
        let system = Within { system, keep };
        Ok(shorten(
            &system,
            fairness,
            found,
            job.tuning.polish,
            job.budget,
        ))
    }

    /// Where it takes a path to show that `starts` lie outside L: one that leads out of the target.
    pub fn escape(
        &self,
        selection: Selection,
        starts: Vec<E::Code>,
    ) -> Result<Option<Trace>, Limit> {
        let inferred = !self.tables.spec().declared_legitimate;
        if !inferred || selection.region != Region::Illegitimate || selection.is_terminal() {
            return Ok(None);
        }
        let exists: &(dyn Fn(E::Code) -> bool + Sync) = &|code| self.exists(code);
        let system = Within {
            system: &self.reaching(),
            keep: exists,
        };
        let system = AnySystem::of(&system);
        let mut search = Bfs::new(&system, starts, self.job.budget)?;
        let end = search.run_until(|code| !self.meets_target(code))?;
        let end = end.expect("what is outside an inferred L leads out of the target");
        let path = search.path(end);
        let steps: Vec<(E::Code, Processes)> = steps_along(&system, &path).collect();
        Ok(Some(self.trace(&steps, path[path.len() - 1], None)))
    }

    pub fn trace(
        &self,
        steps: &[(E::Code, Processes)],
        end: E::Code,
        loop_start: Option<usize>,
    ) -> Trace {
        let states: Vec<Vec<Local>> = steps
            .iter()
            .map(|step| step.0)
            .chain([end])
            .map(|code| self.states(code))
            .collect();
        let values = |x: &Vec<Local>| self.job.instance.configuration(x);
        let firings = |(&(code, movers), after)| self.firings(code, movers, Vec::as_slice(after));
        Trace {
            variables: self.job.instance.variables(),
            configurations: states.iter().map(values).collect(),
            steps: steps.iter().zip(&states[1..]).map(firings).collect(),
            loop_start,
        }
    }

    /// For each mover, the first rule that takes it from its state in `code` to that in `after`.
    fn firings(&self, code: E::Code, movers: Processes, after: &[Local]) -> Vec<Firing> {
        let mut firings = Vec::new();
        self.each_process(code, |process, _, outcome| {
            if movers.contains(process) {
                let fired = outcome
                    .moves
                    .iter()
                    .find(|step| step.next == after[process]);
                let rule = fired.expect("a mover has a rule for its move").rule;
                firings.push(Firing {
                    process,
                    rule: self.job.instance.rule_name(rule).to_owned(),
                });
            }
        });
        firings
    }
}
