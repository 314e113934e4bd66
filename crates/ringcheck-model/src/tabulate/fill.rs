//! Fills one table.
//!
//! With the own state fixed, most of a program depends on one neighbour only. That part is run once
//! for each class of that neighbour. Classes for which it hands on the same values cannot be told
//! apart by the rest, so the part that needs both neighbours is run once for each pair of such
//! groups, and the other entries are copies.

use super::stages::{self, ProgramPart, ProgramParts};
use super::{TabulateError, Untabulable};
use crate::behaviour::Behaviour;
use crate::mishap::Mishap;
use crate::program::{Input, Value};
use crate::{Class, Instance, Local, Move, Outcome, OutcomeId, Process, Table, Values, limits};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use ringcheck_base::{Budget, Interner, Limit};
use std::hash::Hash;

/// The entries to fill between two merges of outcomes.
const BATCH: usize = 1 << 20;
/// The entries below which a second thread costs more than it saves.
const SHARE: usize = 1 << 13;
/// The operations to run between two looks at the budget.
const WORK_PER_CHECK: usize = 1 << 16;

/// A neighbour's states, grouped by the variables that are read.
struct Classes {
    of_state: Vec<Class>,
    /// The values of each class's first state.
    examples: Vec<Values>,
}

impl Classes {
    fn new(instance: &Instance, process: Process, stage: &ProgramPart) -> Result<Self, Limit> {
        let mut numbers = HashMap::new();
        let mut examples = Vec::new();
        let read: Vec<_> = stage.variables().collect();
        let class = |state| {
            let values = instance.values(process, state);
            let key: Values = read.iter().map(|&variable| values[variable]).collect();
            *numbers.entry(key).or_insert_with(|| {
                examples.push(values);
                Class::new(examples.len() - 1)
            })
        };
        let of_state = Local::all(states(instance, process)?).map(class).collect();
        Ok(Self { of_state, examples })
    }
}

fn states(instance: &Instance, process: Process) -> Result<usize, Limit> {
    let states = instance.states(process);
    let fitting = states.filter(|&states| states <= limits::STATES);
    fitting.ok_or_else(|| Limit::method(Untabulable::States))
}

fn reading(values: &[i64]) -> impl Fn(&Input) -> i64 {
    |input| match input {
        Input::Variable(_, variable) => values[*variable],
        _ => unreachable!("a specialised program reads only variables"),
    }
}

/// A neighbour's classes, grouped by the values that its stage hands on for one own state.
struct Groups {
    of_class: Vec<usize>,
    /// The first class of each group, and the values of the stage's results.
    members: Vec<(usize, Vec<Value>)>,
}

impl Groups {
    /// Where `apart`, no two classes are grouped.
    fn new(stage: &ProgramPart, classes: &Classes, registers: &mut [Value], apart: bool) -> Self {
        let mut numbers: HashMap<Vec<Value>, usize> = HashMap::new();
        let mut members = Vec::new();
        let mut key = Vec::new();
        let group = |(class, values): (usize, &Values)| {
            stage.run(registers, reading(values));
            key.clear();
            key.extend(stage.results.iter().map(|&result| registers[result]));
            if let Some(&group) = numbers.get(&key) {
                return group;
            }
            if !apart {
                numbers.insert(key.clone(), members.len());
            }
            members.push((class, key.clone()));
            members.len() - 1
        };
        Self {
            of_class: classes.examples.iter().enumerate().map(group).collect(),
            members,
        }
    }
}

/// A view in which the program has been run.
pub(crate) struct EvaluatedView<'a> {
    instance: &'a Instance,
    process: Process,
    pub behaviour: &'a Behaviour,
    pub registers: Vec<Value>,
    pub own: Local,
    own_values: Values,
    next: Values,
}

