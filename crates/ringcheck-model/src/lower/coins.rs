//! Expands a rule's effect into one copy for each way in which its `random`s can fall.

use super::Lowering;
use crate::behaviour::{Assignments, EffectRegisters, Weighted};
use crate::diagnostic::PlacedError;
use crate::instance::VariableLayout;
use crate::interval::{self, ValueBounds};
use crate::limits;
use crate::program::{Fault, Input, Operation, Register};
use crate::syntax::{Binary, Branch, Form, Id, Rule, Set};

/// Something that a `random` might give.
#[derive(Clone, Copy)]
struct Drawable {
    value: Register,
    /// Whether it is in the set, and is no earlier candidate's value.
    possible: Register,
}

impl Lowering<'_> {
    /// The effect of `rule`, whose nodes have been lowered as far as they can be without coins.
    pub(super) fn effect(
        &mut self,
        rule: &Rule,
        layouts: &[VariableLayout],
    ) -> Result<EffectRegisters, PlacedError> {
        let first = &rule.branches[0];
        if first.weight.is_none() && self.tree.draws_in(first).next().is_none() {
            return Ok(EffectRegisters::Certain(self.assignments(first)));
        }
        let weighted = |branch: &Branch| {
            Ok(Weighted {
                weight: self.weight(branch)?,
                results: self.results(rule, branch, layouts)?,
            })
        };
        let branches: Result<_, _> = rule.branches.iter().map(weighted).collect();
        branches.map(EffectRegisters::Coins)
    }

    fn assignments(&self, branch: &Branch) -> Assignments {
        let effect = branch.effect.iter();
        effect
            .map(|a| (a.variable, self.register(a.value)))
            .collect()
    }

    /// Refuses a fraction. `{ P/100: ... | 1 - P/100: ... }` would quietly be no coin at all.
    fn weight(&mut self, branch: &Branch) -> Result<Register, PlacedError> {
        let Some(weight) = branch.weight else {
            return Ok(self.builder.number(1));
        };
        let known = |id| self.builder.known(self.register(id)).and_then(Result::ok);
        let is_fraction = |&id: &Id| match self.tree.expressions[id].form {
            Form::Binary(Binary::Divide, dividend, _) => {
                let plain = self.tree.expressions[dividend].form;
                matches!(plain, Form::Number(_) | Form::Defined(_))
                    && known(id) == Some(0)
                    && known(dividend) != Some(0)
            }
            _ => false,
        };
        let (mut open, mut seen) = (vec![weight], hashbrown::HashSet::new());
        while let Some(id) = open.pop() {
            let constant = |index: usize| self.overrides[index].is_some();
            if is_fraction(&id) {
                return Err(PlacedError::new(
                    self.tree.span(id),
                    "this is 0, as weights are whole numbers",
                )
                .help("for 3/10 and 7/10, write the weights 3 and 7"));
            } else if !matches!(self.tree.expressions[id].form, Form::Defined(index) if constant(index))
            {
                open.extend(
                    self.tree
                        .operands(id)
                        .filter(|&operand| seen.insert(operand)),
                );
            }
        }
        Ok(self.register(weight))
    }

    fn results(
        &mut self,
        rule: &Rule,
        branch: &Branch,
        layouts: &[VariableLayout],
    ) -> Result<Vec<(Register, Assignments)>, PlacedError> {
        let (mut draws, mut ways) = (Vec::new(), 1);
        for (id, index) in self.tree.draws_in(branch) {
            let candidates = self.candidates(rule, id, &self.tree.draws[index], ways, layouts)?;
            ways *= candidates.len();
            draws.push((index, candidates));
        }
        self.expand(rule, ways * (branch.nodes.len() + 1))?;
        let result = |mut way: usize| {
            let mut possible = self.builder.number(1);
            for (index, candidates) in draws.iter().rev() {
                let candidate = candidates[way % candidates.len()];
                way /= candidates.len();
                self.drawn[*index] = Some(candidate.value);
                possible = self.builder.join(Binary::And, candidate.possible, possible);
            }
            self.lower(branch.nodes.clone());
            (possible, self.assignments(branch))
        };
        Ok((0..ways).map(result).collect())
    }

    /// The candidates of the `random` at node `id`, after which its branch has so many `ways`
    /// already. If its set is empty, it gives a fault, which matters only where its value does.
    fn candidates(
        &mut self,
        rule: &Rule,
        id: Id,
        set: &Set,
        ways: usize,
        layouts: &[VariableLayout],
    ) -> Result<Vec<Drawable>, PlacedError> {
        let (mut candidates, mut empty) = (Vec::new(), self.builder.number(1));
        for (index, &(first, last)) in set.ranges.iter().enumerate() {
            let (low, high) = (self.register(first), self.register(last));
            let width = match low == high {
                true => 1,
                false => {
                    let least = self.bound(low, layouts).low;
                    (i128::from(self.bound(high, layouts).high) - i128::from(least) + 1).max(1)
                }
            };
            if (candidates.len() as i128 + width) * ways as i128 > limits::DRAWS as i128 {
                let message = format!(
                    "the coins of one branch can fall in at most {} ways",
                    limits::DRAWS
                );
                return Err(PlacedError::new(self.tree.span(id), message));
            }
            self.expand(rule, width as usize * (index + 1))?;
            for offset in 0..width as i64 {
                let offset = self.builder.number(offset);
                let value =
                    self.builder
                        .add(Operation::Binary(Binary::Add, low, offset, id as u32));
                let mut possible = self.at_most(value, high);
                for &(low, high) in &set.ranges[..index] {
                    let below = self.builder.join(Binary::Less, value, self.register(low));
                    let above = self
                        .builder
                        .join(Binary::Greater, value, self.register(high));
                    let new = self.builder.join(Binary::Or, below, above);
                    possible = self.builder.join(Binary::And, new, possible);
                }
                candidates.push(Drawable { value, possible });
            }
            let inhabited = self.at_most(low, high);
            let none = self.builder.number(0);
            empty = self.builder.add(Operation::If(inhabited, none, empty));
        }
        candidates.push(Drawable {
            value: self
                .builder
                .add(Operation::Known(Err(Fault::EmptyDraw(id as u32)))),
            possible: empty,
        });
        candidates.retain(|candidate| self.builder.known(candidate.possible) != Some(Ok(0)));
        Ok(candidates)
    }

    fn at_most(&mut self, a: Register, b: Register) -> Register {
        match a == b {
            true => self.builder.number(1),
            false => self.builder.join(Binary::AtMost, a, b),
        }
    }

    /// The values that a register can have in any view.
    fn bound(&mut self, register: Register, layouts: &[VariableLayout]) -> ValueBounds {
        let read = |input: &Input| match *input {
            Input::Variable(_, variable) => layouts[variable].whole.hull().unwrap_or_default(),
            Input::Position => (0, self.n as i64 - 1),
            Input::At(_) | Input::HoleMoves => (0, 1),
            // No rule reads these.
            Input::Count(_) | Input::Label(..) => (0, 0),
        };
        for operation in &self.builder.program[self.bounds.len()..] {
            self.bounds
                .push(interval::step(operation, &self.bounds, read));
        }
        self.bounds[register]
    }
}
