//! The values that each expression of a model can take, for tools with narrower arithmetic.

use crate::interval::{self, ValueBounds};
use crate::program::Operation;
use crate::syntax::{Aggregate, Form};
use crate::{Domain, Instance};
use hashbrown::HashMap;

impl Instance {
    /// For each node in [`Tree::order`](crate::syntax::Tree::order), at its index, the least and the
    /// greatest value that it can have. Conditions count as 0 and 1. The two are equal for a const.
    pub fn bounds(&self) -> Vec<(i64, i64)> {
        let tree = self.model.tree();
        let n = self.n as i64;
        let consts: HashMap<_, _> = self
            .consts
            .iter()
            .map(|(name, value)| (name, *value))
            .collect();
        let hull = |domain: Option<&Domain>| {
            let (low, high) = domain.and_then(Domain::hull).unwrap_or_default();
            ValueBounds::between(low, high)
        };
        let mut bounds = vec![ValueBounds::between(0, 1); tree.expressions.len()];
        for (rule, reach) in tree.rules.iter().zip(&self.reaches) {
            for id in rule
                .nodes
                .clone()
                .filter(|&id| tree.expressions[id].form == Form::Parameter)
            {
                bounds[id] = hull(reach.values.as_ref());
            }
        }
        for &id in &tree.order {
            let form = tree.expressions[id].form;
            bounds[id] = match form {
                Form::Size => ValueBounds::between(n, n),
                Form::Position => ValueBounds::between(0, n - 1),
                Form::Aggregate(Aggregate::Count, _) => ValueBounds::between(0, n),
                Form::Variable(_, variable) => hull(Some(self.whole_domain(variable))),
                Form::Defined(index) => match consts.get(&tree.definitions[index].name.text) {
                    Some(&value) => ValueBounds::between(value, value),
                    None => bounds[tree.definitions[index].value],
                },
                Form::Random(index) => {
                    let ranges = || tree.draws[index].ranges.iter();
                    let low = ranges().map(|&(low, _)| bounds[low].low).min().unwrap_or(0);
                    let high = ranges().map(|&(_, high)| bounds[high].high).max();
                    ValueBounds::between(low, high.unwrap_or(0).max(low))
                }
                Form::NeighbourLet(_, index) => bounds[tree.definitions[index].value],
                _ => match Operation::of(form, id, |operand| operand) {
                    Some(operation) => {
                        interval::step(&operation, &bounds, |_| unreachable!("it reads nothing"))
                    }
                    // A `for` value, or a condition.
                    None => bounds[id],
                },
            };
        }
        bounds
            .into_iter()
            .map(|bound| (bound.low, bound.high))
            .collect()
    }
}
