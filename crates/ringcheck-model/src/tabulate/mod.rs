//! Builds the rule tables: one for each kind of position.

mod fill;
mod stages;

use crate::behaviour::{self, Behaviour};
use crate::{Diagnostic, Domain, Instance, Protocol, Tables, limits};
use hashbrown::HashMap;
use ringcheck_base::{Budget, Limit};
use stages::Stages;
use std::sync::Arc;

/// What no rule table can hold.
#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Untabulable {
    #[error("a process has more than {} states", limits::STATES)]
    States,
    #[error("more than {} positions have rules of their own", limits::KINDS)]
    Kinds,
    #[error("a rule table has more than 2^32 outcomes")]
    Outcomes,
}

/// Why an instance has no tables.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TabulateError {
    /// The model has an error in a view that can occur.
    #[error(transparent)]
    Model(#[from] Diagnostic),
    /// The tables are too large.
    #[error(transparent)]
    Limit(#[from] Limit),
}

pub(crate) fn tabulate(instance: &Instance, budget: &Budget) -> Result<Tables, TabulateError> {
    let (kinds, examples) = kinds(instance, budget)?;
    // All are planned first, so that tables that cannot fit are refused before any is filled.
    let plan = |(position, behaviour)| fill::Plan::new(instance, position, behaviour, budget);
    let plans: Vec<_> = examples.into_iter().map(plan).collect::<Result<_, _>>()?;
    budget.admit(plans.iter().map(fill::Plan::bytes).sum())?;
    let tables = plans.into_iter().map(|plan| plan.fill(budget));
    Ok(Tables {
        protocol: Arc::new(Protocol {
            kinds: tables.collect::<Result<_, _>>()?,
        }),
        kinds,
        spec: instance.spec,
        conditions: instance.conditions.clone(),
    })
}

/// The first position of a kind, and the behaviour there.
type Example = (usize, Behaviour);

/// The kind of each position, and an example of each kind.
///
/// Two positions share a table only if their programs are equal once the position is filled in, and
/// so are the domains of their views. Their outcomes are then equal in every view.
fn kinds(instance: &Instance, budget: &Budget) -> Result<(Vec<u16>, Vec<Example>), Limit> {
    let general = &instance.behaviour;
    let stages = Stages::of(general);
    let narrowed =
        || (0..instance.layouts.len()).filter(|&v| !instance.layouts[v].narrowed.is_empty());
    let narrowed: Vec<_> = narrowed().collect();
    if stages.fixed.results.is_empty() && narrowed.is_empty() {
        return Ok((vec![0; instance.n], vec![(0, general.clone())]));
    }
    let mut registers = stages::registers(general);
    let mut kinds = Vec::with_capacity(instance.n);
    let mut examples = Vec::new();
    let mut by_behaviour = HashMap::new();
    // Positions that hand the same values to the rest of the program specialise alike.
    let mut by_values = HashMap::new();
    let mut key = (Vec::new(), Vec::<&Domain>::new());
    let mut previous = key.clone();
    for position in 0..instance.n {
        if position % 256 == 0 {
            budget.check()?;
        }
        let read = |input: &_| behaviour::at_position(input, position).unwrap_or_default();
        stages.fixed.run(&mut registers, read);
        std::mem::swap(&mut key, &mut previous);
        key.0.clear();
        key.0
            .extend(stages.fixed.results.iter().map(|&result| registers[result]));
        key.1.clear();
        for place in instance.view(position) {
            key.1.extend(
                narrowed
                    .iter()
                    .map(|&variable| instance.domain(place, variable)),
            );
        }
        let known = kinds
            .last()
            .filter(|_| key == previous)
            .or_else(|| by_values.get(&key));
        if let Some(&kind) = known {
            kinds.push(kind);
            continue;
        }
        if by_values.len() == limits::KINDS {
            return Err(Limit::method(Untabulable::Kinds));
        }
        budget.check()?;
        let special = general.specialise(position);
        let kind = *by_behaviour
            .entry((special, key.1.clone()))
            .or_insert_with_key(|(special, _)| {
                examples.push((position, special.clone()));
                examples.len() as u16 - 1
            });
        by_values.insert(key.clone(), kind);
        kinds.push(kind);
    }
    Ok((kinds, examples))
}
