//! One step of the ring, applied to a value for every configuration.
//!
//! For each configuration of a set and each joint choice of the daemon, a step gives the mean of the
//! values over the outcomes. Only then does the caller take the best choice, so the daemon never
//! sees a coin of the step. No matrix is built, and no result depends on the number of threads.

mod contraction;

use crate::choice::movers;
use crate::mdp::ProcessMask;
use crate::{Mdp, Orbits};
use contraction::Contraction;
use rayon::prelude::*;
use ringcheck_base::Limit;
use std::ops::ControlFlow;

/// The configurations that are looked at to choose a method.
const SAMPLE: usize = 256;
/// About how many outcomes a thread takes in one go.
const GRAIN: f64 = 32768.0;

/// What a step can take the mean of.
pub(crate) trait Quantity: Copy + Default + Send + Sync {
    /// Its part in a mean.
    fn weigh(self, probability: f64) -> Self;
    /// Two parts together. The default value changes nothing.
    fn join(self, other: Self) -> Self;
}

impl Quantity for f64 {
    #[inline(always)]
    fn weigh(self, probability: f64) -> Self {
        self * probability
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        self + other
    }
}

/// A set of marks. Its mean has the marks of every outcome, however unlikely.
impl Quantity for u32 {
    #[inline(always)]
    fn weigh(self, _: f64) -> Self {
        self
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        self | other
    }
}

/// Makes one value of the movers and the values of all choices, given the index of their
/// configuration in the set.
pub(crate) type Combine<'a, T> = &'a (dyn Fn(usize, &[ProcessMask], &[T]) -> T + Sync);

/// The step from the configurations of one set.
pub(crate) struct MeanStep<'a, T> {
    mdp: &'a Mdp<'a>,
    set: &'a Orbits,
    /// The mean number of outcomes that a configuration has.
    transitions: f64,
    /// It is there if it costs less than going through the outcomes.
    contraction: Option<Contraction<'a, T>>,
    /// About how many outcomes could be gone through in the time of one step.
    pub cost: f64,
}

impl<'a, T: Quantity> MeanStep<'a, T> {
    pub fn new(mdp: &'a Mdp<'a>, set: &'a Orbits) -> Self {
        let mut rng = fastrand::Rng::with_seed(0);
        let sample = (0..SAMPLE.min(set.codes.len())).filter_map(|_| rng.choice(&set.codes));
        let sample: Vec<_> = sample.copied().collect();
        let transitions = sample.iter().map(|&code| mdp.situation(code).transitions());
        let transitions = transitions.sum::<f64>() / sample.len().max(1) as f64;
        let listing = set.codes.len() as f64 * (transitions + mdp.n as f64);
        let contracting = match mdp.steps.several {
            true => contraction::cost(mdp, set, &sample),
            false => f64::INFINITY,
        };
        Self {
            mdp,
            set,
            transitions,
            contraction: (contracting < listing).then(|| Contraction::new(mdp)),
            cost: listing.min(contracting),
        }
    }

    /// Writes to `results` what `decide` makes of each configuration of the set.
    pub fn apply(&self, dense: &[T], results: &mut [T], decide: Combine<T>) -> Result<(), Limit> {
        match &self.contraction {
            Some(contraction) => contraction.apply(&self.set.codes, dense, results, decide),
            None => self.list_outcomes(dense, results, decide),
        }
    }

    fn list_outcomes(
        &self,
        dense: &[T],
        results: &mut [T],
        decide: Combine<T>,
    ) -> Result<(), Limit> {
        let length = (GRAIN / (self.transitions + self.mdp.n as f64)).ceil() as usize;
        let chunks = results.par_chunks_mut(length).enumerate();
        chunks.try_for_each(|(chunk, results)| {
            self.mdp.budget.check()?;
            let (mut sets, mut values) = (Vec::new(), Vec::new());
            for (index, result) in (chunk * length..).zip(results) {
                let situation = self.mdp.situation(self.set.codes[index]);
                sets.clear();
                values.clear();
                situation.choices(&mut |choice| {
                    sets.push(movers(choice));
                    values.push(situation.value(choice, dense));
                    ControlFlow::Continue(())
                })?;
                *result = decide(index, &sets, &values);
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ringcheck_base::Budget;
    use ringcheck_model::{Daemon, Model};

    /// The second and the third are large enough to be shared among threads.
    #[test]
    fn contracting_gives_each_choice_the_value_that_listing_does() {
        let uneven = "var x: 0..2  var x at 1: 0..1
            rule A: x != right.x -> { 1 + left.x: x := 0 | 2: x := random(0..1) }
            rule B at 0: x == left.x -> x := (x + 1) % 3";
        let colours = "var x: 0..2  rule A: x == left.x && x == right.x -> x := random(0..2)";
        let one_way = "var x: 0..1  rule A: x < left.x -> { 3: x := 0 | 7: x := 1 }";
        for (rules, sizes) in [(uneven, &[2, 3, 6][..]), (colours, &[11]), (one_way, &[17])] {
            let model = Model::parse("", &format!("model m {rules} privileges 1")).unwrap();
            for (&n, &daemon) in itertools::iproduct!(sizes, Daemon::ALL) {
                let (instance, budget) = (model.instantiate(n, &[]).unwrap(), Budget::default());
                let tables = instance.tabulate(&budget).unwrap();
                let mdp = Mdp::new(&instance, &tables, daemon, &budget).unwrap();
                if !mdp.steps.several {
                    continue;
                }
                let set = mdp
                    .orbits(&|x| x.iter().map(|state| state.0).sum::<u16>() % 3 != 1)
                    .unwrap();
                let mut rng = fastrand::Rng::with_seed(1);
                let dense: Vec<f64> = (0..mdp.size).map(|_| rng.f64()).collect();
                let digest = |index: usize, sets: &[ProcessMask], values: &[f64]| {
                    let parts = sets.iter().zip(values).zip(1..);
                    let parts = parts.map(|((&set, value), k)| f64::from(set % 7 + k) * value);
                    parts.sum::<f64>() + index as f64
                };
                let [mut listed, mut contracted] = [(); 2].map(|()| vec![0.0; set.codes.len()]);
                let step = MeanStep::new(&mdp, &set);
                step.list_outcomes(&dense, &mut listed, &digest).unwrap();
                Contraction::new(&mdp)
                    .apply(&set.codes, &dense, &mut contracted, &digest)
                    .unwrap();
                for (a, b) in listed.iter().zip(contracted) {
                    assert!((a - b).abs() <= 1e-12 * a, "{rules} {n} {daemon}");
                }
            }
        }
    }
}
