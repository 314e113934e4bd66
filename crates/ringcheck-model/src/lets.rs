//! The lets and consts that a rule uses, and their values in a view, for reports to show.

use crate::program::{self, Input, Operation, ProgramBuilder, Register};
use crate::syntax::{Binary, Form, Id, Tree, Unary};
use crate::{Instance, Process, RuleId};
use std::collections::BTreeSet;

/// The value of a let or a const.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LetValue {
    /// That of a number.
    Number(i64),
    /// That of a condition.
    Truth(bool),
    /// It overflows or divides by zero, which is no error while the rule does not read it.
    Undefined,
}

/// The lets and consts that one rule uses, directly or through other lets.
pub struct Lets {
    definitions: Vec<usize>,
    program: Vec<Operation>,
    /// For each definition, its register and whether it is a condition.
    results: Vec<(Register, bool)>,
}

impl Lets {
    /// Those of `rule`.
    pub fn of(instance: &Instance, rule: RuleId) -> Self {
        let tree = instance.model().tree();
        let named = |id: Id| match tree.expressions[id].form {
            Form::Defined(index) => Some(index),
            _ => None,
        };
        let nodes = tree.rules[instance.rule_statement(rule)].nodes.clone();
        let mut pending: Vec<_> = nodes.filter_map(named).collect();
        let (mut used, mut needed) = (BTreeSet::new(), vec![false; tree.expressions.len()]);
        while let Some(index) = pending.pop() {
            let definition = &tree.definitions[index];
            if used.insert(index) && !definition.constant {
                needed[definition.nodes.clone()].fill(true);
                pending.extend(definition.nodes.clone().filter_map(named));
            }
        }

        let (mut builder, mut registers) = (ProgramBuilder::default(), vec![0; needed.len()]);
        let defined = |builder: &mut ProgramBuilder, registers: &[Register], index: usize| {
            let definition = &tree.definitions[index];
            // A const may have been overridden, so its expression does not count.
            let mut consts = instance.consts.iter();
            match consts.find(|(name, _)| *name == definition.name.text) {
                Some(&(_, value)) => builder.number(value),
                None => registers[definition.value],
            }
        };
        for &id in tree.order.iter().filter(|&&id| needed[id]) {
            registers[id] = match tree.expressions[id].form {
                Form::Size => builder.number(instance.n() as i64),
                Form::Position => builder.add(Operation::Read(Input::Position)),
                Form::Variable(side, variable) => {
                    builder.add(Operation::Read(Input::Variable(side, variable)))
                }
                Form::Defined(index) => defined(&mut builder, &registers, index),
                form => builder.add(
                    Operation::of(form, id, |operand| registers[operand])
                        .expect("the lets of a rule read nothing but its view"),
                ),
            };
        }
        let result = |&index: &usize| {
            let register = defined(&mut builder, &registers, index);
            (register, is_condition(tree, tree.definitions[index].value))
        };
        Self {
            results: used.iter().map(result).collect(),
            definitions: used.into_iter().collect(),
            program: builder.program,
        }
    }

    /// Their indices in [`Tree::definitions`], ascending.
    pub fn definitions(&self) -> &[usize] {
        &self.definitions
    }

    /// The value of each in the view of `process`.
    pub fn values(&self, process: Process, view: [&[i64]; 3]) -> Vec<LetValue> {
        let registers = program::run(&self.program, |input| match *input {
            Input::Variable(side, variable) => view[side as usize][variable],
            _ => process.index() as i64,
        });
        let value = |&(register, is_condition): &(Register, bool)| match registers[register] {
            Ok(value) if is_condition => LetValue::Truth(value != 0),
            Ok(value) => LetValue::Number(value),
            Err(_) => LetValue::Undefined,
        };
        self.results.iter().map(value).collect()
    }
}

fn is_condition(tree: &Tree, mut id: Id) -> bool {
    use Binary::{Add, Divide, Max, Min, Multiply, Remainder, Subtract};
    loop {
        id = match tree.expressions[id].form {
            Form::Defined(index) => tree.definitions[index].value,
            Form::If(_, then, _) => then,
            Form::Binary(Add | Subtract | Multiply | Divide | Remainder | Min | Max, ..) => {
                return false;
            }
            form => {
                return matches!(
                    form,
                    Form::Truth(_) | Form::Unary(Unary::Not, _) | Form::Binary(..)
                );
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::LetValue::{Number, Truth, Undefined};
    use super::*;
    use crate::Model;

    #[test]
    fn a_rule_has_the_lets_that_it_reaches_with_their_values() {
        let source = "model m  let far = near + right.x * K  const K = n  let unused = 1
            let near = left.x - i  let ratio = 1 / x  let odd = if x == 0 then far > 0 else true
            var x: 0..3  rule R: odd || ratio == 1 -> skip  legitimate true";
        let model = Model::parse("m.ring", source).unwrap();
        let instance = model.instantiate(5, &[("K".into(), 10)]).unwrap();
        let lets = Lets::of(&instance, RuleId(0));
        assert_eq!(lets.definitions(), [0, 1, 3, 4, 5]);
        assert_eq!(
            lets.values(Process(4), [&[1], &[0], &[2]]),
            [Number(17), Number(10), Number(-3), Undefined, Truth(true)]
        );
    }
}
