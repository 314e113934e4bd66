//! Lowers the ring conditions: their aggregates become terms, and what those read becomes labels.

use super::Lowering;
use crate::condition::may_fault;
use crate::diagnostic::PlacedError;
use crate::instance::VariableLayout;
use crate::interval::{self, ValueBounds};
use crate::program::{self, Input, Operation, ProgramBuilder, Register};
use crate::syntax::{Aggregate, Binary, Form, Id, Side, Span};
use crate::{Conditions, Count, Flag, NeighbourTest, RingCondition, Spec, Term, limits};
use std::collections::BTreeMap;

/// What a term counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    /// The processes at which this condition holds.
    Processes(Register),
    /// The different values of this expression.
    Values(Register),
}

/// The ring conditions, the registers of the [`Labels::bits`](crate::Labels::bits), and the term of
/// each aggregate.
type Lowered = (Conditions, Vec<Register>, BTreeMap<Id, Term>);

impl Lowering<'_> {
    pub(super) fn aggregate(&mut self, aggregate: Aggregate, argument: Register) -> Register {
        let n = self.n as i64;
        let (counted, operator, limit) = match aggregate {
            Aggregate::Count => return self.count(Counted::Processes(argument)),
            Aggregate::All => (Counted::Processes(argument), Binary::Equal, n),
            Aggregate::Any => (Counted::Processes(argument), Binary::AtLeast, 1),
            Aggregate::Distinct => (Counted::Values(argument), Binary::Equal, n),
        };
        let (count, limit) = (self.count(counted), self.builder.number(limit));
        self.builder.join(operator, count, limit)
    }

    fn count(&mut self, counted: Counted) -> Register {
        let known = self.counted.iter().position(|&other| other == counted);
        let term = known.unwrap_or(self.counted.len());
        if known.is_none() && term <= limits::TERMS {
            self.counted.push(counted);
        }
        self.builder.add(Operation::Read(Input::Count(term)))
    }

    /// Reads what `value` is in the view of the process on this side.
    pub(super) fn label(&mut self, side: Side, value: Register) -> Register {
        let index = self.index_of_value(value);
        self.builder.add(Operation::Read(Input::Label(side, index)))
    }

    fn index_of_value(&mut self, value: Register) -> usize {
        let known = self.values.iter().position(|&other| other == value);
        known.unwrap_or_else(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }

    pub(super) fn conditions(
        &mut self,
        token: Register,
        spec: Spec,
        layouts: &[VariableLayout],
    ) -> Result<Lowered, PlacedError> {
        let tree = self.tree;
        let stated = tree.legitimate.or(tree.eventually);
        let mut target = Vec::from_iter(stated.map(|id| self.register(id)));
        if let Some(Count { flag, number, .. }) = spec.count_in_target() {
            let flag = self
                .privileged
                .filter(|_| flag == Flag::Privileged)
                .unwrap_or(token);
            let count = self.count(Counted::Processes(flag));
            let number = self.builder.number(number as i64);
            target.push(self.builder.join(Binary::Equal, count, number));
        }
        let span = tree.span(stated.or(tree.privileges).expect("the checker saw one"));
        let (terms, bits) = self.terms(layouts, span)?;
        let assumed: Vec<_> = (tree.assumptions.iter())
            .map(|&id| self.register(id))
            .collect();
        let mut conjunction = |parts: &[Register], span| {
            let always = self.builder.number(1);
            let and = |so_far, &part: &Register| self.builder.join(Binary::And, so_far, part);
            let answer = parts.iter().fold(always, and);
            let condition = RingCondition::new(&self.builder.program, answer, &terms, self.n);
            condition.check_total(self.n, tree, span)?;
            Ok(condition)
        };
        let conditions = Conditions {
            target: conjunction(&target, span)?,
            assumption: (tree.assumptions.first())
                .map(|&id| conjunction(&assumed, tree.span(id)))
                .transpose()?,
        };
        let term = |&id: &Id| {
            let Form::Aggregate(aggregate, argument) = tree.expressions[id].form else {
                return None;
            };
            let counted = match aggregate {
                Aggregate::Distinct => Counted::Values(self.register(argument)),
                _ => Counted::Processes(self.register(argument)),
            };
            let index = self.counted.iter().position(|&other| other == counted);
            Some((
                id,
                terms[index.expect("each aggregate was counted")].clone(),
            ))
        };
        Ok((
            conditions,
            bits,
            tree.order.iter().filter_map(term).collect(),
        ))
    }

    fn terms(
        &mut self,
        layouts: &[VariableLayout],
        span: Span,
    ) -> Result<(Vec<Term>, Vec<Register>), PlacedError> {
        if self.counted.len() > limits::TERMS {
            let message = format!(
                "a model can count at most {} different conditions",
                limits::TERMS
            );
            return Err(PlacedError::new(span, message).help("`all(a) && all(b)` is `all(a && b)`"));
        }
        let mut reads_labels = Vec::new();
        for operation in &self.builder.program {
            let reads = matches!(operation, Operation::Read(Input::Label(..)))
                || operation.operands().any(|operand| reads_labels[operand]);
            reads_labels.push(reads);
        }
        let (mut terms, mut bits) = (Vec::new(), Vec::new());
        for counted in self.counted.clone() {
            terms.push(match counted {
                Counted::Values(value) => Term::Different(self.index_of_value(value)),
                Counted::Processes(condition) if reads_labels[condition] => {
                    let test = self.neighbour_test(condition, &reads_labels);
                    if self.may_fault(&test, layouts) {
                        return Err(may_fault(span));
                    }
                    Term::Neighbours(test)
                }
                Counted::Processes(condition) => {
                    bits.push(condition);
                    Term::View(bits.len() as u8 - 1)
                }
            });
        }
        Ok((terms, bits))
    }

    /// The part of `condition` that reads the neighbours' labels. What it needs of the process's own
    /// view becomes a label too.
    fn neighbour_test(&mut self, condition: Register, reads_labels: &[bool]) -> NeighbourTest {
        let mut needed = vec![false; condition + 1];
        needed[condition] = true;
        for register in (0..=condition).rev().filter(|&r| reads_labels[r]) {
            for operand in self.builder.program[register].operands() {
                needed[operand] |= needed[register];
            }
        }
        let (mut test, mut new) = (ProgramBuilder::default(), vec![0; condition + 1]);
        for register in (0..=condition).filter(|&register| needed[register]) {
            let operation = if reads_labels[register] || self.builder.known(register).is_some() {
                self.builder.program[register].renamed(&new)
            } else {
                Operation::Read(Input::Label(Side::Own, self.index_of_value(register)))
            };
            new[register] = test.add(operation);
        }
        NeighbourTest(program::prune(&test.program, vec![&mut new[condition]]))
    }

    /// A test is run on labels of three views, so no table meets its faults. Bounds rule them out.
    fn may_fault(&self, test: &NeighbourTest, layouts: &[VariableLayout]) -> bool {
        let mut bounds = Vec::<ValueBounds>::new();
        for operation in &self.builder.program {
            let read = |input: &Input| match *input {
                Input::Variable(_, variable) => layouts[variable].whole.hull().unwrap_or_default(),
                Input::At(_) => (0, 1),
                _ => (0, self.n as i64 - 1),
            };
            bounds.push(interval::step(operation, &bounds, read));
        }
        // A label reads no label and no count, so the bounds that were given to those are not used.
        let read = |input: &Input| match *input {
            Input::Label(_, index) => {
                let ValueBounds { low, high, .. } = bounds[self.values[index]];
                (low, high)
            }
            _ => unreachable!("a test reads only labels"),
        };
        interval::bound(&test.0, read).risky
    }
}
