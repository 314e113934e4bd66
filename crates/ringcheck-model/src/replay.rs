//! Checks traces and counterexamples against a model's expressions, without the tables.

use crate::{
    Configuration, Counterexample, Daemon, Diagnostic, Evaluation, Firing, Instance, Property,
    Trace,
};
use ringcheck_base::Fairness;

/// Why a trace is not an execution, or not a counterexample.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// The model has an error in one of its views.
    #[error(transparent)]
    Model(#[from] Diagnostic),
    /// This is what is wrong with it.
    #[error("{0}")]
    Invalid(String),
}

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(ReplayError::Invalid(format!($($message)+)));
        }
    };
}

/// The evaluation of every process's view in one configuration.
type Views = Vec<Evaluation>;

fn tokens(views: &[Evaluation]) -> usize {
    views.iter().filter(|view| view.token).count()
}

impl Instance {
    /// Evaluates the view of every process, after checking that `configuration` is one of this ring.
    pub fn evaluate_all(
        &self,
        configuration: &Configuration,
    ) -> Result<Vec<Evaluation>, ReplayError> {
        let (n, variables) = (self.n, self.layouts.len());
        ensure!(
            configuration.len() == n,
            "a configuration has {} processes, not {n}",
            configuration.len()
        );
        for (position, values) in configuration.iter().enumerate() {
            ensure!(
                values.len() == variables,
                "process {position} has {} values, not {variables}",
                values.len()
            );
            for (variable, &value) in values.iter().enumerate() {
                let domain = self.domain(position, variable);
                ensure!(
                    domain.contains(value),
                    "process {position} has the value {value}, outside the domain {domain}"
                );
            }
        }
        let evaluate = |position| {
            let [left, own, right] = self.view(position).map(|place| &configuration[place]);
            Ok(self.evaluate(position, left, own, right)?)
        };
        (0..n).map(evaluate).collect()
    }

    /// Whether the configuration with these views is in the declared legitimate set, if there is one.
    pub fn is_legitimate(&self, views: &[Evaluation]) -> Option<bool> {
        let legitimacy = self.legitimacy()?;
        let count = |term| views.iter().map(|view| view.terms >> term & 1).sum();
        Some(legitimacy.holds(&(0..legitimacy.terms()).map(count).collect::<Vec<u32>>()))
    }

    /// Checks that `trace` is an execution under `daemon`, and that its loop, if any, closes.
    pub fn replay(&self, trace: &Trace, daemon: Daemon) -> Result<(), ReplayError> {
        self.run(trace, daemon).map(drop)
    }

    /// Replays the counterexample, and checks that it violates `property`.
    ///
    /// Under an inferred L, "in L" is checked only as "has k tokens". "Outside L" is checked in full.
    pub fn confirm(
        &self,
        property: Property,
        counterexample: &Counterexample,
        daemon: Daemon,
        fairness: Fairness,
    ) -> Result<(), ReplayError> {
        ensure!(
            self.spec.properties().contains(&property),
            "the model does not ask for {property}"
        );
        let trace = &counterexample.trace;
        let views = self.run(trace, daemon)?;
        let last = &views[trace.steps.len()];
        let privileged = last.iter().any(Evaluation::privileged);
        match property {
            Property::NoDeadlock => {
                ensure!(
                    !privileged,
                    "a process is privileged in the last configuration"
                );
                // With no step to take, k tokens are all that an inferred L asks for.
                ensure!(
                    !(self.spec.silent && self.inside(last)),
                    "the last configuration is legitimate"
                );
            }
            Property::Closure => {
                ensure!(
                    self.spec.declared_legitimate,
                    "an inferred legitimate set is closed"
                );
                let leaves =
                    matches!(&views[..], [.., from, to] if self.inside(from) && !self.inside(to));
                ensure!(leaves, "the last step does not leave the legitimate set");
            }
            Property::Exclusion => {
                ensure!(
                    self.inside(last),
                    "the last configuration is not legitimate"
                );
                ensure!(
                    Some(tokens(last)) != self.spec.privileges,
                    "the number of tokens is right"
                );
            }
            Property::Silence => {
                ensure!(
                    self.inside(last),
                    "the last configuration is not legitimate"
                );
                ensure!(
                    privileged,
                    "no process is privileged in the last configuration"
                );
            }
            Property::NoLivelock => {
                let start = permitted_loop(trace, &views, fairness)?;
                self.loop_outside(counterexample, start, &views[start..], daemon)?;
            }
            Property::Fairness | Property::Liveness => {
                let looped = &views[permitted_loop(trace, &views, fairness)?..];
                ensure!(
                    looped.iter().all(|views| self.inside(views)),
                    "the loop leaves the legitimate set"
                );
                let process = counterexample.process.unwrap_or(self.n);
                ensure!(
                    process < self.n,
                    "no process of the ring is named as starving"
                );
                let served = |view: &Evaluation| {
                    if property == Property::Fairness {
                        view.token
                    } else {
                        view.live
                    }
                };
                ensure!(
                    !looped.iter().any(|views| served(&views[process])),
                    "process {process} does not starve"
                );
            }
        }
        Ok(())
    }

