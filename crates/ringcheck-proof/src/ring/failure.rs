//! Checks counterexamples, against the rules' own expressions.

use super::{RingCertificate, invalid};
use crate::Rejection;
use hashbrown::HashSet;
use itertools::Itertools;
use ringcheck_base::Budget;
use ringcheck_model::{Configuration, Daemon, Evaluation, Instance, Property, Values};

/// Checks that each counterexample violates its property.
pub(super) fn check(
    instance: &Instance,
    certificate: &RingCertificate,
    budget: &Budget,
) -> Result<(), Rejection> {
    let (daemon, fairness) = (certificate.daemon, certificate.fairness);
    for (&property, claim) in &certificate.properties {
        let name = property.name();
        let Some(counterexample) = &claim.counterexample else {
            return invalid(format!("{name} has no counterexample"));
        };
        if let Err(error) = instance.confirm(property, counterexample, daemon, fairness) {
            return invalid(format!("the counterexample to {name} is wrong: {error}"));
        }
        // Of an inferred L, a replay sees only the number of tokens. That proves "outside L",
        // but "in L" needs all that is reachable.
        let needs_l = !matches!(property, Property::NoDeadlock | Property::NoLivelock);
        if needs_l && !instance.spec().declared_legitimate {
            // The last configuration is the one at fault, or it is on the loop and reaches the rest.
            let trace = &counterexample.trace;
            let last = &trace.configurations[trace.steps.len()];
            if !keeps_its_tokens(instance, daemon, last, budget)? {
                return invalid(format!(
                    "the counterexample to {name} is not in the inferred legitimate set"
                ));
            }
        }
    }
    Ok(())
}

/// Whether every configuration that is reachable from `start` has the stated number of tokens.
fn keeps_its_tokens(
    instance: &Instance,
    daemon: Daemon,
    start: &Configuration,
    budget: &Budget,
) -> Result<bool, Rejection> {
    let n = instance.n();
    let bytes_each = (2 * n * (48 + 8 * instance.variables().len())) as u64;
    let mut memory = budget.reserve(0)?;
    let mut seen = HashSet::<_>::from([start.clone()]);
    let mut open = vec![start.clone()];
    while let Some(x) = open.pop() {
        let views = instance
            .evaluate_all(&x)
            .or_else(|error| invalid(error.to_string()))?;
        let tokens = views.iter().filter(|view| view.token).count();
        if Some(tokens) != instance.spec().privileges {
            return Ok(false);
        }
        each_successor(&x, &views, daemon, |next| {
            budget.check()?;
            memory.resize(seen.len() as u64 * bytes_each)?;
            if seen.insert(next.clone()) {
                open.push(next);
            }
            Ok(())
        })?;
    }
    Ok(true)
}

/// Visits all that one step makes of `x`, and perhaps `x` itself.
fn each_successor(
    x: &Configuration,
    views: &[Evaluation],
    daemon: Daemon,
    mut visit: impl FnMut(Configuration) -> Result<(), Rejection>,
) -> Result<(), Rejection> {
    let mut choices: Vec<Vec<&Values>> = Vec::new();
    for (own, view) in x.iter().zip(views) {
        let mut states: Vec<_> = view.moves.iter().map(|(_, next)| next).collect();
        if daemon == Daemon::Distributed || states.is_empty() {
            states.push(own);
        }
        states.sort();
        states.dedup();
        choices.push(states);
    }
    if daemon == Daemon::Central {
        for (process, states) in choices.iter().enumerate() {
            for &state in states.iter().filter(|&&state| *state != x[process]) {
                let mut next = x.clone();
                next[process].clone_from(state);
                visit(next)?;
            }
        }
        return Ok(());
    }
    choices
        .into_iter()
        .multi_cartesian_product()
        .try_for_each(|states| visit(states.into_iter().cloned().collect()))
}
