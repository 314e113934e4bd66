//! Inputs: the variables that no rule assigns.

use crate::program::{Input, Operation};
use crate::{Census, Configuration, Domain, Instance, Local, Process, Term};

impl Instance {
    /// The variables that no rule assigns, by their index. No step changes them.
    pub fn inputs(&self) -> Vec<usize> {
        let tree = self.model.tree();
        let assignments = || tree.rules.iter().flat_map(|rule| rule.assignments());
        (0..tree.variables.len())
            .filter(|&variable| assignments().all(|assignment| assignment.variable != variable))
            .collect()
    }

    /// A quick test of values of the [`inputs`](Self::inputs), which fails only if no configuration
    /// with them meets the assumption. It goes by the terms that read nothing but inputs.
    pub fn input_filter(&self) -> impl Fn(&Configuration) -> bool {
        let (inputs, behaviour) = (self.inputs(), &self.behaviour);
        let mut fixed = Vec::new();
        for operation in &behaviour.program {
            fixed.push(match operation {
                Operation::Read(Input::Variable(_, variable)) => inputs.contains(variable),
                _ => operation.operands().all(|operand| fixed[operand]),
            });
        }
        let is_fixed = move |term: &Term| match *term {
            Term::View(bit) => fixed[behaviour.labels.bits[usize::from(bit)]],
            Term::Different(index) => fixed[behaviour.labels.values[index]],
            Term::Neighbours(_) => behaviour.labels.values.iter().all(|&value| fixed[value]),
        };
        move |assignment| {
            let Some(assumption) = &self.conditions.assumption else {
                return true;
            };
            let state = |(process, given): (Process, &Vec<i64>)| {
                let mut values = self.values(process, Local(0));
                inputs
                    .iter()
                    .zip(given)
                    .for_each(|(&input, &value)| values[input] = value);
                values
            };
            // A fault is left for the search to report.
            let Ok(labels) = self.labels(&Process::enumerate(assignment).map(state).collect())
            else {
                return true;
            };
            let mut census = Census::new(assumption);
            for process in Process::all(self.n) {
                census.add(process.neighbourhood(self.n).map(|member| &labels[member]));
            }
            let range = |(term, &count)| {
                if is_fixed(term) {
                    (count, count)
                } else {
                    (0, self.n as u32)
                }
            };
            let (low, high): (Vec<_>, Vec<_>) = assumption
                .terms()
                .iter()
                .zip(&census.counts)
                .map(range)
                .unzip();
            assumption.decide(&low, &high) != Some(false)
        }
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
