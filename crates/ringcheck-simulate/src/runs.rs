//! Many executions, for the mean steps until the ring settles.

use crate::outcomes::Tabulated;
use crate::{End, Options, Result, Simulation, Stop, USUAL_MOVES, run};
use fastrand::Rng;
use rayon::prelude::*;
use ringcheck_base::Budget;
use ringcheck_model::Instance;

/// The most runs that are made side by side before their results are looked at.
const ROUND: u64 = 4096;
/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// What many executions have shown.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The runs that settled, before any that did not.
    pub runs: u64,
    /// The most steps that one of them took.
    pub most: u64,
    /// Their mean steps, or the first run that did not settle. A mean without that run would be
    /// too low.
    pub mean: std::result::Result<Mean, Box<Unsettled>>,
}

/// A sample mean, with its 95% confidence interval by Student's t.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    /// The mean.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// A run that ended before it settled.
#[derive(Clone, Debug)]
pub struct Unsettled {
    /// The seed with which [`simulate`](crate::simulate) repeats it.
    pub seed: u64,
    /// What happened.
    pub simulation: Simulation,
}

/// Makes `runs` executions, at least two, each until it first meets the model's target.
///
/// [`Options::steps`] is the most that one may take, by default 20 n^2 and at least 100,000. Their
/// seeds are drawn from [`Options::seed`], and the result is the same for any number of threads.
pub fn sample(
    instance: &Instance,
    options: &Options,
    runs: u64,
    budget: &Budget,
) -> Result<Sample> {
    assert!(runs >= 2, "one run has no spread");
    let steps = options
        .steps
        .unwrap_or((20 * (instance.n() as u64).pow(2)).max(100_000));
    let tables = Tabulated::for_moves(instance, runs.saturating_mul(USUAL_MOVES), budget);
    let one = |&seed: &u64| {
        let options = Options {
            seed,
            steps: Some(steps),
            show: 0,
            ..options.clone()
        };
        let simulation = run(
            instance,
            tables.as_ref(),
            &options,
            Stop::WhenSettled,
            budget,
        )?;
        Ok(match simulation.end {
            End::Legitimate => Ok(simulation.steps),
            _ => Err(Box::new(Unsettled { seed, simulation })),
        })
    };
    budget.phase("simulating", Some(runs));
    let mut rng = Rng::with_seed(options.seed);
    let (mut done, mut most, mut mean, mut squares) = (0, 0, 0.0, 0.0);
    while done < runs {
        // The rounds grow, so that a ring that never settles is not run many times to its end.
        let count = (runs - done).min(done.clamp(1, ROUND));
        let seeds: Vec<u64> = (0..count).map(|_| rng.u64(..1 << 53)).collect();
        let results: Vec<Result<_>> = seeds.par_iter().map(one).collect();
        for result in results {
            let steps = match result? {
                Ok(steps) => steps,
                Err(unsettled) => {
                    return Ok(Sample {
                        runs: done,
                        most,
                        mean: Err(unsettled),
                    });
                }
            };
            // Welford's update.
            let before = steps as f64 - mean;
            (done, most) = (done + 1, most.max(steps));
            mean += before / done as f64;
            squares += before * (steps as f64 - mean);
        }
        budget.advance(count)?;
    }
    let margin = student(runs - 1) * (squares / (runs - 1) as f64 / runs as f64).sqrt();
    let mean = Ok(Mean {
        value: mean,
        low: (mean - margin).max(0.0),
        high: mean + margin,
    });
    Ok(Sample { runs, most, mean })
}

/// The 97.5th percentile of Student's t: exact for one and two degrees of freedom, and then by the
/// Cornish-Fisher expansion.
fn student(freedom: u64) -> f64 {
    let (v, z2) = (freedom as f64, Z * Z);
    match freedom {
        1 => (std::f64::consts::PI * 0.475).tan(),
        2 => 0.95 * (2.0_f64 / (1.0 - 0.95 * 0.95)).sqrt(),
        _ => {
            let terms = [
                1.0,
                (z2 + 1.0) / 4.0,
                ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
                (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
                ((((79.0 * z2 + 776.0) * z2 + 1482.0) * z2 - 1920.0) * z2 - 945.0) / 92160.0,
            ];
            Z * terms.iter().rev().fold(0.0, |sum, term| sum / v + term)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_percentiles_are_those_of_the_tables() {
        for (freedom, tabled) in [
            (1, 12.706),
            (2, 4.303),
            (3, 3.182),
            (9, 2.262),
            (120, 1.980),
        ] {
            assert!(
                (super::student(freedom) / tabled - 1.0).abs() < 0.002,
                "{freedom}"
            );
        }
    }
}
