//! A random start that meets the model's assumption.

use crate::outcomes::{Outcomes, Tabulated};
use crate::simulator::Simulator;
use crate::{BATCH, Result, SimulateError};
use fastrand::Rng;
use ringcheck_base::Budget;
use ringcheck_model::{Instance, Process, Term, Values};
use std::collections::HashMap;

/// The states to draw again in search of a start, beyond a hundred for each process.
const REDRAWS: u64 = 100_000;

/// A ring in a random configuration. Without an assumption, each is equally likely.
pub fn random<'a>(
    instance: &'a Instance,
    tables: Option<&'a Tabulated>,
    rng: &mut Rng,
    budget: &Budget,
) -> Result<Simulator<'a>> {
    let (n, variables) = (instance.n(), instance.variables().len());
    let value = |rng: &mut Rng, process, variable| {
        let domain = instance.domain(process, variable);
        domain.get(rng.u64(..domain.len()))
    };
    let cells = 0..n * variables;
    let mut values =
        Vec::from_iter(cells.map(|i| value(rng, Process(i / variables), i % variables)));
    let place = |values| Simulator::new(Outcomes::new(instance, tables, values), budget);
    let Some(assumption) = &instance.conditions().assumption else {
        return place(values);
    };
    if (assumption.terms().iter()).any(|term| matches!(term, Term::Different(_))) {
        deal_inputs(instance, &mut values, rng);
    }
    // One process at a time draws again, and keeps the state if it is no further from the aim.
    let (mut ring, mut touched) = (place(values)?, Vec::new());
    for draw in 0..REDRAWS + 100 * n as u64 {
        let before = ring.distance_from_assumption();
        if before == 0 {
            return Ok(ring);
        }
        let process = Process(rng.u64(..n as u64) as usize);
        let old = ring.state(process).to_vec();
        let new: Values = (0..variables).map(|v| value(rng, process, v)).collect();
        ring.assign([(process, &new[..])], &mut touched)?;
        if ring.distance_from_assumption() > before {
            ring.assign([(process, &old[..])], &mut touched)?;
        }
        if draw.is_multiple_of(BATCH) {
            budget.check()?;
        }
    }
    Err(SimulateError::Start(
        "no random start was found that meets the `assume` lines, so give one".into(),
    ))
}

/// Gives the processes different values of each input that has enough of them. Chance alone would
/// hardly ever do that.
fn deal_inputs(instance: &Instance, values: &mut [i64], rng: &mut Rng) {
    let (n, variables) = (instance.n(), instance.variables().len());
    for variable in instance.inputs() {
        let domain = instance.whole_domain(variable);
        if domain.len() < n as u64
            || Process::all(n).any(|p| instance.domain(p, variable) != domain)
        {
            continue;
        }
        // Fisher and Yates's shuffle, which keeps only the places that it has changed.
        let mut swapped = HashMap::new();
        for process in 0..n as u64 {
            let place = rng.u64(process..domain.len());
            let first = swapped.remove(&process).unwrap_or(process);
            let drawn = match place == process {
                true => first,
                false => swapped.insert(place, first).unwrap_or(place),
            };
            values[process as usize * variables + variable] = domain.get(drawn);
        }
    }
}
