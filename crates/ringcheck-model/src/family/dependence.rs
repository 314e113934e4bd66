//! How each expression depends on `n`, on `i` and on counts: the numbers that grow with the ring.
//!
//! They may be added up and multiplied by constants. The sum must then be compared with another, or
//! taken modulo a constant, before anything else is done with it. Each such **test** has finitely
//! many results, and so has all that is made of them.

use crate::Model;
use crate::program::Operation;
use crate::syntax::{Aggregate, Binary, Form, Id, Tree, Unary};
use itertools::Itertools;
use ringcheck_base::Limit;
use std::collections::BTreeMap;

/// The numbers of a sum stay below this, so that it cannot overflow on any ring.
const LARGEST: u64 = 1 << 24;
/// The different counts in one sum.
const MOST_TERMS: usize = 64;
/// The characters of an expression that a message quotes.
const QUOTED: usize = 60;

/// Why the rings of a model are not seen to follow a pattern.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Irregular {
    /// An expression uses `n`, `i` or a count in some other way than a test.
    #[error(
        "`{text}` in line {line} depends on the ring's size in a way that no automaton here captures"
    )]
    Expression {
        /// Its line, from 1.
        line: usize,
        /// How it is written.
        text: String,
    },
    /// The rings follow a pattern only from a size past this one.
    #[error("the rings follow no pattern within {0} processes")]
    TooManyPlaces(usize),
    /// The automaton of a ring condition is too large.
    #[error("a ring condition counts too far")]
    TooManyCounts,
}

/// A number that grows with the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Growing {
    Size,
    Position,
    /// The processes at which the argument of this aggregate holds.
    Count(Id),
}

/// A constant plus multiples, none of them 0, of growing numbers.
#[derive(Clone, Debug, Default)]
pub(super) struct AffineSum {
    pub constant: i64,
    pub multiples: BTreeMap<Growing, i64>,
}

#[derive(Clone, Debug)]
pub(super) enum Dependence {
    Sum(AffineSum),
    /// It is a function of the view and of the results of tests.
    Finite,
    /// Neither is known, because of this node.
    Irregular(Id),
}

/// What is asked of a sum.
#[derive(Clone, Copy, Debug)]
pub(super) enum Question {
    /// How it compares with 0.
    Sign(Binary),
    /// Its remainder by this positive number.
    Remainder(u64),
}

#[derive(Clone, Debug)]
pub(super) struct LinearTest {
    pub sum: AffineSum,
    pub question: Question,
}

pub(super) struct SizeAnalysis<'a> {
    model: &'a Model,
    pub tree: &'a Tree,
    pub overrides: Vec<Option<i64>>,
    pub dependence: Vec<Dependence>,
    /// The nodes that are tests.
    pub tests: BTreeMap<Id, LinearTest>,
}

impl AffineSum {
    fn constant(constant: i64) -> Self {
        Self {
            constant,
            multiples: BTreeMap::new(),
        }
    }

    pub fn of(growing: Growing) -> Self {
        Self {
            constant: 0,
            multiples: [(growing, 1)].into(),
        }
    }

    pub fn multiple(&self, growing: Growing) -> i64 {
        self.multiples.get(&growing).copied().unwrap_or(0)
    }

    /// This plus `factor` times `other`, unless the numbers are too large.
    pub fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let add = |a: i64, b: i64| {
            let sum = a.checked_add(factor.checked_mul(b)?)?;
            (sum.unsigned_abs() < LARGEST).then_some(sum)
        };
        let mut multiples = self.multiples.clone();
        for (&growing, &by) in &other.multiples {
            multiples.insert(growing, add(self.multiple(growing), by)?);
        }
        multiples.retain(|_, by| *by != 0);
        let constant = add(self.constant, other.constant)?;
        (multiples.len() <= MOST_TERMS).then_some(Self {
            constant,
            multiples,
        })
    }
}

impl<'a> SizeAnalysis<'a> {
    pub fn of(model: &'a Model, overrides: Vec<Option<i64>>) -> Self {
        let tree = model.tree();
        let mut analysis = Self {
            model,
            tree,
            overrides,
            dependence: (0..tree.expressions.len())
                .map(Dependence::Irregular)
                .collect(),
            tests: BTreeMap::new(),
        };
        for &id in &tree.order {
            let irregular = |operand: Id| match analysis.dependence[operand] {
                Dependence::Irregular(cause) => Some(cause),
                _ => None,
            };
            let cause = analysis.operands(id).find_map(irregular);
            let dependence = if cause.is_none() {
                analysis.node(id)
            } else {
                None
            };
            analysis.dependence[id] =
                dependence.unwrap_or(Dependence::Irregular(cause.unwrap_or(id)));
        }
        analysis
    }

    /// The nodes that the value of `id` is made from. A const that is overridden has none.
    fn operands(&self, id: Id) -> impl Iterator<Item = Id> + use<> {
        let given = self.given(id).is_some();
        self.tree.operands(id).filter(move |_| !given)
    }

    /// The value of `id`, if it names a const that is overridden.
    pub fn given(&self, id: Id) -> Option<i64> {
        match self.tree.expressions[id].form {
            Form::Defined(index) | Form::NeighbourLet(_, index) => self.overrides[index],
            _ => None,
        }
    }

    /// The value of `id`, if it is the same everywhere.
    fn constant(&self, id: Id) -> Option<i64> {
        let sum = self.sum(id)?;
        sum.multiples.is_empty().then_some(sum.constant)
    }

