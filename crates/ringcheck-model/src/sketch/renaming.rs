//! The renamings of values that keep a sketch as it is.

use super::{Choice, ChoiceId, Purpose, RowId, Sketch};
use crate::{Entry, Instance, KindId, Local, Process, Table, Values, View};
use itertools::Itertools;
use ringcheck_base::{Budget, Jagged, Limit};
use std::collections::{BTreeMap, BTreeSet};

/// For each variable, what becomes of each value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Permutation(Vec<BTreeMap<i64, i64>>);

impl Permutation {
    fn of(&self, values: &Values) -> Values {
        values
            .iter()
            .zip(&self.0)
            .map(|(value, map)| map[value])
            .collect()
    }

    fn then(&self, other: &Self) -> Self {
        let mut both = self.clone();
        for (map, other) in both.0.iter_mut().zip(&other.0) {
            map.values_mut().for_each(|value| *value = other[value]);
        }
        both
    }

    /// The same, but for a cycle through these values of one variable.
    fn cycling(&self, variable: usize, values: &[i64]) -> Self {
        let mut cycled = self.clone();
        cycled.0[variable].extend(values.iter().copied().circular_tuple_windows::<(_, _)>());
        cycled
    }

    fn state(&self, instance: &Instance, process: Process, state: Local) -> Option<Local> {
        instance.local(process, &self.of(&instance.values(process, state)))
    }
}

/// A symmetry of a sketch. It turns each table into one that has the same executions under other
/// names, with the same labels, and that therefore works exactly if the first does.
#[derive(Clone, Debug)]
pub struct Renaming {
    permutation: Permutation,
    rows: Vec<RowId>,
    choices: Jagged<ChoiceId>,
}

impl Renaming {
    /// What becomes of a row.
    #[inline]
    pub fn row(&self, row: RowId) -> RowId {
        self.rows[row]
    }

    /// What becomes of a choice of `row`.
    #[inline]
    pub fn choice(&self, row: RowId, choice: ChoiceId) -> ChoiceId {
        self.choices[row.index()][choice]
    }

    /// What becomes of a state of a process of this kind.
    pub fn state(&self, sketch: &Sketch, kind: KindId, state: Local) -> Local {
        let (instance, process) = sketch.example(kind);
        let renamed = self.permutation.state(instance, process, state);
        renamed.expect("a symmetry keeps the domains")
    }
}

impl Sketch {
    /// Up to `most` symmetries, of which the identity is the first. They are products of those that
    /// swap two values of one variable or shift all its values. A repair has its written table to
    /// keep, and gets only the identity.
    pub fn renamings(&self, most: usize, budget: &Budget) -> Result<Vec<Renaming>, Limit> {
        let mut maps = vec![BTreeMap::new(); self.model.tree().variables.len()];
        for (instance, process) in KindId::all(self.examples.len()).map(|kind| self.example(kind)) {
            for (variable, map) in maps.iter_mut().enumerate() {
                let values = instance.domain(process, variable).values();
                map.extend(values.map(|value| (value, value)));
            }
        }
        let identity = Permutation(maps);
        let mut generators = Vec::new();
        for (variable, map) in identity.0.iter().enumerate() {
            let values = map.keys().copied().collect_vec();
            let swaps = values.iter().copied().combinations(2).take(most);
            for cycle in swaps
                .chain([values.clone()])
                .filter(|_| self.purpose != Purpose::Repair)
            {
                budget.check()?;
                let renaming = self.renaming(identity.cycling(variable, &cycle));
                let symmetry = renaming.filter(|renaming| self.is_kept_by(renaming));
                generators.extend(symmetry.map(|symmetry| symmetry.permutation));
            }
        }
        let mut seen = BTreeSet::from([identity.clone()]);
        let (mut group, mut renamings) = (vec![identity], Vec::new());
        while let Some(next) = group
            .get(renamings.len())
            .filter(|_| renamings.len() < most)
        {
            budget.check()?;
            let next = next.clone();
            let products = generators.iter().map(|generator| next.then(generator));
            group.extend(products.filter(|product| seen.insert(product.clone())));
            renamings.push(self.renaming(next).expect("a product of symmetries is one"));
        }
        Ok(renamings)
    }

    /// What a permutation does to rows and choices, if it turns them into rows and choices.
    fn renaming(&self, permutation: Permutation) -> Option<Renaming> {
        let (mut rows, mut choices) = (Vec::new(), Jagged::new());
        for row in &self.rows {
            let inputs = self.model.tree().holes[row.hole]
                .inputs
                .iter()
                .zip(&row.values);
            let values = inputs.map(|(&(_, variable), value)| permutation.0[variable][value]);
            let key = (row.hole, &values.collect_vec());
            let image = self
                .rows
                .binary_search_by(|row| (row.hole, &row.values).cmp(&key))
                .ok()?;
            rows.push(RowId::new(image));
            for choice in &row.choices {
                let renamed = match choice {
                    Choice::Next(next) => Choice::Next(permutation.of(next)),
                    other => other.clone(),
                };
                let choice = self.rows[image].choices.binary_search(&renamed).ok()?;
                choices.push(ChoiceId::new(choice));
            }
            choices.end_list();
        }
        Some(Renaming {
            permutation,
            rows,
            choices,
        })
    }

    /// Whether each view turns into one with the same labels, and the renamed row or written moves.
    fn is_kept_by(&self, renaming: &Renaming) -> bool {
        let keeps = |(kind, table): (KindId, &Table<Entry>)| {
            let (instance, process) = self.example(kind);
            let images = |member| {
                let states = Local::all(instance.states(member)?);
                let image = |state| renaming.permutation.state(instance, member, state);
                states.map(image).collect::<Option<Vec<_>>>()
            };
            let [Some(lefts), Some(owns), Some(rights)] =
                process.neighbourhood(instance.n).map(images)
            else {
                return false;
            };
            table.views().all(|view @ [left, own, right]: View| {
                let (old, new) = (
                    &table[view],
                    &table[[lefts[left], owns[own], rights[right]]],
                );
                old.labels == new.labels
                    && old.row.map(|row| renaming.row(row)) == new.row
                    && (old.moves[0].iter()).all(|&next| new.moves[0].contains(&owns[next]))
            })
        };
        KindId::enumerate(self.protocol().kinds()).all(keeps)
    }
}
