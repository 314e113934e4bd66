//! Finds from which positions and sizes on the processes of a ring repeat.

use super::MOST_PLACES;
use super::dependence::{AffineSum, Growing, LinearTest, Question, SizeAnalysis};
use crate::program::Operation;
use crate::syntax::{Binary, Form, Id, Rule, Set};
use ringcheck_base::Limit;
use serde::{Deserialize, Serialize};

/// The longest stretch of processes that is repeated.
const LONGEST_PERIOD: usize = 60;

/// On a ring of `threshold` processes or more, the domains and the outcomes of a process depend only
/// on its position if that is below `head`, on its distance from the end if it is among the last
/// `tail`, and on its position and n modulo `period`. So does whether the `require` lines hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    /// The first processes, which may each be different. There is at least one.
    pub head: usize,
    /// The length of the stretch that is repeated between them and the last.
    pub period: usize,
    /// The last processes, which may each be different. There is at least one.
    pub tail: usize,
    /// The size from which comparisons of n with constants have their final answers.
    pub threshold: usize,
}

impl Pattern {
    const LEAST: Self = Self {
        head: 1,
        period: 1,
        tail: 1,
        threshold: 0,
    };

    /// Whether it holds of every model of which `other` does.
    pub fn covers(self, other: Self) -> bool {
        self.head >= other.head
            && self.tail >= other.tail
            && self.threshold >= other.threshold
            && self.period >= other.period
            && self.period.is_multiple_of(other.period)
    }

    /// The least size that has every kind of process.
    pub fn first_regular_size(self) -> usize {
        let ends = self.head.saturating_add(self.tail);
        ends.saturating_add(self.period).max(self.threshold)
    }

    pub(super) fn of(analysis: &SizeAnalysis) -> Result<Self, Limit> {
        let tree = analysis.tree;
        let ends = |set: &Set| {
            set.ranges
                .iter()
                .flat_map(|&(low, high)| [low, high])
                .collect::<Vec<_>>()
        };
        let mut pattern = Self::LEAST;
        let mut roots = tree.requirements.clone();
        roots.extend(
            [tree.privileges, tree.token, tree.live]
                .into_iter()
                .flatten(),
        );
        roots.extend(
            tree.variables
                .iter()
                .flat_map(|variable| ends(&variable.domain)),
        );
        for narrowing in &tree.narrowings {
            roots.extend(ends(&narrowing.domain));
            // The neighbours of a narrowed process have other views than the rest.
            pattern.fit_positions(&narrowing.at, 1, analysis)?;
        }
        for rule in &tree.rules {
            // Every field is named, so that a new one cannot be overlooked here.
            let Rule {
                name: _,
                at,
                parameter,
                guard,
                branches,
                nodes: _,
            } = rule;
            if let Some(positions) = at {
                pattern.fit_positions(positions, 0, analysis)?;
            }
            roots.extend(parameter.iter().flat_map(|(_, values)| ends(values)));
            roots.push(*guard);
            roots.extend(branches.iter().filter_map(|branch| branch.weight));
            roots.extend(rule.assignments().map(|assignment| assignment.value));
        }
        roots.extend(tree.draws.iter().flat_map(ends));
        let conditions = tree
            .legitimate
            .iter()
            .chain(&tree.eventually)
            .chain(&tree.assumptions);
        for id in analysis.beneath(conditions.copied())? {
            if let Form::Aggregate(_, argument) = tree.expressions[id].form {
                roots.push(argument);
            }
        }
        for id in analysis.beneath(roots)? {
            if let Some(test) = analysis.tests.get(&id) {
                pattern.fit(test, 0).ok_or_else(|| analysis.blame(id))?;
            }
        }
        Ok(pattern)
    }

    /// A set of positions compares `i` with each of its ends.
    fn fit_positions(
        &mut self,
        set: &Set,
        margin: usize,
        analysis: &SizeAnalysis,
    ) -> Result<(), Limit> {
        let mut fit = |end: Id, operator| {
            let test = LinearTest {
                sum: AffineSum::of(Growing::Position).plus(-1, analysis.sum(end)?)?,
                question: Question::Sign(operator),
            };
            self.fit(&test, margin)
        };
        for &(low, high) in &set.ranges {
            fit(low, Binary::AtLeast).ok_or_else(|| analysis.blame(low))?;
            fit(high, Binary::AtMost).ok_or_else(|| analysis.blame(high))?;
        }
        Ok(())
    }

    /// Widens the pattern until it settles a test of `i` and `n`, if any pattern does.
    fn fit(&mut self, LinearTest { sum, question }: &LinearTest, margin: usize) -> Option<()> {
        let operator = match *question {
            Question::Sign(operator) => operator,
            Question::Remainder(modulus) => {
                let mut multiples = (self.period..=LONGEST_PERIOD).step_by(self.period);
                self.period = multiples.find(|&period| (period as u64).is_multiple_of(modulus))?;
                return Some(());
            }
        };
        // With j processes after this one, n is i + j + 1.
        let per_j = sum.multiple(Growing::Size);
        let per_i = per_j + sum.multiple(Growing::Position);
        let settled = |slope| settled(operator, slope, sum.constant + per_j);
        match (per_i, per_j) {
            (0, 0) => {}
            (_, 0) => self.head = self.head.max(settled(per_i)? + margin),
            (0, _) => self.tail = self.tail.max(settled(per_j)? + margin),
            _ if per_i == per_j => self.threshold = self.threshold.max(settled(per_i)? + 1),
            _ => return None,
        }
        Some(())
    }
}

/// The least t from which `slope * t + constant` always compares with 0 in one way, if it is small.
fn settled(operator: Binary, slope: i64, constant: i64) -> Option<usize> {
    let answer = |t: i64| {
        let operands = [slope * t + constant, 0];
        Operation::Binary(operator, 0, 1, 0).run(|operand| Ok(operands[operand]), |_| 0)
    };
    // From here on the sum has the sign of its slope.
    let past = (constant / slope).abs() + 1;
    if past > MOST_PLACES as i64 {
        return None;
    }
    let other = (0..past).rev().find(|&t| answer(t) != answer(past));
    Some(other.map_or(0, |t| t as usize + 1))
}
