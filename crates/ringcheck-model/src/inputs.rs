//! Inputs: the variables that no rule assigns.

use crate::{Configuration, Domain, Instance};

impl Instance {
    /// The variables that no rule assigns, by their index. No step changes them.
    pub fn inputs(&self) -> Vec<usize> {
        let tree = self.model.tree();
        let assignments = || tree.rules.iter().flat_map(|rule| rule.assignments());
        (0..tree.variables.len())
            .filter(|&variable| assignments().all(|assignment| assignment.variable != variable))
            .collect()
    }

    /// The part of this ring in which each process has these values of the [`inputs`](Self::inputs).
    /// Its executions are executions of the whole ring.
    pub fn with_inputs(&self, assignment: &Configuration) -> Self {
        let mut part = self.clone();
        for (index, variable) in self.inputs().into_iter().enumerate() {
            let only = |value| Domain::union(vec![(value, value)]).expect("it has one value");
            let positions = assignment.iter().enumerate();
            part.layouts[variable].narrowed = positions
                .map(|(position, values)| (position..position + 1, only(values[index])))
                .collect();
        }
        part
    }
}
