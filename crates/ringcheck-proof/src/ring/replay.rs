//! Checks traces and counterexamples against a model's expressions, without the tables.

use super::daemon::{may_move, wrongs};
use super::{component, invalid};
use crate::Rejection;
use crate::outcome::ensure;
use ringcheck_base::Fairness;
use ringcheck_model::{
    Configuration, Counterexample, Daemon, Firing, Instance, Labels, Process, Property,
    RingCondition, Scratch, Trace,
};

/// Checks that `trace` is an execution under `daemon`, and that its loop, if any, closes.
pub fn replay(instance: &Instance, trace: &Trace, daemon: Daemon) -> Result<(), Rejection> {
    run(instance, trace, daemon).map(drop)
}

/// Replays the counterexample, and checks that it violates `property`.
///
/// Under an inferred L, "in L" is checked only as "meets the target". "Outside L" is checked in full.
pub fn confirm(
    instance: &Instance,
    property: Property,
    counterexample: &Counterexample,
    daemon: Daemon,
    fairness: Fairness,
) -> Result<(), Rejection> {
    let (spec, trace) = (instance.spec(), &counterexample.trace);
    ensure!(
        super::is_defined(spec, property),
        "the model does not ask for {property}"
    );
    let views = run(instance, trace, daemon)?;
    let last = &views[trace.steps.len()];
    let beyond = usize::from(property == Property::Assumption);
    ensure!(
        views.iter().rev().skip(beyond).all(|x| exists(instance, x)),
        "a configuration does not meet the assumption"
    );
    let inside = |views: &[Labels]| meets(views, &instance.conditions().target);
    let privileged = last.iter().any(|view| view.privileged);
    // The labels of all that the execution sees again and again.
    let recurring = || match trace.loop_start {
        None => invalid("the trace has no loop"),
        Some(_) if spec.by_chance(daemon) => {
            component::check(instance, counterexample, daemon, fairness)
        }
        Some(start) => permitted_loop(trace, &views, start, fairness),
    };
    match property {
        Property::NoDeadlock => {
            ensure!(
                !privileged,
                "a process is privileged in the last configuration"
            );
            // With no step to take, the target is all that an inferred L asks for.
            ensure!(
                !(spec.silent && inside(last)),
                "the last configuration is legitimate"
            );
        }
        Property::Closure => {
            ensure!(
                spec.declared_legitimate,
                "an inferred legitimate set is closed"
            );
            let leaves = matches!(&views[..], [.., from, to] if inside(from) && !inside(to));
            ensure!(leaves, "the last step does not leave the legitimate set");
        }
        Property::Assumption => {
            let leaves = !trace.steps.is_empty() && !exists(instance, last);
            ensure!(leaves, "the last step does not leave the assumption");
        }
        Property::Exclusion => {
            ensure!(inside(last), "the last configuration is not legitimate");
            let tokens = last.iter().filter(|view| view.token).count();
            ensure!(
                Some(tokens) != spec.privileges,
                "the number of tokens is right"
            );
        }
        Property::Silence => {
            ensure!(inside(last), "the last configuration is not legitimate");
            ensure!(
                privileged,
                "no process is privileged in the last configuration"
            );
        }
        Property::NoLivelock => {
            let (recurring, start) = (recurring()?, trace.loop_start.unwrap_or(0));
            let mut looped = recurring.iter();
            if spec.declared_legitimate {
                ensure!(
                    !looped.any(|x| inside(x)),
                    "the loop meets the legitimate set"
                );
                return Ok(());
            }
            // An inferred L is closed and lies within the target. Every configuration of a loop
            // reaches every other, so none is in L if one of them can get out of the target.
            let mut escapes = !looped.all(|x| inside(x));
            if let Some(escape) = &counterexample.escape {
                let path = run(instance, escape, daemon)?;
                let on_loop = trace.configurations[start..].contains(&escape.configurations[0]);
                ensure!(on_loop, "the escape does not start on the loop");
                let assumed = path.iter().all(|x| exists(instance, x));
                escapes |= assumed && !inside(&path[escape.steps.len()]);
            }
            ensure!(
                escapes,
                "nothing shows that the loop is outside the legitimate set"
            );
        }
        Property::Fairness | Property::Liveness => {
            // A silent ring that has stopped stays as it is for ever.
            let looped = match spec.silent && !privileged {
                true => vec![last.clone()],
                false => recurring()?,
            };
            ensure!(
                looped.iter().all(|x| inside(x)),
                "the loop leaves the legitimate set"
            );
            let process = counterexample.process.unwrap_or(Process(instance.n()));
            ensure!(
                process.index() < instance.n(),
                "no process of the ring is named as starving"
            );
            let served = |view: &Labels| match property {
                Property::Fairness => view.token,
                _ => view.live,
            };
            ensure!(
                !looped.iter().any(|views| served(&views[process])),
                "process {process} does not starve"
            );
        }
    }
    Ok(())
}

