//! The expected steps until a set is left, under the daemon that makes them greatest.
//!
//! They solve V = 1 + max P V. Policy iteration and BiCGSTAB guess V, and the bounds come from the
//! residual of that equation alone. If no end component lies in the set, iterating its right side
//! leads from any vector to the solution, and keeps vectors in order. Let the residual lie between
//! -a and b < 1. Then the right side does not raise V/(1-b) and does not lower V/(1+a), so the
//! solution lies between those two.

use crate::elimination::Eliminator;
use crate::policy::Operator;
use crate::{Beyond, Interval, Mdp, Orbits, bicgstab};
use itertools::{Itertools, izip};
use ringcheck_base::Limit;
use ringcheck_model::Configuration;

/// The relative width that is aimed at, so that seven digits are right.
const GOAL: f64 = 2e-8;
/// The relative width that counts as an answer.
const PROMISE: f64 = 1e-6;
/// The rounds of BiCGSTAB that a policy gets at first. They double whenever they do not suffice.
const FIRST_ROUNDS: usize = 64;
/// With this many, the ring counts as too slow.
const MOST_ROUNDS: usize = 1 << 16;
/// Likewise with this many policies.
const MOST_POLICIES: usize = 10_000;

/// Bounds on the expected steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// From the worst start.
    pub worst: Interval,
    /// A start whose expected steps lie in `worst` too, unless no start takes a step.
    pub start: Option<Configuration>,
    /// The mean over all starts, of which those outside the set take no step.
    pub mean: Interval,
}

/// How long the daemon can expect to keep the ring in a set, with fairness ignored.
#[derive(Clone, Debug, PartialEq)]
pub enum ExpectedSteps {
    /// The bounds differ by at most a millionth.
    Bounded(Estimate),
    /// A deadlock or an end component lies in the set.
    Unbounded,
    /// A limit was met. The bounds so far hold, however far apart they are.
    Unknown(Limit, Option<Estimate>),
}

impl Mdp<'_> {
    /// The expected steps until the ring first leaves `set`.
    pub fn expected_steps(&self, set: &Orbits) -> Result<ExpectedSteps, Limit> {
        self.budget.phase("expected steps", None);
        if set.codes.is_empty() {
            let (worst, start, mean) = (Interval::ZERO, None, Interval::ZERO);
            return Ok(ExpectedSteps::Bounded(Estimate { worst, start, mean }));
        }
        self.stays_assumed(set)?;
        let mut elimination = Eliminator::new(self, set)?;
        elimination.drop_unsafe()?;
        let stuck = |&code: &u32| self.privileged(code) == 0;
        if !elimination.remaining.codes.is_empty() || set.codes.iter().any(stuck) {
            return Ok(ExpectedSteps::Unbounded);
        }
        drop(elimination);
        let mut best = None;
        let result = self.improve(set, &mut best);
        Ok(match best {
            Some(best) if best.mean.spread().max(best.worst.spread()) <= PROMISE => {
                ExpectedSteps::Bounded(best)
            }
            _ => ExpectedSteps::Unknown(result.err().unwrap_or(Limit::method(Beyond::Slow)), best),
        })
    }

    /// Keeps the narrowest bounds in `best`, until they are narrow enough or get no narrower.
    fn improve(&self, set: &Orbits, best: &mut Option<Estimate>) -> Result<(), Limit> {
        let (mut operator, rounding) = (Operator::new(self, set)?, self.rounding());
        let vectors = (bicgstab::VECTORS + 2) * set.codes.len() * size_of::<f64>();
        self.budget.admit(vectors as u64)?;
        let weights = set
            .codes
            .iter()
            .map(|&code| self.orbit(set, code).count() as u8);
        let weights = weights.collect_vec();
        let absent = self
            .absent
            .codes
            .iter()
            .flat_map(|&c| self.orbit(&self.absent, c));
        let starts = (self.size - absent.count()) as f64;
        let chooses = self.has_choices();
        let (mut values, mut rounds) = (vec![1.0; set.codes.len()], FIRST_ROUNDS);
        for _ in 0..MOST_POLICIES {
            let mut residual = vec![0.0; values.len()];
            let policy = operator.maximise(&values, &mut residual)?;
            izip!(&mut residual, &values).for_each(|(r, value)| *r = *r + 1.0 - value);
            let worst = values.iter().copied().position_max_by(f64::total_cmp);
            let worst = worst.expect("the set is not empty");
            // A step's value is off by a share of itself, and it is at most the greatest value.
            let noise = rounding * (values[worst] + 1.0);
            let above = residual.iter().fold(0.0, |most, &r| r.max(most));
            let below = residual.iter().fold(0.0, |most, &r| (-r).max(most));
            let factor = factor(below + noise, above + noise);
            let total = izip!(&values, &weights).map(|(value, &weight)| value * f64::from(weight));
            let total = total
                .tree_reduce(|a, b| a + b)
                .expect("the set is not empty");
            let x = self.decode(set.codes[worst]);
            let estimate = Estimate {
                worst: Interval::around(values[worst], 0.0).times(factor),
                start: Some(self.instance.configuration(&x[..self.n])),
                // The sum is a tree of at most 32 levels.
                mean: Interval::around(total / starts, 32.0 * f64::EPSILON).times(factor),
            };
            let merit = |estimate: &Estimate| (-estimate.worst.spread(), estimate.worst.low);
            if best
                .as_ref()
                .is_none_or(|best| merit(&estimate) > merit(best))
            {
                *best = Some(estimate);
            }
            let size = above.max(below);
            if factor.spread() <= GOAL || size <= noise / 4.0 || rounds > MOST_ROUNDS {
                break;
            }
            // A policy that may yet change is not worth solving to the end.
            let enough = if chooses { size.min(1.0) / 300.0 } else { 0.0 };
            let tolerance = enough.max(GOAL / 4.0).max(noise / 16.0);
            let chain = operator.chain(policy)?;
            let mut product = |from: &[f64], to: &mut [f64]| operator.follow(&chain, from, to);
            let (change, left) = bicgstab::solve(&mut product, residual, tolerance, rounds)?;
            // The solution is at least 1, and the bound on rounding needs values that are positive.
            izip!(&mut values, change).for_each(|(v, change)| *v = (*v + change).clamp(1.0, 1e300));
            if left > tolerance.max(size / 8.0) {
                // Value iteration is slow, but it always gets there.
                let mut next = vec![0.0; values.len()];
                for _ in 0..2 * rounds {
                    product(&values, &mut next)?;
                    izip!(&mut values, &next).for_each(|(value, next)| *value = 1.0 + next);
                }
                rounds *= 2;
            }
        }
        Ok(())
    }
}

/// From 1/(1 + `below`) to 1/(1 - `above`), or without end if that is not positive.
fn factor(below: f64, above: f64) -> Interval {
    Interval {
        low: (1.0 / (1.0 + below.next_up()).next_up()).next_down(),
        high: (1.0 / (1.0 - above.next_up()).next_down().max(0.0)).next_up(),
    }
}
