//! Checks a pass: redoes the reduction, then looks for a violation of each property in turn.

use super::cycles::{permitted_cycle, recurrent};
use super::legitimate::Legitimate;
use super::walk::{Ring, Wanted};
use super::{Reduction, invalid, steps};
use crate::Rejection;
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_model::{Instance, Local, Outcome, Property, TabulateError};

/// The largest ring. It bounds the depth of the walk round the ring, and lets counts fit a byte.
const MAX_N: usize = 128;

/// Whether a process has what it is owed.
type Has = fn(&Outcome) -> bool;

/// Checks that every property of the model holds under the central daemon.
pub(super) fn check(
    instance: &Instance,
    fairness: Fairness,
    reduction: &Reduction,
    budget: &Budget,
) -> Result<(), Rejection> {
    let (n, spec) = (instance.n(), instance.spec());
    if n < 3 {
        return invalid("a reduction proves a pass only for three or more processes");
    }
    if n > MAX_N {
        return Err(Limit::Method(format!("the ring has over {MAX_N} processes").into()).into());
    }
    let tables = &match instance.tabulate(budget) {
        Ok(tables) => tables,
        Err(TabulateError::Model(error)) => return invalid(error.to_string()),
        Err(TabulateError::Limit(limit)) => return Err(limit.into()),
    };
    let ring = Ring { n, tables, budget };
    let core = steps::core(instance, tables, reduction, budget)?;
    let mut l = Legitimate::new(&ring)?;
    let fails = |property: Property, x: &[Local]| {
        let x: Vec<_> = (0..n).map(|i| instance.values(i, x[i])).collect();
        invalid(format!("{} fails at {x:?}", property.name()))
    };
    let anyone = |_: &Outcome, _| true;
    let privileged = |outcome: &Outcome, _| outcome.privileged();
    let unprivileged = |outcome: &Outcome, _| !outcome.privileged();

    if spec.silent {
        l.each(false, &unprivileged, &anyone, |_, x| {
            fails(Property::NoDeadlock, x)
        })?;
        l.each(true, &anyone, &privileged, |_, x| {
            fails(Property::Silence, x)
        })?;
    } else {
        let deadlocks = Wanted {
            every: &unprivileged,
            some: &anyone,
            judge: &|_, _| Some(true),
        };
        ring.each(&deadlocks, &mut |x| fails(Property::NoDeadlock, x))?;
    }

    // An inferred L is closed, and has the stated number of tokens, by its definition.
    if spec.declared_legitimate {
        if let Some(k) = spec.privileges {
            l.each(true, &anyone, &anyone, |_, x| {
                match usize::from(ring.sums(x).tokens) == k {
                    true => Ok(()),
                    false => fails(Property::Exclusion, x),
                }
            })?;
        }
        l.each(true, &anyone, &privileged, |l, x| {
            ring.steps(x).try_for_each(|(_, y)| match l.contains(&y)? {
                true => Ok(()),
                false => fails(Property::Closure, x),
            })
        })?;
    }

    // What every process must have again and again in L.
    let mut owed: Vec<(Property, Has)> = Vec::new();
    if spec.privileges.is_some() {
        owed.push((Property::Fairness, |outcome| outcome.token));
    }
    if spec.has_live {
        owed.push((Property::Liveness, |outcome| outcome.live));
    }

    // Cycles without a real move: one configuration that the daemon may stutter in for ever.
    let stutters = |outcome: &Outcome, own| outcome.moves.iter().any(|step| step.next == own);
    let content = |outcome: &Outcome, own| {
        fairness == Fairness::Unfair || !outcome.privileged() || stutters(outcome, own)
    };
    l.each(false, &content, &stutters, |_, x| {
        fails(Property::NoLivelock, x)
    })?;
    for &(property, has) in &owed {
        l.each(true, &content, &stutters, |_, x| {
            match (0..n).all(|process| has(ring.outcome(x, process))) {
                true => Ok(()),
                false => fails(property, x),
            }
        })?;
    }

    // Cycles with a real move.
    let (recurrent, _memory) = recurrent(&ring, &core)?;
    let (mut inside, mut outside) = (Vec::new(), Vec::new());
    for x in &recurrent {
        match l.contains(x)? {
            true => inside.push(&x[..]),
            false => outside.push(&x[..]),
        }
    }
    if let Some(x) = permitted_cycle(&ring, outside, fairness)? {
        return fails(Property::NoLivelock, x);
    }
    for ((property, has), process) in itertools::iproduct!(owed, 0..n) {
        let mut without = inside.clone();
        without.retain(|x| !has(ring.outcome(x, process)));
        if let Some(x) = permitted_cycle(&ring, without, fairness)? {
            return fails(property, x);
        }
    }
    Ok(())
}
