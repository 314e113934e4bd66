//! Sets of configurations, listed up to rotation where that is a symmetry.
//!
//! Rotation maps the steps of a uniform ring, and their probabilities, to one another. So if it maps
//! a set to itself, then whatever is worked out for one configuration holds for its rotations.

use crate::mdp::{ProcessMask, States};
use crate::{Code, Mdp};
use ringcheck_base::Limit;
use ringcheck_model::Local;

/// A set of configurations.
#[derive(Clone, Debug, Default)]
pub struct Orbits {
    /// Each code stands for all its rotations, and is the least of them.
    pub(crate) rotations: bool,
    /// Ascending.
    pub(crate) codes: Vec<Code>,
}

impl Orbits {
    /// Whether each code in a [`Stage`](crate::Stage) of this set stands for all its rotations.
    pub fn up_to_rotation(&self) -> bool {
        self.rotations
    }

    /// The part that these codes stand for.
    pub(crate) fn part(&self, codes: impl Iterator<Item = Code>) -> Self {
        Self {
            rotations: self.rotations,
            codes: codes.collect(),
        }
    }
}

impl Mdp<'_> {
    /// These configurations, which must meet the model's `assume` lines, and not their rotations.
    pub fn exactly(&self, members: &mut dyn Iterator<Item = Vec<Local>>) -> Result<Orbits, Limit> {
        let mut codes = Vec::new();
        for x in members {
            if codes.len().is_multiple_of(8192) {
                self.budget.check()?;
            }
            codes.push(self.encode(&x));
        }
        codes.sort_unstable();
        Ok(Orbits {
            rotations: false,
            codes,
        })
    }

    /// The configurations that pass `test`. They must all meet the model's `assume` lines, and in a
    /// uniform ring, the test must not tell rotations apart.
    pub fn orbits(&self, test: &dyn Fn(&[Local]) -> bool) -> Result<Orbits, Limit> {
        let (n, rotations) = (self.n, self.tables.is_uniform());
        let (mut x, mut period, mut codes) = (States::default(), 1, Vec::new());
        // With rotations, this counts through the prefixes of necklaces alone, as Fredricksen,
        // Kessler and Maiorana do.
        for count in 0usize.. {
            if count % 8192 == 0 {
                self.budget.check()?;
            }
            if (!rotations || n % period == 0) && test(&x[..n]) {
                codes.push(self.encode(&x));
            }
            let can_rise =
                |&process: &usize| u32::from(x[process].0) + 1 < self.sites[process].states;
            let Some(raised) = (0..n).rfind(can_rise) else {
                break;
            };
            x[raised].0 += 1;
            period = raised + 1;
            for process in period..n {
                x[process] = if rotations {
                    x[process - period]
                } else {
                    Local(0)
                };
            }
        }
        Ok(Orbits { rotations, codes })
    }

    /// The different configurations that `code` stands for in `set`. In the kth, process i has the
    /// state that process i + k has in `code`.
    #[inline]
    pub(crate) fn orbit(&self, set: &Orbits, code: Code) -> impl Iterator<Item = Code> {
        // In a uniform ring, the slot of a configuration is the code of its next rotation.
        let next = move |&last: &Code| {
            Some(self.slot(last) as Code).filter(|&next| set.rotations && next != code)
        };
        std::iter::successors(Some(code), next)
    }

    /// The processes of the kth configuration of an [`orbit`](Self::orbit) that stand where these
    /// stand in the first.
    #[inline]
    pub(crate) fn rotate(&self, processes: ProcessMask, k: usize) -> ProcessMask {
        (processes >> k | processes << (self.n - k)) & self.everybody()
    }

    pub(crate) fn everybody(&self) -> ProcessMask {
        (1 << self.n) - 1
    }

    /// A dense array that has `value` everywhere.
    pub(crate) fn dense<T: Clone>(&self, value: T) -> Result<Vec<T>, Limit> {
        self.budget.admit((self.size * size_of::<T>()) as u64)?;
        Ok(vec![value; self.size])
    }

    /// Writes to each configuration of `set` the value for the index of its code.
    pub(crate) fn paint(
        &self,
        dense: &mut [u32],
        set: &Orbits,
        value: &dyn Fn(usize) -> u32,
    ) -> Result<(), Limit> {
        for (index, &code) in set.codes.iter().enumerate() {
            if index % 4096 == 0 {
                self.budget.check()?;
            }
            let value = value(index);
            self.orbit(set, code)
                .for_each(|code| dense[self.slot(code)] = value);
        }
        Ok(())
    }
}
