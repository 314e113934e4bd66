//! Fills one table.
//!
//! With the own state fixed, most of a program depends on one neighbour only. That part is run once
//! for each class of that neighbour. Classes for which it hands on the same values cannot be told
//! apart by the rest, so the part that needs both neighbours is run once for each pair of such
//! groups, and the other entries are copies.

use super::stages::{self, Stage, Stages};
use super::{TabulateError, Untabulable};
use crate::behaviour::Behaviour;
use crate::program::{Input, Value};
use crate::{Instance, Local, Move, Outcome, Table, Values, limits};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit};

/// The entries to fill between two merges of outcomes.
const BATCH: usize = 1 << 20;
/// The entries below which a second thread costs more than it saves.
const SHARE: usize = 1 << 13;
/// The operations to run between two looks at the budget.
const WORK_PER_CHECK: usize = 1 << 16;

/// A neighbour's states, grouped by the variables that are read.
struct Classes {
    of_state: Vec<Local>,
    /// The values of each class's first state.
    examples: Vec<Values>,
}

impl Classes {
    fn new(instance: &Instance, position: usize, stage: &Stage) -> Result<Self, Limit> {
        let mut numbers = HashMap::new();
        let mut examples = Vec::new();
        let read: Vec<_> = stage.variables().collect();
        let class = |state| {
            let values = instance.values(position, state as Local);
            let key: Values = read.iter().map(|&variable| values[variable]).collect();
            *numbers.entry(key).or_insert_with(|| {
                examples.push(values);
                examples.len() as Local - 1
            })
        };
        let of_state = (0..states(instance, position)?).map(class).collect();
        Ok(Self { of_state, examples })
    }
}

fn states(instance: &Instance, position: usize) -> Result<usize, Limit> {
    let states = instance.states(position);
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
    fn new(stage: &Stage, classes: &Classes, registers: &mut [Value], apart: bool) -> Self {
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

/// Numbers different outcomes in the order in which they are first seen.
#[derive(Default)]
struct Interner {
    ids: HashMap<Outcome, u32>,
}

impl Interner {
    #[inline]
    fn id(&mut self, outcome: &Outcome) -> Result<u32, Limit> {
        if let Some(&id) = self.ids.get(outcome) {
            return Ok(id);
        }
        let id = u32::try_from(self.ids.len()).map_err(|_| Limit::method(Untabulable::Outcomes))?;
        self.ids.insert(outcome.clone(), id);
        Ok(id)
    }

    /// The outcomes by id.
    fn finish(self) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::default(); self.ids.len()];
        for (outcome, id) in self.ids {
            outcomes[id as usize] = outcome;
        }
        outcomes
    }
}

/// A table whose shape is known.
pub(super) struct Plan<'a> {
    instance: &'a Instance,
    position: usize,
    behaviour: Behaviour,
    stages: Stages,
    states: usize,
    left: Classes,
    right: Classes,
    /// In a ring of two, the pairs of classes that the one neighbour can be in.
    occurring: Option<HashSet<(usize, usize)>>,
}

impl<'a> Plan<'a> {
    pub fn new(
        instance: &'a Instance,
        position: usize,
        behaviour: Behaviour,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        budget.check()?;
        let stages = Stages::of(&behaviour);
        let [before, _, after] = instance.view(position);
        let states = states(instance, position)?;
        let left = Classes::new(instance, before, &stages.left)?;
        let right = Classes::new(instance, after, &stages.right)?;
        let pairs = left.of_state.iter().zip(&right.of_state);
        let occurring =
            (before == after).then(|| pairs.map(|(&l, &r)| (l.into(), r.into())).collect());
        Ok(Self {
            instance,
            position,
            behaviour,
            stages,
            states,
            left,
            right,
            occurring,
        })
    }

    /// The memory of the table's entries.
    pub fn bytes(&self) -> u64 {
        let sides = [
            self.states,
            self.left.examples.len(),
            self.right.examples.len(),
        ];
        sides.iter().map(|&count| count as u64).product::<u64>() * size_of::<u32>() as u64
    }