pub(super) fn meets(views: &[Labels], condition: &RingCondition) -> bool {
    condition.holds_in(views.len(), |process| &views[process])
}

pub(super) fn exists(instance: &Instance, views: &[Labels]) -> bool {
    let assumption = instance.conditions().assumption.as_ref();
    assumption.is_none_or(|assumption| meets(views, assumption))
}

/// The labels of every process, after checking that `configuration` is one of this ring.
pub(super) fn labels(
    instance: &Instance,
    configuration: &Configuration,
) -> Result<Vec<Labels>, Rejection> {
    let (n, variables) = (instance.n(), instance.variables().len());
    let length = configuration.len();
    ensure!(
        length == n,
        "a configuration has {length} processes, not {n}"
    );
    for (process, values) in Process::enumerate(configuration) {
        let length = values.len();
        ensure!(
            length == variables,
            "process {process} has {length} values, not {variables}"
        );
        for (variable, &value) in values.iter().enumerate() {
            let domain = instance.domain(process, variable);
            ensure!(
                domain.contains(value),
                "process {process} has the value {value}, outside the domain {domain}"
            );
        }
    }
    (instance.labels(configuration)).or_else(|error| invalid(error.to_string()))
}

/// Replays `trace`, and returns the labels of each of its configurations.
fn run(instance: &Instance, trace: &Trace, daemon: Daemon) -> Result<Vec<Vec<Labels>>, Rejection> {
    let (configurations, steps) = (&trace.configurations, &trace.steps);
    ensure!(
        trace.variables == instance.variables(),
        "the trace's variables are not the model's"
    );
    ensure!(
        configurations.len() == steps.len() + 1,
        "a trace has one configuration more than it has steps"
    );
    let views = configurations.iter().map(|x| labels(instance, x));
    let views: Vec<_> = views.collect::<Result<_, _>>()?;
    let scratch = &mut Scratch::default();
    for (index, firings) in steps.iter().enumerate() {
        let (step, from, to) = (
            index + 1,
            &configurations[index],
            &configurations[index + 1],
        );
        let mut moves = vec![false; from.len()];
        for &Firing { process, ref rule } in firings {
            let (mut enabled, mut leads_there) = (false, false);
            if process.index() < from.len() {
                let view = instance.view(from, process);
                let visit = |id, next: &[i64], _| {
                    enabled |= instance.rule_name(id) == rule;
                    leads_there |= instance.rule_name(id) == rule && next == to[process];
                };
                // A fault in this view has been met above.
                let _ = instance.visit_moves(process, view, scratch, visit);
            }
            let rule = rule.escape_debug();
            ensure!(
                enabled,
                "rule {rule} is not enabled at process {process} in step {step}"
            );
            ensure!(
                !moves[process],
                "process {process} moves twice in step {step}"
            );
            ensure!(leads_there, "step {step} leads to another configuration");
            moves[process] = true;
        }
        let privileged = views[index].iter().filter(|view| view.privileged).count();
        ensure!(
            may_move(daemon, &moves, privileged),
            "the {daemon} daemon cannot move {} processes as in step {step}",
            firings.len()
        );
        ensure!(
            (0..from.len()).all(|process| moves[process] || from[process] == to[process]),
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

/// The labels along the loop of a replayed trace, if `fairness` permits repeating it for ever.
fn permitted_loop(
    trace: &Trace,
    views: &[Vec<Labels>],
    start: usize,
    fairness: Fairness,
) -> Result<Vec<Vec<Labels>>, Rejection> {
    let mut moves = vec![false; views[0].len()];
    let firings = trace.steps[start..].iter().flatten();
    firings.for_each(|firing| moves[firing.process] = true);
    for process in (0..moves.len()).filter(|&process| !moves[process]) {
        let waits = || views[start..].iter().map(|x| x[process].privileged);
        ensure!(
            !wrongs(fairness, waits().any(|is| is), waits().all(|is| is)),
            "{fairness} fairness does not permit the loop: process {process} never moves"
        );
    }
    Ok(views[start..].to_vec())
}
