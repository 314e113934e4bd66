//! Checks a pass by a reduction: redoes it, then looks for a violation of each property in turn.

use super::cycles::recurrent;
use super::graph::{Graph, Vertex};
use super::legitimate::{Legitimate, Portion};
use super::walk::{CentralRing, Sums};
use super::{Reduction, invalid, owed, steps};
use crate::Rejection;
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{Instance, Local, Outcome, Process, Processes, Property, Tables};

/// Checks that every property of the model holds under the central daemon.
pub(super) fn check(
    instance: &Instance,
    tables: &Tables,
    fairness: Fairness,
    reduction: &Reduction,
    budget: &Budget,
) -> Result<(), Rejection> {
    let (n, spec) = (instance.n(), instance.spec());
    if n < 3 {
        return invalid("a reduction proves a pass only for three or more processes");
    }
    let ring = CentralRing { n, tables, budget };
    let core = steps::core(instance, tables, reduction, budget)?;
    let mut l = Legitimate::new(&ring);
    let fails = |property, x: &[Local]| super::fails(instance, property, x);
    let anyone = &|_: &Outcome, _| true;
    let any_sums = &|_: &Sums, _| Some(true);
    let privileged = &|outcome: &Outcome, _| outcome.privileged();
    let unprivileged = &|outcome: &Outcome, _| !outcome.privileged();
    let exists = |x: &[Local]| (tables.conditions().assumption.iter()).all(|a| tables.meets(x, a));

    if spec.assumes {
        let mut any = false;
        l.each(Portion::All, (anyone, anyone, any_sums), |_, x| {
            any = true;
            match ring.steps(x).all(|(_, y)| exists(&y)) {
                true => Ok(()),
                false => fails(Property::Assumption, x),
            }
        })?;
        if !any {
            return invalid("no configuration meets the assumption");
        }
    }

    let may_not_stop = if spec.silent {
        Portion::OffTarget
    } else {
        Portion::All
    };
    l.each(may_not_stop, (unprivileged, anyone, any_sums), |_, x| {
        fails(Property::NoDeadlock, x)
    })?;
    if spec.silent {
        l.each(Portion::InsideL, (anyone, privileged, any_sums), |_, x| {
            fails(Property::Silence, x)
        })?;
        // So the ring stops anywhere in L, and stays as it is for ever.
        for (property, has) in owed(spec) {
            let lacks = &|outcome: &Outcome, _| !has(outcome);
            l.each(Portion::InsideL, (unprivileged, lacks, any_sums), |_, x| {
                fails(property, x)
            })?;
        }
    }

    // An inferred L is closed, and has the stated number of tokens, by its definition.
    if spec.declared_legitimate {
        if let Some(k) = spec.privileges {
            let wrong = &|sums: &Sums, rest| {
                let tokens = usize::from(sums.tokens);
                let may_be_right = (tokens..=tokens + rest).contains(&k);
                (!may_be_right || rest == 0).then_some(!may_be_right)
            };
            l.each(Portion::InsideL, (anyone, anyone, wrong), |_, x| {
                fails(Property::Exclusion, x)
            })?;
        }
        l.each(Portion::InsideL, (anyone, privileged, any_sums), |l, x| {
            ring.steps(x).try_for_each(|(_, y)| match l.contains(&y)? {
                true => Ok(()),
                false => fails(Property::Closure, x),
            })
        })?;
    }

    // Cycles without a real move: one configuration that the daemon may stutter in for ever.
    let stutters = &|outcome: &Outcome, own| outcome.moves.iter().any(|step| step.next == own);
    let content = &|outcome: &Outcome, own| {
        fairness == Fairness::Unfair || !outcome.privileged() || stutters(outcome, own)
    };
    l.each(Portion::OutsideL, (content, stutters, any_sums), |_, x| {
        fails(Property::NoLivelock, x)
    })?;
    for (property, has) in owed(spec) {
        l.each(
            Portion::InsideL,
            (content, stutters, any_sums),
            |_, x| match tables.outcomes(x).all(has) {
                true => Ok(()),
                false => fails(property, x),
            },
        )?;
    }

    // Cycles with a real move.
    let mut recurrent = recurrent(&ring, &core)?;
    recurrent.retain(|x| exists(x));
    let (mut inside, mut outside) = (Vec::new(), Vec::new());
    for (vertex, x) in (0..).zip(&recurrent) {
        match l.contains(x)? {
            true => inside.push(vertex),
            false => outside.push(vertex),
        }
    }
    let at = |vertex: Vertex| &recurrent[vertex as usize][..];
    let steps = |vertex, found: &mut Vec<(Vertex, Processes)>| {
        for (process, y) in ring.steps(at(vertex)) {
            found.extend(
                recurrent
                    .binary_search(&y)
                    .map(|y| (y as Vertex, Processes::only(process))),
            );
        }
        Ok(())
    };
    let waiting =
        |vertex| Processes::answering(tables.outcomes(at(vertex)).map(Outcome::privileged));
    let mut graph = Graph::new(recurrent.len(), budget)?;
    if let Some(x) = graph.permitted_cycle(outside, &steps, &waiting, fairness)? {
        return fails(Property::NoLivelock, at(x));
    }
    for (property, has) in owed(spec) {
        // Turning a uniform ring maps a cycle that starves one process to one that starves process 0.
        for process in Process::all(if tables.is_uniform() { 1 } else { n }) {
            let mut without = inside.clone();
            without.retain(|&x| !has(tables.outcome(at(x), process)));
            if let Some(x) = graph.permitted_cycle(without, &steps, &waiting, fairness)? {
                return fails(property, at(x));
            }
        }
    }
    Ok(())
}