impl EvaluatedView<'_> {
    /// Writes what the rules say over `outcome`.
    #[inline]
    pub fn read_outcome(&mut self, outcome: &mut Outcome) -> Result<(), Mishap> {
        let (instance, process) = (self.instance, self.process);
        outcome.moves.clear();
        outcome.probabilities.clear();
        let visit = |rule, next: &[i64], probability| {
            let next = instance.local(process, next);
            let next = next.expect("the values are in their domains");
            outcome.moves.push(Move { rule, next });
            if instance.spec.coins {
                outcome.probabilities.push(probability);
            }
        };
        let domain = |variable| instance.domain(process, variable);
        let (registers, own, next) = (&self.registers, &self.own_values, &mut self.next);
        outcome.labels = (self.behaviour).interpret(registers, own, domain, next, visit)?;
        Ok(())
    }
}

/// The table of each plan. `read` writes the outcome of a view over that of some earlier view.
pub(crate) fn fill_all<O: Clone + Default + Eq + Hash + Send>(
    plans: Vec<Plan>,
    budget: &Budget,
    read: impl Fn(&mut EvaluatedView, &mut O) -> Result<(), Mishap> + Sync,
) -> Result<Vec<Table<O>>, TabulateError> {
    // Tables that cannot fit together are refused before any is filled.
    let entries: u64 = plans.iter().map(Plan::size).sum();
    budget.admit(entries * size_of::<OutcomeId>() as u64)?;
    (plans.into_iter().map(|plan| plan.fill(&read, budget))).collect()
}

/// A table whose shape is known.
pub(crate) struct Plan<'a> {
    instance: &'a Instance,
    process: Process,
    behaviour: &'a Behaviour,
    stages: ProgramParts,
    states: usize,
    left: Classes,
    right: Classes,
    /// In a ring of two, the pairs of classes that the one neighbour can be in.
    occurring: Option<HashSet<(usize, usize)>>,
}

impl<'a> Plan<'a> {
    pub fn new(
        instance: &'a Instance,
        process: Process,
        behaviour: &'a Behaviour,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        budget.check()?;
        let stages = ProgramParts::of(behaviour);
        let [before, _, after] = process.neighbourhood(instance.n);
        let states = states(instance, process)?;
        let left = Classes::new(instance, before, &stages.left)?;
        let right = Classes::new(instance, after, &stages.right)?;
        let pairs = left.of_state.iter().zip(&right.of_state);
        let occurring =
            (before == after).then(|| pairs.map(|(&l, &r)| (l.index(), r.index())).collect());
        Ok(Self {
            instance,
            process,
            behaviour,
            stages,
            states,
            left,
            right,
            occurring,
        })
    }

    /// The number of its entries.
    pub fn size(&self) -> u64 {
        let sides = [
            self.states,
            self.left.examples.len(),
            self.right.examples.len(),
        ];
        sides.iter().map(|&count| count as u64).product()
    }

    /// Outcome ids, and the first error, follow the order of own states, whichever thread is first.
    fn fill<O: Clone + Default + Eq + Hash + Send>(
        self,
        read: &(impl Fn(&mut EvaluatedView, &mut O) -> Result<(), Mishap> + Sync),
        budget: &Budget,
    ) -> Result<Table<O>, TabulateError> {
        let block = self.left.examples.len() * self.right.examples.len();
        let mut ids = vec![OutcomeId(0); self.states * block];
        let mut interner = Interner::default();
        let batch = (BATCH / block).clamp(16, 4096);
        for (round, blocks) in ids.chunks_mut(batch * block).enumerate() {
            let filled: Vec<_> = blocks
                .par_chunks_mut(block)
                .enumerate()
                .with_min_len(SHARE.div_ceil(block))
                .map(|(own, ids)| self.block(Local::new(round * batch + own), ids, read, budget))
                .collect();
            for (ids, local) in blocks.chunks_mut(block).zip(filled) {
                let outcomes = local?.into_keys();
                if interner.len() + outcomes.len() > u32::MAX as usize {
                    return Err(Limit::method(Untabulable::Outcomes).into());
                }
                let global: Vec<_> = outcomes
                    .into_iter()
                    .map(|outcome| OutcomeId(interner.number(outcome)))
                    .collect();
                ids.iter_mut().for_each(|id| *id = global[*id]);
            }
        }
        Ok(Table {
            states: self.states,
            left_class_count: self.left.examples.len(),
            right_class_count: self.right.examples.len(),
            left_classes: self.left.of_state,
            right_classes: self.right.of_state,
            one_neighbour: self.occurring.is_some(),
            ids,
            outcomes: interner.into_keys(),
        })
    }