    pub fn sum(&self, id: Id) -> Option<&AffineSum> {
        match &self.dependence[id] {
            Dependence::Sum(sum) => Some(sum),
            _ => None,
        }
    }

    fn is_finite(&self, id: Id) -> bool {
        matches!(self.dependence[id], Dependence::Finite) || self.constant(id).is_some()
    }

    /// The dependence of a node whose operands are not irregular, unless it is so itself.
    fn node(&mut self, id: Id) -> Option<Dependence> {
        let form = self.tree.expressions[id].form;
        if let Some(value) = self.given(id) {
            return Some(Dependence::Sum(AffineSum::constant(value)));
        }
        let finite = self.operands(id).all(|operand| self.is_finite(operand));
        let finite = finite.then_some(Dependence::Finite);
        if self
            .operands(id)
            .all(|operand| self.constant(operand).is_some())
            && let Some(operation) = Operation::of(form, id, |operand| operand)
        {
            // A constant that faults does so on every ring, where the tables meet it.
            let value = operation.run(|operand| Ok(self.constant(operand).unwrap_or(0)), |_| 0);
            return Some(value.map_or(Dependence::Finite, |v| {
                Dependence::Sum(AffineSum::constant(v))
            }));
        }
        let count = AffineSum::of(Growing::Count(id));
        let zero = AffineSum::default();
        let sum = match form {
            Form::Size => AffineSum::of(Growing::Size),
            Form::Position => AffineSum::of(Growing::Position),
            Form::Defined(index) => {
                return Some(self.dependence[self.tree.definitions[index].value].clone());
            }
            Form::Aggregate(Aggregate::Distinct, _) => return None,
            Form::Aggregate(Aggregate::Count, _) => count,
            Form::Aggregate(Aggregate::Any, _) => {
                return self.test(id, count, Question::Sign(Binary::Greater));
            }
            Form::Aggregate(Aggregate::All, _) => {
                let others = AffineSum::of(Growing::Size).plus(-1, &count)?;
                return self.test(id, others, Question::Sign(Binary::Equal));
            }
            Form::Unary(Unary::Negate, a) if finite.is_none() => zero.plus(-1, self.sum(a)?)?,
            Form::Binary(operator, a, b) if finite.is_none() => {
                let (first, second) = (self.sum(a)?, self.sum(b)?);
                match operator {
                    Binary::Add => first.plus(1, second)?,
                    Binary::Subtract => first.plus(-1, second)?,
                    Binary::Multiply => match self.constant(a) {
                        Some(factor) => zero.plus(factor, second)?,
                        None => zero.plus(self.constant(b)?, first)?,
                    },
                    Binary::Remainder => {
                        let modulus = self.constant(b)?.unsigned_abs();
                        let modulus = Some(modulus).filter(|m| (1..LARGEST).contains(m))?;
                        return self.test(id, first.clone(), Question::Remainder(modulus));
                    }
                    Binary::Equal
                    | Binary::Unequal
                    | Binary::Less
                    | Binary::AtMost
                    | Binary::Greater
                    | Binary::AtLeast => {
                        return self.test(id, first.plus(-1, second)?, Question::Sign(operator));
                    }
                    Binary::Divide | Binary::Min | Binary::Max | Binary::And | Binary::Or => {
                        return None;
                    }
                }
            }
            Form::Name(..) => unreachable!("names are resolved"),
            Form::Number(_)
            | Form::Truth(_)
            | Form::Privileged
            | Form::Variable(..)
            | Form::NeighbourPrivileged(_)
            | Form::NeighbourLet(..)
            | Form::Parameter
            | Form::Random(_)
            | Form::Unary(..)
            | Form::Binary(..)
            | Form::If(..) => return finite,
        };
        Some(Dependence::Sum(sum))
    }

    fn test(&mut self, id: Id, sum: AffineSum, question: Question) -> Option<Dependence> {
        self.tests.insert(id, LinearTest { sum, question });
        Some(Dependence::Finite)
    }

    /// The nodes that `roots` are made from, each after its operands. An aggregate is among them,
    /// and its argument is not. It fails unless each root is finite.
    pub fn beneath(&self, roots: impl IntoIterator<Item = Id>) -> Result<Vec<Id>, Limit> {
        let mut needed = vec![false; self.dependence.len()];
        for root in roots {
            if !self.is_finite(root) {
                return Err(self.blame(root));
            }
            needed[root] = true;
        }
        for &id in self.tree.order.iter().rev() {
            if needed[id] && !matches!(self.tree.expressions[id].form, Form::Aggregate(..)) {
                self.operands(id).for_each(|operand| needed[operand] = true);
            }
        }
        let order = self.tree.order.iter().copied();
        Ok(order.filter(|&id| needed[id]).collect())
    }

    /// Why the value of `id` cannot be used.
    pub fn blame(&self, id: Id) -> Limit {
        let cause = match self.dependence[id] {
            Dependence::Irregular(cause) => cause,
            _ => id,
        };
        let (source, span) = (self.model.source(), self.tree.span(cause).range());
        let mut text = source[span.clone()].split_whitespace().join(" ");
        if let Some((end, _)) = text.char_indices().nth(QUOTED) {
            text.replace_range(end.., "...");
        }
        Limit::method(Irregular::Expression {
            line: source[..span.start].matches('\n').count() + 1,
            text: text.replace(char::is_control, " "),
        })
    }
}
