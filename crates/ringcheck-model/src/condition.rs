//! Conditions on the whole ring, as formulas over counts of processes.

use crate::diagnostic::PlacedError;
use crate::interval::{self, ValueBounds};
use crate::program::{self, Input, Operation, Register};
use crate::syntax::{Binary, Span, Tree};
use crate::{Census, Labels, Process, Term};

/// The operations to spend on showing that a formula cannot fault.
const TOTALITY_WORK: usize = 10_000_000;

/// The ring conditions of a model on one ring.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// What the ring is to reach: `legitimate`, or `eventually` and the number of tokens. L is this
    /// set if it is [declared](crate::Spec::declared_legitimate), and otherwise the largest closed
    /// set within it.
    pub target: RingCondition,
    /// The `assume` lines together. Only the configurations that meet them exist.
    pub assumption: Option<RingCondition>,
}

/// A formula over some [`Term`]s. It has an answer for all their values from 0 to n.
#[derive(Clone, Debug)]
pub struct RingCondition {
    /// Its last register is the answer.
    program: Vec<Operation>,
    terms: Vec<Term>,
    /// The least and the greatest count of each term, where the formula says just that. Most do.
    bounds: Option<Vec<(i64, i64)>>,
}

fn term(input: &Input) -> usize {
    match input {
        Input::Count(term) => *term,
        _ => unreachable!("the checker keeps views out of ring conditions"),
    }
}

impl RingCondition {
    /// The condition that `answer` computes, over those of `all` terms that it reads.
    pub(crate) fn new(program: &[Operation], mut answer: Register, all: &[Term], n: usize) -> Self {
        let mut program = program::prune(program, vec![&mut answer]);
        let mut terms = Vec::new();
        for operation in &mut program {
            if let Operation::Read(Input::Count(term)) = operation {
                terms.push(all[std::mem::replace(term, terms.len())].clone());
            }
        }
        Self {
            bounds: bounds(&program, terms.len(), n as i64),
            program,
            terms,
        }
    }

    /// Its terms, at most 32.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The bit of each term, if each is a [`Term::View`].
    pub fn bits(&self) -> Option<Vec<u8>> {
        let bit = |term: &Term| match *term {
            Term::View(bit) => Some(bit),
            _ => None,
        };
        self.terms.iter().map(bit).collect()
    }

    /// Whether it holds in a configuration of `n` processes that have these `labels`.
    #[inline]
    pub fn holds_in<'a>(&self, n: usize, labels: impl Fn(Process) -> &'a Labels) -> bool {
        let mut census = Census::new(self);
        if self.terms.iter().all(|term| matches!(term, Term::View(_))) {
            Process::all(n).for_each(|process| census.change_bits(0, labels(process).bits));
            return census.holds();
        }
        let (mut left, mut own) = (labels(Process(n - 1)), labels(Process(0)));
        for process in Process::all(n) {
            let right = labels(process.right(n));
            census.add([left, own, right]);
            (left, own) = (own, right);
        }
        census.holds()
    }

    /// Whether it holds where its terms have these values.
    #[inline]
    pub fn holds(&self, counts: &[u32]) -> bool {
        self.decide(counts, counts) == Some(true)
    }

    /// The answer, if it is seen to be the same for all counts from `low` to `high`. It always is
    /// when they are equal.
    #[inline]
    pub fn decide(&self, low: &[u32], high: &[u32]) -> Option<bool> {
        let Some(bounds) = &self.bounds else {
            return self.bound(low, high).truth();
        };
        let mut inside = true;
        for (term, &(least, greatest)) in bounds.iter().enumerate() {
            let (low, high) = (i64::from(low[term]), i64::from(high[term]));
            if high < least || greatest < low {
                return Some(false);
            }
            inside &= least <= low && high <= greatest;
        }
        inside.then_some(true)
    }

    pub(crate) fn distance(&self, counts: &[u32]) -> u64 {
        let bounds = self.bounds.iter().flatten().zip(counts);
        let gaps = bounds.map(|(&(least, greatest), &count)| {
            let count = i64::from(count);
            (least.saturating_sub(count))
                .max(count.saturating_sub(greatest))
                .max(0) as u64
        });
        gaps.fold(u64::from(!self.holds(counts)), u64::saturating_add)
    }

    fn bound(&self, low: &[u32], high: &[u32]) -> ValueBounds {
        interval::bound(&self.program, |input| {
            (low[term(input)].into(), high[term(input)].into())
        })
    }

    /// Shows that no counts make the formula fault, by halving the boxes where one might.
    pub(crate) fn check_total(&self, n: usize, tree: &Tree, span: Span) -> Result<(), PlacedError> {
        let terms = self.terms.len();
        let mut open = vec![(vec![0; terms], vec![n as u32; terms])];
        for _ in 0..=TOTALITY_WORK / (self.program.len() + terms) {
            let Some((low, high)) = open.pop() else { break };
            if !self.bound(&low, &high).risky {
                continue;
            }
            let registers = program::run(&self.program, |input| low[term(input)].into());
            if let Some(Err(fault)) = registers.last() {
                let counts: Vec<_> = low.iter().map(u32::to_string).collect();
                let problem = fault.problem(tree);
                return Err(match terms {
                    0 => problem,
                    _ => problem.note(format!("when its counts are {}", counts.join(", "))),
                });
            }
            let splittable = (0..terms).filter(|&term| low[term] < high[term]);
            if let Some(widest) = splittable.max_by_key(|&term| high[term] - low[term]) {
                let middle = low[widest].midpoint(high[widest]);
                let (mut below, mut above) = (high.clone(), low.clone());
                (below[widest], above[widest]) = (middle, middle + 1);
                open.extend([(above, high), (low, below)]);
            }
        }
        if open.is_empty() {
            return Ok(());
        }
        Err(may_fault(span))
    }
}

/// The error for a condition that the bounds on its parts do not clear of faults.
pub(crate) fn may_fault(span: Span) -> PlacedError {
    PlacedError::new(
        span,
        "cannot show that this never overflows or divides by zero",
    )
    .help("divide by `max(1, ...)`, or multiply on the other side")
}

/// The bounds on each count, if `program` is a conjunction of counts compared with numbers.
fn bounds(program: &[Operation], terms: usize, n: i64) -> Option<Vec<(i64, i64)>> {
    let mut bounds = vec![(0, n); terms];
    let mut conjunct = vec![false; program.len()];
    conjunct[program.len() - 1] = true;
    for (register, operation) in program.iter().enumerate().rev() {
        match *operation {
            _ if !conjunct[register] => {}
            Operation::Binary(Binary::And, a, b, _) => (conjunct[a], conjunct[b]) = (true, true),
            Operation::Binary(operator, a, b, _) => {
                let (Operation::Read(input), &Operation::Known(Ok(limit))) =
                    (&program[a], &program[b])
                else {
                    return None;
                };
                let (least, greatest) = match operator {
                    Binary::Equal => (limit, limit),
                    Binary::AtMost => (0, limit),
                    Binary::AtLeast => (limit, n),
                    _ => return None,
                };
                let bound = &mut bounds[term(input)];
                *bound = (bound.0.max(least), bound.1.min(greatest));
            }
            _ => return None,
        }
    }
    Some(bounds)
}
