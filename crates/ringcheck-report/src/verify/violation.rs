//! Why a counterexample violates its property, in words.

use super::words::label;
use crate::execution::{Execution, Frame, holders};
use crate::format::counted;
use ringcheck_jobs::{Result, Run};
use ringcheck_model::{Configuration, Counterexample, Instance, Member, Property, Trace};

/// An execution to show, after the sentences that explain it.
pub struct Exhibit {
    pub sentences: Vec<String>,
    pub execution: Option<Execution>,
}

/// A property that fails.
pub struct Violation<'a> {
    pub name: String,
    pub instance: &'a Instance,
    /// The set that the loop goes through, where chance has a say.
    pub end_component: &'a [Member],
    pub exhibits: Vec<Exhibit>,
}

pub fn violations(run: &Run) -> Result<Vec<Violation<'_>>> {
    let findings = run.report.findings.iter();
    let failed =
        findings.filter_map(|(property, finding)| Some((*property, finding.counterexample()?)));
    failed
        .map(|(property, found)| violation(&run.instance, property, found))
        .collect()
}

pub fn violation<'a>(
    instance: &'a Instance,
    property: Property,
    counterexample: &'a Counterexample,
) -> Result<Violation<'a>> {
    let execution = Execution::of(instance, &counterexample.trace)?;
    let mut sentences = vec![why(instance, property, counterexample, &execution)?];
    if !counterexample.end_component.is_empty() {
        sentences.push(trapped(&counterexample.end_component));
    } else if execution.loop_start.is_some() {
        sentences.push(permitted(execution.looped()));
    }
    let mut exhibits = vec![Exhibit {
        sentences,
        execution: Some(execution),
    }];
    if let Some(escape) = &counterexample.escape {
        exhibits.push(outside(instance, &counterexample.trace, escape)?);
    }
    let name = label(property, instance.spec());
    Ok(Violation {
        name,
        instance,
        end_component: &counterexample.end_component,
        exhibits,
    })
}

/// The one line that a property needs in the reports.
fn why(
    instance: &Instance,
    property: Property,
    found: &Counterexample,
    shown: &Execution,
) -> Result<String> {
    let spec = instance.spec();
    let steps = counted(shown.looped().len(), "step");
    let repeats = match found.end_component.len() {
        0 => format!("This loop of {steps} can repeat for ever"),
        size => format!(
            "This loop of {steps} goes through a set of {} that no coin can leave",
            counted(size, "configuration")
        ),
    };
    let inside = |what| match shown.loop_start {
        Some(_) if !found.end_component.is_empty() => {
            format!("{repeats}. All of it is legitimate, and {what} in it.")
        }
        Some(_) => format!("{repeats} in the legitimate set, and {what}."),
        None => format!("The ring stays in this legitimate configuration for ever, and {what}."),
    };
    let yet = |what: &str| format!("This configuration is legitimate, yet {what}.");
    let stuck = |place| format!("No process is privileged, so the ring is stuck{place}.");
    let count = || miscount(instance, &found.trace.configurations[0]);
    let on_target = || {
        let views = instance.labels(&found.trace.configurations[0])?;
        Result::Ok(
            instance
                .conditions()
                .target
                .holds_in(views.len(), |p| &views[p]),
        )
    };
    let starved = (found.process).map_or("one process".to_owned(), |process| format!("p{process}"));
    Ok(match property {
        Property::NoDeadlock if spec.silent => stuck(" outside the legitimate set"),
        Property::NoDeadlock if on_target()? => {
            stuck("")
                + " It is legitimate: if the ring is meant to stop, add `silent` to the model."
        }
        Property::NoDeadlock => stuck(""),
        Property::Assumption => {
            "This step leads to a configuration that `assume` rules out.".into()
        }
        Property::Closure => {
            "This step leads from a legitimate configuration to one that is not.".into()
        }
        Property::Exclusion => yet(&format!("it has {}", count()?)),
        Property::Silence => yet("a process is privileged"),
        Property::NoLivelock => repeats + ", and none of its configurations is legitimate.",
        Property::Fairness if spec.has_token => inside(format!("{starved} never has a token")),
        Property::Fairness => inside(format!("{starved} is never privileged")),
        Property::Liveness => inside(format!("`live` never holds at {starved}")),
    })
}

/// How a configuration misses the model's count of tokens, or else its `eventually` line.
fn miscount(instance: &Instance, configuration: &Configuration) -> Result<String> {
    let views = instance.labels(configuration)?;
    let tokens = views.iter().filter(|view| view.token).count();
    let spec = instance.spec();
    Ok(match spec.privileges.filter(|&k| k != tokens) {
        Some(k) => format!("{}, not {k}", holders(tokens, spec)),
        None => "a configuration in which the `eventually` condition is false".to_owned(),
    })
}

/// Why a loop lies outside an inferred legitimate set.
fn outside(instance: &Instance, looped: &Trace, escape: &Trace) -> Result<Exhibit> {
    let path = &escape.configurations;
    let step = looped
        .configurations
        .iter()
        .position(|configuration| *configuration == path[0]);
    let step = step.expect("a replayed escape starts on the loop");
    let miscount = miscount(instance, &path[path.len() - 1])?;
    let (sentence, execution) = match escape.steps.len() {
        0 => (format!("step {step} has {miscount}"), None),
        _ => (
            format!("from step {step}, this path leads to {miscount}"),
            Some(Execution::of(instance, escape)?),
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

/// How the ring stays in an end component.
fn trapped(members: &[Member]) -> String {
    let how = match members[0].choices.is_empty() {
        true => "No step leads out of the set",
        false => "The daemon can keep the ring there for ever, and be as fair as it has to",
    };
    format!("{how}. --certificate writes the set out in full.")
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
