//! The chance of having left a set, step by step.

use crate::policy::Operator;
use crate::{Beyond, Interval, Mdp, Orbits};
use ringcheck_base::Limit;

/// The most steps that [`Mdp::within`] follows.
pub const MAX_HORIZON: usize = 1_000_000;
/// More than all the products of all those steps can lose by being too small for a float.
const UNDERFLOW: f64 = 1e-280;

impl Mdp<'_> {
    /// For k = 0, 1, ..., `horizon`, the least probability, over the starts and the daemon, that the
    /// ring has left `set` within k steps.
    pub fn within(&self, set: &Orbits, horizon: usize) -> Result<Vec<Interval>, Limit> {
        const SURE: Interval = Interval {
            low: 1.0,
            high: 1.0,
        };
        if horizon > MAX_HORIZON {
            return Err(Limit::method(Beyond::Horizon));
        } else if set.codes.is_empty() {
            return Ok(vec![SURE; horizon + 1]);
        }
        self.stays_assumed(set)?;
        self.budget
            .phase("the chance of having stabilized", Some(horizon as u64));
        let (mut operator, rounding) = (Operator::new(self, set)?, self.rounding());
        let [mut chances, mut next] = [(); 2].map(|()| vec![0.0; set.codes.len()]);
        let least = |values: &[f64]| values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let (mut curve, mut settled, mut worst) = (vec![Interval::ZERO], false, 0.0);
        for steps in 1..=horizon {
            // Once a step changes nothing, every later one would compute the same.
            if !settled {
                operator.apply(&chances, 1.0, &mut next, &|_, _, values| least(values))?;
                (settled, worst) = (next == chances, least(&next));
                std::mem::swap(&mut chances, &mut next);
            }
            self.budget.advance(1)?;
            // The relative errors of the steps compound.
            let Interval { low, high } =
                Interval::around(worst, (steps as f64 * rounding).exp_m1());
            curve.push(Interval {
                low: (low - UNDERFLOW).clamp(0.0, 1.0),
                high: (high + UNDERFLOW).min(1.0),
            });
        }
        Ok(curve)
    }
}
