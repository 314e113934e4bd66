//! The renamings of values that keep a sketch as it is.

use super::{Choice, ChoiceId, OpenTable, Placement, Purpose, RowId, Sketch};
use crate::{Local, Values};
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

    fn state(&self, table: &OpenTable, side: usize, state: Local) -> Option<Local> {
        table.local(side, &self.of(&table.states[side][usize::from(state)]))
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
        self.rows[row.index()]
    }

    /// What becomes of a choice of `row`.
    #[inline]
    pub fn choice(&self, row: RowId, choice: ChoiceId) -> ChoiceId {
        self.choices[row.index()][choice.index()]
    }

    /// What becomes of a state of `process`.
    pub fn state(&self, sketch: &Sketch, ring: &Placement, process: usize, state: Local) -> Local {
        let renamed = self
            .permutation
            .state(&sketch.kinds[ring.kinds[process]], 1, state);
        renamed.expect("a symmetry keeps the domains")
    }
}

impl Sketch {
    /// Up to `most` symmetries, of which the identity is the first. They are products of those that
    /// swap two values of one variable or shift all its values. A repair has its written table to
    /// keep, and gets only the identity.
    pub fn renamings(&self, most: usize, budget: &Budget) -> Result<Vec<Renaming>, Limit> {
        let mut maps = vec![BTreeMap::new(); self.model.tree().variables.len()];
        for values in self.kinds.iter().flat_map(|table| &table.states[1]) {
            for (map, &value) in maps.iter_mut().zip(values) {
                map.insert(value, value);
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
            rows.push(RowId(image as u32));
            for choice in &row.choices {
                let renamed = match choice {
                    Choice::Next(next) => Choice::Next(permutation.of(next)),
                    other => other.clone(),
                };
                choices.push(ChoiceId(
                    self.rows[image].choices.binary_search(&renamed).ok()? as u32,
                ));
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
        let keeps = |table: &OpenTable, view: [Local; 3]| {
            let state = |side: usize, state| renaming.permutation.state(table, side, state);
            let image = [state(0, view[0])?, state(1, view[1])?, state(2, view[2])?];
            let [old, new] = [view, image].map(|view| &self[table.entry(view)]);
            let mut written = old.moves[0].iter().map(|&next| state(1, next));
            let kept = old.labels == new.labels
                && old.row.map(|row| renaming.row(row)) == new.row
                && written.all(|next| next.is_some_and(|next| new.moves[0].contains(&next)));
            kept.then_some(())
        };
        (self.kinds.iter()).all(|table| table.views().all(|view| keeps(table, view).is_some()))
    }
}
