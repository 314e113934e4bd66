//! Decides what is in the legitimate set, whether it is declared or inferred.

use super::walk::{Ring, Sums, Test, Wanted};
use crate::Rejection;
use hashbrown::HashSet;
use ringcheck_base::Reservation;
use ringcheck_model::Local;

pub(super) struct Legitimate<'a> {
    ring: &'a Ring<'a>,
    /// Configurations that are known to be in an inferred L. No step leaves them.
    closed: HashSet<Vec<Local>>,
    memory: Reservation,
}

impl<'a> Legitimate<'a> {
    pub fn new(ring: &'a Ring<'a>) -> Result<Self, Rejection> {
        Ok(Self {
            ring,
            closed: HashSet::new(),
            memory: ring.budget.reserve(0)?,
        })
    }

    /// A configuration is in an inferred L if all that it reaches has the stated number of tokens.
    pub fn contains(&mut self, x: &[Local]) -> Result<bool, Rejection> {
        let ring = self.ring;
        if let Some(formula) = ring.tables.legitimacy() {
            return Ok(formula.holds(&ring.sums(x).terms.map(u32::from)[..formula.terms()]));
        }
        let mut reached = HashSet::new();
        let mut open = vec![x.to_vec()];
        while let Some(y) = open.pop() {
            if self.closed.contains(&y) || reached.contains(&y) {
                continue;
            }
            if Some(ring.sums(&y).tokens.into()) != ring.tables.spec().privileges {
                return Ok(false);
            }
            open.extend(ring.steps(&y).map(|(_, next)| next));
            reached.insert(y);
            ring.budget.check()?;
            let held = self.closed.len() + reached.len() + open.len();
            self.memory.resize((held * (2 * ring.n + 100)) as u64)?;
        }
        self.closed.extend(reached);
        Ok(true)
    }

    /// Visits each configuration `inside` L, or outside it, in which every process passes `every`
    /// and one passes `some`.
    pub fn each(
        &mut self,
        inside: bool,
        every: Test,
        some: Test,
        mut visit: impl FnMut(&mut Self, &[Local]) -> Result<(), Rejection>,
    ) -> Result<(), Rejection> {
        let ring = self.ring;
        let judge = |sums: &Sums, rest: usize| match ring.tables.legitimacy() {
            Some(formula) => {
                let (terms, low) = (formula.terms(), sums.terms.map(u32::from));
                let high = low.map(|low| low + rest as u32);
                formula
                    .decide(&low[..terms], &high[..terms])
                    .map(|holds| holds == inside)
            }
            // Tokens can only rule a configuration out of an inferred L. `contains` has the last word.
            None if inside => {
                let possible = usize::from(sums.tokens)..=usize::from(sums.tokens) + rest;
                let k = ring.tables.spec().privileges;
                k.is_none_or(|k| !possible.contains(&k)).then_some(false)
            }
            None => Some(true),
        };
        let wanted = Wanted {
            every,
            some,
            judge: &judge,
        };
        ring.each(&wanted, &mut |x| match self.contains(x)? == inside {
            true => visit(self, x),
            false => Ok(()),
        })
    }
}
