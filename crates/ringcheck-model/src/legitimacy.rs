//! A declared legitimate set, as a formula over counts of processes.

use crate::diagnostic::Problem;
use crate::interval::{self, Interval};
use crate::program::{self, Input, Operation, Register};
use crate::syntax::{Binary, Span, Tree};

/// The operations to spend on showing that a formula cannot fault.
const TOTALITY_WORK: usize = 10_000_000;

/// Decides whether a configuration is legitimate from `counts[t]`, the number of its processes
/// whose view has bit `t` in [`Outcome::terms`](crate::Outcome::terms). It has an answer for all
/// counts from 0 to n.
#[derive(Clone, Debug)]
pub struct Legitimacy {
    /// Its last register is the answer.
    program: Vec<Operation>,
    terms: usize,
    /// The least and the greatest count of each term, where the formula says just that. Most do.
    bounds: Option<Vec<(i64, i64)>>,
}

fn term(input: &Input) -> usize {
    match input {
        Input::Count(term) => *term,
        _ => unreachable!("the checker keeps views out of `legitimate`"),
    }
}

impl Legitimacy {
    pub(crate) fn new(program: &[Operation], mut answer: Register, terms: usize, n: usize) -> Self {
        let program = program::prune(program, vec![&mut answer]);
        Self {
            bounds: bounds(&program, terms, n as i64),
            program,
            terms,
        }
    }

    /// The number of terms, at most 32.
    pub fn terms(&self) -> usize {
        self.terms
    }

    /// Whether a configuration with these counts is legitimate.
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

    fn bound(&self, low: &[u32], high: &[u32]) -> Interval {
        interval::bound(&self.program, |input| {
            (low[term(input)].into(), high[term(input)].into())
        })
    }

    /// Shows that no counts make the formula fault, by halving the boxes where one might.
    pub(crate) fn check_total(&self, n: usize, tree: &Tree, span: Span) -> Result<(), Problem> {
        let mut open = vec![(vec![0; self.terms], vec![n as u32; self.terms])];
        for _ in 0..=TOTALITY_WORK / (self.program.len() + self.terms) {
            let Some((low, high)) = open.pop() else { break };
            if !self.bound(&low, &high).risky {
                continue;
            }
            let registers = program::run(&self.program, |input| low[term(input)].into());
            if let Some(Err(fault)) = registers.last() {
                let counts: Vec<_> = low.iter().map(u32::to_string).collect();
                let problem = fault.problem(tree);
                return Err(match self.terms {
                    0 => problem,
                    _ => problem.note(format!(
                        "when the counts in `legitimate` are {}",
                        counts.join(", ")
                    )),
                });
            }
            let splittable = (0..self.terms).filter(|&term| low[term] < high[term]);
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
        Err(Problem::new(
            span,
            "cannot show that this never overflows or divides by zero",
        )
        .help("divide by `max(1, ...)`, or multiply on the other side"))
    }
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
