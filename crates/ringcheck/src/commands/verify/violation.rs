//! Why a counterexample violates its property, in words.

use super::Run;
use super::words::label;
use crate::execution::{Execution, Frame, holders};
use crate::format::counted;
use crate::status::Result;
use ringcheck_model::{Configuration, Counterexample, Property, Trace};

/// An execution to show, after the sentences that explain it.
pub struct Exhibit {
    pub sentences: Vec<String>,
    pub execution: Option<Execution>,
}

/// A property that fails.
pub struct Violation {
    pub name: String,
    pub exhibits: Vec<Exhibit>,
}

impl Run<'_> {
    pub fn violations(&self) -> Result<Vec<Violation>> {
        let mut violations = Vec::new();
        for (property, finding) in &self.report.findings {
            let Some(counterexample) = finding.counterexample() else {
                continue;
            };
            let execution = Execution::of(self.instance, &counterexample.trace)?;
            let mut sentences = vec![self.why(*property, counterexample, &execution)?];
            if execution.loop_start.is_some() {
                sentences.push(permitted(execution.looped()));
            }
            let mut exhibits = vec![Exhibit {
                sentences,
                execution: Some(execution),
            }];
            if let Some(escape) = &counterexample.escape {
                exhibits.push(self.escape(&counterexample.trace, escape)?);
            }
            let name = label(*property, self.instance.spec().privileges);
            violations.push(Violation { name, exhibits });
        }
        Ok(violations)
    }

    fn why(&self, property: Property, found: &Counterexample, shown: &Execution) -> Result<String> {
        let spec = self.instance.spec();
        let repeats = format!(
            "This loop of {} can repeat for ever",
            counted(shown.looped().len(), "step")
        );
        let starved = found
            .process
            .map_or("one process".to_owned(), |process| format!("p{process}"));
        Ok(match property {
            Property::NoDeadlock if spec.silent => {
                "No process is privileged, so the ring is stuck outside the legitimate set.".into()
            }
            Property::NoDeadlock => "No process is privileged, so the ring is stuck.".into(),
            Property::Closure => {
                "This step leads from a legitimate configuration to one that is not.".into()
            }
            Property::Exclusion => {
                format!(
                    "This configuration is legitimate, yet it has {}.",
                    self.miscount(&found.trace.configurations[0])?
                )
            }
            Property::Silence => {
                "This configuration is legitimate, yet a process is privileged.".into()
            }
            Property::NoLivelock => {
                format!("{repeats}, and none of its configurations is legitimate.")
            }
            Property::Fairness if spec.has_token => {
                format!("{repeats} in the legitimate set, and {starved} never has a token.")
            }
            Property::Fairness => {
                format!("{repeats} in the legitimate set, and {starved} is never privileged.")
            }
            Property::Liveness => {
                format!("{repeats} in the legitimate set, and `live` never holds at {starved}.")
            }
        })
    }

    /// How a configuration differs from the count that the model states.
    fn miscount(&self, configuration: &Configuration) -> Result<String> {
        let views = self.instance.evaluate_all(configuration)?;
        let tokens = views.iter().filter(|view| view.token).count();
        let spec = self.instance.spec();
        let k = spec
            .privileges
            .expect("tokens are counted only for a model that states k");
        Ok(format!("{}, not {k}", holders(tokens, spec)))
    }

    /// Why a loop lies outside an inferred legitimate set.
    fn escape(&self, looped: &Trace, escape: &Trace) -> Result<Exhibit> {
        let path = &escape.configurations;
        let step = looped
            .configurations
            .iter()
            .position(|configuration| *configuration == path[0]);
        let step = step.expect("a replayed escape starts on the loop");
        let miscount = self.miscount(&path[path.len() - 1])?;
        let (sentence, execution) = match escape.steps.len() {
            0 => (format!("step {step} has {miscount}"), None),
            _ => (
                format!("from step {step}, this path leads to {miscount}"),
                Some(Execution::of(self.instance, escape)?),
            ),
        };
        let sentences = vec![format!(
            "The loop is outside the inferred legitimate set: {sentence}."
        )];
        Ok(Exhibit {
            sentences,
            execution,
        })
    }
}

/// Why the daemon may follow a loop, and whether a fairer one could.
fn permitted(looped: &[Frame]) -> String {
    let n = looped[0].states.len();
    let (mut moves, mut privileges) = (vec![false; n], vec![0; n]);
    for frame in looped {
        frame
            .moves
            .iter()
            .for_each(|(process, _)| moves[*process] = true);
        frame
            .privileged
            .iter()
            .for_each(|&process| privileges[process] += 1);
    }
    let passed_over = (0..n).filter(|&p| !moves[p] && privileges[p] > 0);
    match passed_over.min_by_key(|&p| looped.len() - privileges[p]) {
        None if moves.contains(&false) => {
            "Every process that is privileged in it moves, so even a strongly fair daemon permits it."
                .into()
        }
        None => "Every process moves in it, so even a strongly fair daemon permits it.".into(),
        Some(p) if privileges[p] < looped.len() => format!(
            "No process stays privileged without moving, so a weakly fair daemon permits it; \
             a strongly fair one would have to move p{p}."
        ),
        Some(p) => {
            format!("The unfair daemon permits it; a fair one would have to move p{p}.")
        }
    }
}
