//! Sorts the processes of some rings into kinds.

use super::Untabulable;
use super::fill::Plan;
use super::stages::{self, ProgramParts};
use crate::behaviour::{self, Behaviour};
use crate::{Domain, Instance, KindId, Process};
use hashbrown::HashMap;
use itertools::iproduct;
use ringcheck_base::{Budget, Limit};

/// The first process of a kind.
pub(crate) struct Example<'a> {
    pub instance: &'a Instance,
    pub process: Process,
    behaviour: Behaviour,
}

/// The kinds of the rings so far.
///
/// Two processes are of one kind only if their programs are equal once the position is filled in,
/// and so are the domains of their views. Their outcomes are then equal in every view.
#[derive(Default)]
pub(crate) struct Kinds<'a> {
    pub examples: Vec<Example<'a>>,
    /// By program, domains, and whether both neighbours are one process.
    known: HashMap<(Behaviour, Vec<&'a Domain>, bool), KindId>,
}

impl<'a> Kinds<'a> {
    /// The kind of each process of one more ring, unless that has over `most` of them.
    pub fn add(
        &mut self,
        instance: &'a Instance,
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<KindId>, Limit> {
        let (general, n) = (&instance.behaviour, instance.n);
        let stages = ProgramParts::of(general);
        let variables = 0..instance.layouts.len();
        let narrowed = variables.filter(|&v| !instance.layouts[v].narrowed.is_empty());
        let narrowed: Vec<_> = narrowed.collect();
        if stages.fixed.results.is_empty() && narrowed.is_empty() {
            return Ok(vec![self.kind(instance, Process(0))?; n]);
        }
        let mut registers = stages::registers(general);
        let mut kinds = Vec::with_capacity(n);
        // Positions that hand the same values to the rest of the program specialise alike.
        let mut by_values = HashMap::new();
        let mut key = (Vec::new(), Vec::<&Domain>::new());
        let mut previous = key.clone();
        for process in Process::all(n) {
            if process.index() % 256 == 0 {
                budget.check()?;
            }
            let read = |input: &_| behaviour::at_position(input, process).unwrap_or_default();
            stages.fixed.run(&mut registers, read);
            std::mem::swap(&mut key, &mut previous);
            let (values, domains) = &mut key;
            values.clear();
            values.extend(stages.fixed.results.iter().map(|&result| registers[result]));
            domains.clear();
            for member in process.neighbourhood(n) {
                domains.extend(narrowed.iter().map(|&v| instance.domain(member, v)));
            }
            let same = kinds.last().filter(|_| key == previous);
            if let Some(&kind) = same.or_else(|| by_values.get(&key)) {
                kinds.push(kind);
                continue;
            }
            if by_values.len() == most {
                return Err(Limit::method(Untabulable::Kinds));
            }
            budget.check()?;
            let kind = self.kind(instance, process)?;
            by_values.insert(key.clone(), kind);
            kinds.push(kind);
        }
        Ok(kinds)
    }

    fn kind(&mut self, instance: &'a Instance, process: Process) -> Result<KindId, Limit> {
        let cells = iproduct!(process.neighbourhood(instance.n), 0..instance.layouts.len());
        let domains = cells.map(|(member, variable)| instance.domain(member, variable));
        let behaviour = instance.behaviour.specialise(process);
        let key = (behaviour, domains.collect(), instance.n == 2);
        if let Some(&kind) = self.known.get(&key) {
            return Ok(kind);
        }
        let number = u16::try_from(self.examples.len());
        let kind = KindId(number.or(Err(Limit::method(Untabulable::Kinds)))?);
        self.examples.push(Example {
            instance,
            process,
            behaviour: key.0.clone(),
        });
        self.known.insert(key, kind);
        Ok(kind)
    }

    /// The shape of the table of each kind.
    pub fn plan(&self, budget: &Budget) -> Result<Vec<Plan<'_>>, Limit> {
        let examples = self.examples.iter();
        (examples.map(|it| Plan::new(it.instance, it.process, &it.behaviour, budget))).collect()
    }
}