    /// Outcome ids, and the first error, follow the order of own states, whichever thread is first.
    pub fn fill(self, budget: &Budget) -> Result<Table, TabulateError> {
        let block = self.left.examples.len() * self.right.examples.len();
        let mut ids = vec![0; self.states * block];
        let mut interner = Interner::default();
        let batch = (BATCH / block).clamp(16, 4096);
        for (round, blocks) in ids.chunks_mut(batch * block).enumerate() {
            let filled: Vec<_> = blocks
                .par_chunks_mut(block)
                .enumerate()
                .with_min_len(SHARE.div_ceil(block))
                .map(|(own, ids)| self.block((round * batch + own) as Local, ids, budget))
                .collect();
            for (ids, local) in blocks.chunks_mut(block).zip(filled) {
                let outcomes = local?.finish();
                let global: Vec<_> = outcomes
                    .iter()
                    .map(|outcome| interner.id(outcome))
                    .collect::<Result<_, _>>()?;
                ids.iter_mut().for_each(|id| *id = global[*id as usize]);
            }
        }
        Ok(Table {
            states: self.states,
            left_class_count: self.left.examples.len(),
            right_class_count: self.right.examples.len(),
            left_classes: self.left.of_state,
            right_classes: self.right.of_state,
            ids,
            outcomes: interner.finish(),
        })
    }

    /// Fills the entries of one own state, with ids from an interner of its own.
    fn block(
        &self,
        own: Local,
        ids: &mut [u32],
        budget: &Budget,
    ) -> Result<Interner, TabulateError> {
        let Self {
            instance,
            position,
            stages,
            ..
        } = self;
        let own = instance.values(*position, own);
        let mut registers = stages::registers(&self.behaviour);
        stages.own.run(&mut registers, reading(&own));
        let apart = self.occurring.is_some();
        let left = Groups::new(&stages.left, &self.left, &mut registers, apart);
        let right = Groups::new(&stages.right, &self.right, &mut registers, apart);
        let load = |registers: &mut [Value], stage: &Stage, values: &[Value]| {
            stage
                .results
                .iter()
                .zip(values)
                .for_each(|(&result, &value)| registers[result] = value);
        };
        let mut interner = Interner::default();
        let (mut outcome, mut next) = (Outcome::default(), Values::new());
        let (mut by_group, mut work) = (Vec::new(), WORK_PER_CHECK);
        let width = right.of_class.len();
        for (class, &group) in left.of_class.iter().enumerate() {
            let (first, left_values) = &left.members[group];
            if *first < class {
                ids.copy_within(first * width..(first + 1) * width, class * width);
                continue;
            }
            load(&mut registers, &stages.left, left_values);
            by_group.clear();
            for (right_class, right_values) in &right.members {
                if self
                    .occurring
                    .as_ref()
                    .is_some_and(|pairs| !pairs.contains(&(class, *right_class)))
                {
                    by_group.push(interner.id(&Outcome::default())?);
                    continue;
                }
                work += self.behaviour.program.len();
                if work > WORK_PER_CHECK {
                    work = 0;
                    budget.check()?;
                }
                load(&mut registers, &stages.right, right_values);
                stages.both.run(&mut registers, reading(&[]));
                outcome.moves.clear();
                outcome.probabilities.clear();
                let visit = |rule, next: &[i64], probability| {
                    let next = instance
                        .local(*position, next)
                        .expect("the values are in their domains");
                    outcome.moves.push(Move { rule, next });
                    if instance.spec.coins {
                        outcome.probabilities.push(probability);
                    }
                };
                let domain = |variable| instance.domain(*position, variable);
                outcome.labels = self
                    .behaviour
                    .interpret(&registers, &own, domain, &mut next, visit)
                    .map_err(|mishap| {
                        let [left, right] = self.neighbours(class, *right_class);
                        instance.explain(mishap, *position, [&left, &own, &right])
                    })?;
                by_group.push(interner.id(&outcome)?);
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
        let shared = pairs.position(|(&l, &r)| (l.into(), r.into()) == (left, right));
        match shared.filter(|_| self.occurring.is_some()) {
            Some(state) => {
                [(); 2].map(|()| self.instance.values(1 - self.position, state as Local))
            }
            None => [
                self.left.examples[left].clone(),
                self.right.examples[right].clone(),
            ],
        }
    }
}