    fn inside(&self, views: &[Evaluation]) -> bool {
        self.is_legitimate(views)
            .unwrap_or_else(|| Some(tokens(views)) == self.spec.privileges)
    }

    fn loop_outside(
        &self,
        counterexample: &Counterexample,
        start: usize,
        looped: &[Views],
        daemon: Daemon,
    ) -> Result<(), ReplayError> {
        if self.spec.declared_legitimate {
            ensure!(
                !looped.iter().any(|views| self.inside(views)),
                "the loop meets the legitimate set"
            );
            return Ok(());
        }
        // An inferred L is closed and has k tokens throughout. Every configuration of a loop reaches
        // every other, so none is in L if one of them reaches a configuration without k tokens.
        let mut escapes = !looped.iter().all(|views| self.inside(views));
        if let Some(escape) = &counterexample.escape {
            let views = self.run(escape, daemon)?;
            let on_loop =
                counterexample.trace.configurations[start..].contains(&escape.configurations[0]);
            ensure!(on_loop, "the escape does not start on the loop");
            escapes |= !self.inside(&views[escape.steps.len()]);
        }
        ensure!(
            escapes,
            "nothing shows that the loop is outside the legitimate set"
        );
        Ok(())
    }

    /// Replays `trace`, and returns the views of each of its configurations.
    fn run(&self, trace: &Trace, daemon: Daemon) -> Result<Vec<Views>, ReplayError> {
        let Trace {
            configurations,
            steps,
            ..
        } = trace;
        ensure!(
            trace.variables == self.variables(),
            "the trace's variables are not the model's"
        );
        ensure!(
            configurations.len() == steps.len() + 1,
            "a trace has one configuration more than it has steps"
        );
        let views: Vec<_> = configurations
            .iter()
            .map(|c| self.evaluate_all(c))
            .collect::<Result<_, _>>()?;
        for (index, firings) in steps.iter().enumerate() {
            let step = index + 1;
            let next = self.apply(step, &configurations[index], &views[index], firings, daemon)?;
            ensure!(
                next == configurations[step],
                "step {step} leads to another configuration"
            );
        }
        if let Some(start) = trace.loop_start {
            ensure!(start < steps.len(), "the loop has no step");
            ensure!(
                configurations[start] == configurations[steps.len()],
                "the loop does not close"
            );
        }
        Ok(views)
    }

    fn apply(
        &self,
        step: usize,
        from: &Configuration,
        views: &[Evaluation],
        firings: &[Firing],
        daemon: Daemon,
    ) -> Result<Configuration, ReplayError> {
        let allowed = match daemon {
            Daemon::Central => firings.len() == 1,
            Daemon::Distributed => true,
            Daemon::Synchronous => {
                firings.len() == views.iter().filter(|view| view.privileged()).count()
            }
        };
        ensure!(
            allowed && !firings.is_empty(),
            "the {daemon} daemon cannot move {} processes in step {step}",
            firings.len()
        );
        let mut next = from.clone();
        let mut moved = vec![false; self.n];
        for Firing { process, rule } in firings {
            let mut moves = views.get(*process).into_iter().flat_map(|view| &view.moves);
            let Some((_, values)) = moves.find(|(id, _)| self.rule_name(*id) == rule) else {
                let rule = rule.escape_debug();
                return Err(ReplayError::Invalid(format!(
                    "rule {rule} is not enabled at process {process} in step {step}"
                )));
            };
            ensure!(
                !moved[*process],
                "process {process} moves twice in step {step}"
            );
            moved[*process] = true;
            next[*process].clone_from(values);
        }
        Ok(next)
    }
}

/// The start of the loop of a replayed trace, if `fairness` permits repeating it for ever.
fn permitted_loop(
    trace: &Trace,
    views: &[Views],
    fairness: Fairness,
) -> Result<usize, ReplayError> {
    let start = trace
        .loop_start
        .ok_or_else(|| ReplayError::Invalid("the trace has no loop".into()))?;
    let mut moves = vec![false; views[0].len()];
    trace.steps[start..]
        .iter()
        .flatten()
        .for_each(|firing| moves[firing.process] = true);
    for process in (0..moves.len()).filter(|&process| !moves[process]) {
        let mut privileged = views[start..]
            .iter()
            .map(|views| views[process].privileged());
        let wronged = match fairness {
            Fairness::Unfair => false,
            Fairness::Weak => privileged.all(|privileged| privileged),
            Fairness::Strong => privileged.any(|privileged| privileged),
        };
        ensure!(
            !wronged,
            "{fairness} fairness does not permit the loop: process {process} never moves"
        );
    }
    Ok(start)
}
