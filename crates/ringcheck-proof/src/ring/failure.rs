//! Checks counterexamples, against the rules' own expressions.

use super::daemon::may_move;
use super::replay::{confirm, exists, labels, meets};
use super::{RingCertificate, check_listed, invalid};
use crate::Rejection;
use hashbrown::HashSet;
use itertools::Itertools;
use ringcheck_base::Budget;
use ringcheck_model::{Configuration, Daemon, Instance, Process, Property, Values};

/// Checks that each counterexample violates its property.
pub(super) fn check(
    instance: &Instance,
    certificate: &RingCertificate,
    budget: &Budget,
) -> Result<(), Rejection> {
    let (daemon, fairness) = (certificate.daemon, certificate.fairness);
    // Of an inferred L, a replay sees only the target. That proves "outside L", but "in L" needs
    // all that is reachable. It comes second, so that its limits cannot hide a wrong replay.
    let mut said_to_be_in_l = Vec::new();
    for (&property, claim) in &certificate.properties {
        let Some(counterexample) = &claim.counterexample else {
            return invalid(format!("{property} has no counterexample"));
        };
        if let Err(error) = confirm(instance, property, counterexample, daemon, fairness) {
            return invalid(format!(
                "the counterexample to {property} is wrong: {error}"
            ));
        }
        use Property::{Assumption, NoDeadlock, NoLivelock};
        if !matches!(property, NoDeadlock | NoLivelock | Assumption) {
            // The last configuration is the one at fault, or it is on the loop and reaches the rest.
            let trace = &counterexample.trace;
            said_to_be_in_l.push((property, &trace.configurations[trace.steps.len()]));
        }
    }
    for (property, x) in said_to_be_in_l {
        if !instance.spec().declared_legitimate && !keeps_target(instance, daemon, x, budget)? {
            return invalid(format!(
                "the counterexample to {property} is not in the inferred legitimate set"
            ));
        }
    }
    Ok(())
}

/// Whether every configuration that is reachable from `start` meets the target.
fn keeps_target(
    instance: &Instance,
    daemon: Daemon,
    start: &Configuration,
    budget: &Budget,
) -> Result<bool, Rejection> {
    let mut seen = HashSet::<_>::from([start.clone()]);
    let (mut open, mut steps) = (vec![start.clone()], 0);
    while let Some(x) = open.pop() {
        let views = labels(instance, &x)?;
        if !exists(instance, &views) {
            continue;
        } else if !meets(&views, &instance.conditions().target) {
            return Ok(false);
        }
        each_successor(instance, &x, daemon, |next| {
            steps += 1;
            check_listed(steps)?;
            budget.check()?;
            open.extend(next.filter(|next| seen.insert(next.clone())));
            Ok(())
        })?;
    }
    Ok(true)
}

/// Goes through choices of moves in `x`, and visits each with its result if it is a step.
fn each_successor(
    instance: &Instance,
    x: &Configuration,
    daemon: Daemon,
    mut visit: impl FnMut(Option<Configuration>) -> Result<(), Rejection>,
) -> Result<(), Rejection> {
    // The choices of each privileged process, where `None` is to rest.
    let mut choices: Vec<Vec<(Process, Option<Values>)>> = Vec::new();
    for process in Process::all(x.len()) {
        let view = instance.evaluate(process, instance.view(x, process));
        let moves = view.or_else(|error| invalid(error.to_string()))?.moves;
        let states = moves.into_iter().map(|(_, next)| Some(next)).unique();
        let rest = (daemon != Daemon::Synchronous).then_some(None);
        let all = states.map(|next| (process, next)).collect_vec();
        if !all.is_empty() {
            choices.push(
                all.into_iter()
                    .chain(rest.map(|rest| (process, rest)))
                    .collect(),
            );
        }
    }
    let privileged = choices.len();
    let mut take = |chosen: &[&(Process, Option<Values>)]| {
        let (mut next, mut moves) = (x.clone(), vec![false; x.len()]);
        for (process, state) in chosen.iter().filter_map(|(p, s)| Some((*p, s.as_ref()?))) {
            (next[process], moves[process]) = (state.clone(), true);
        }
        visit(may_move(daemon, &moves, privileged).then_some(next))
    };
    match daemon {
        Daemon::Central | Daemon::Random => {
            choices.iter().flatten().try_for_each(|one| take(&[one]))
        }
        _ => (choices.iter().multi_cartesian_product()).try_for_each(|chosen| take(&chosen)),
    }
}