    /// Fills the entries of one own state, with ids from an interner of its own.
    fn block<O: Clone + Default + Eq + Hash>(
        &self,
        own: Local,
        ids: &mut [OutcomeId],
        read: &impl Fn(&mut EvaluatedView, &mut O) -> Result<(), Mishap>,
        budget: &Budget,
    ) -> Result<Interner<O>, TabulateError> {
        let (instance, process, stages) = (self.instance, self.process, &self.stages);
        let mut view = EvaluatedView {
            instance,
            process,
            behaviour: self.behaviour,
            registers: stages::registers(self.behaviour),
            own,
            own_values: instance.values(process, own),
            next: Values::new(),
        };
        stages
            .own
            .run(&mut view.registers, reading(&view.own_values));
        let apart = self.occurring.is_some();
        let left = Groups::new(&stages.left, &self.left, &mut view.registers, apart);
        let right = Groups::new(&stages.right, &self.right, &mut view.registers, apart);
        let load = |registers: &mut [Value], stage: &ProgramPart, values: &[Value]| {
            stage
                .results
                .iter()
                .zip(values)
                .for_each(|(&result, &value)| registers[result] = value);
        };
        let mut interner = Interner::default();
        let mut outcome = O::default();
        let (mut by_group, mut work) = (Vec::new(), WORK_PER_CHECK);
        let width = right.of_class.len();
        for (class, &group) in left.of_class.iter().enumerate() {
            let (first, left_values) = &left.members[group];
            if *first < class {
                ids.copy_within(first * width..(first + 1) * width, class * width);
                continue;
            }
            load(&mut view.registers, &stages.left, left_values);
            by_group.clear();
            for (right_class, right_values) in &right.members {
                if self
                    .occurring
                    .as_ref()
                    .is_some_and(|pairs| !pairs.contains(&(class, *right_class)))
                {
                    by_group.push(OutcomeId(interner.number(O::default())));
                    continue;
                }
                work += self.behaviour.program.len();
                if work > WORK_PER_CHECK {
                    work = 0;
                    budget.check()?;
                }
                load(&mut view.registers, &stages.right, right_values);
                stages.both.run(&mut view.registers, reading(&[]));
                read(&mut view, &mut outcome).map_err(|mishap| {
                    let [left, right] = self.neighbours(class, *right_class);
                    instance.explain(mishap, process, [&left, &view.own_values, &right])
                })?;
                by_group.push(OutcomeId(interner.number_of(&outcome)));
            }
            for (id, &group) in ids[class * width..].iter_mut().zip(&right.of_class) {
                *id = by_group[group];
            }
        }
        Ok(interner)
    }

    /// States of the two neighbours that are in these classes and can occur together.
    fn neighbours(&self, left: usize, right: usize) -> [Values; 2] {
        let mut pairs = self.left.of_state.iter().zip(&self.right.of_state);
        let shared = pairs.position(|(&l, &r)| (l.index(), r.index()) == (left, right));
        match shared.filter(|_| self.occurring.is_some()) {
            Some(state) => [(); 2].map(|()| {
                self.instance
                    .values(self.process.right(2), Local::new(state))
            }),
            None => [
                self.left.examples[left].clone(),
                self.right.examples[right].clone(),
            ],
        }
    }
}
