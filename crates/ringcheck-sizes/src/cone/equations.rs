//! Sparse Gaussian elimination in the integers.

use super::{LARGEST, LinearForm};
use crate::{Effort, Unproved};
use ringcheck_base::Limit;

/// Homogeneous equations, solved for some unknowns in terms of the others, which are free. Any
/// integers for the free ones give integers for the rest.
pub(super) struct Equations {
    /// A solution may name unknowns that were solved later. It is brought up to date when used.
    solutions: Vec<Option<LinearForm>>,
    /// About how many solutions name each unknown.
    uses: Vec<u32>,
}

impl Equations {
    pub fn new(unknowns: usize) -> Self {
        Self {
            solutions: vec![None; unknowns],
            uses: vec![1; unknowns],
        }
    }

    /// The number of unknowns, with those that [`Self::add`] has brought in.
    pub fn unknowns(&self) -> usize {
        self.solutions.len()
    }

    /// A positive multiple of `row`, in the free unknowns.
    pub fn reduce(&mut self, row: &LinearForm, effort: &Effort) -> Result<LinearForm, Limit> {
        for &(unknown, _) in &row.0 {
            self.update(unknown, effort)?;
        }
        Ok(self.substitute(row, effort)?.primitive())
    }

    /// Adds the equation that `row` is 0.
    pub fn add(&mut self, row: &LinearForm, effort: &Effort) -> Result<(), Limit> {
        loop {
            let row = self.reduce(row, effort)?;
            let cost = |&&(unknown, by): &&(u32, i64)| (by.abs(), self.uses[unknown as usize]);
            let Some(&(pivot, divisor)) = row.0.iter().min_by_key(cost) else {
                return Ok(());
            };
            let others = row.0.iter().filter(|term| term.0 != pivot);
            let mut terms: Vec<_> = others
                .map(|&(other, by)| (other, -(by / divisor)))
                .collect();
            // Where the division leaves remainders, this is a step of Euclid's algorithm: a new
            // unknown takes the pivot's place, and the other coefficients shrink.
            if divisor.abs() > 1 {
                terms.push((self.unknowns() as u32, 1));
                self.solutions.push(None);
                self.uses.push(0);
            }
            for &(other, _) in &terms {
                let more = self.uses[pivot as usize];
                self.uses[other as usize] = self.uses[other as usize].saturating_add(more);
            }
            self.solutions[pivot as usize] = Some(LinearForm::of(terms)?);
            if divisor.abs() == 1 {
                return Ok(());
            }
        }
    }

    /// Fills in the solved unknowns of `point`.
    pub fn complete(&mut self, mut point: Vec<i64>, effort: &Effort) -> Result<Vec<i64>, Limit> {
        for unknown in 0..self.unknowns() {
            self.update(unknown as u32, effort)?;
            let value =
                (self.solutions[unknown].as_ref()).map_or(point[unknown].into(), |s| s.at(&point));
            if value.abs() >= i128::from(LARGEST * LARGEST) {
                return Err(Limit::method(Unproved::Numbers));
            }
            point[unknown] = value as i64;
        }
        Ok(point)
    }

    /// Makes the solution for `unknown`, if it has one, name only free unknowns.
    fn update(&mut self, unknown: u32, effort: &Effort) -> Result<(), Limit> {
        if !self.is_stale(unknown) {
            return Ok(());
        }
        let mut stack = vec![unknown];
        while let Some(&top) = stack.last() {
            let solution = self.solutions[top as usize].as_ref().expect("it was stale");
            let waiting = stack.len();
            stack.extend(
                solution
                    .0
                    .iter()
                    .map(|term| term.0)
                    .filter(|&u| self.is_stale(u)),
            );
            if stack.len() == waiting {
                self.solutions[top as usize] = Some(self.substitute(solution, effort)?);
                stack.pop();
            }
        }
        Ok(())
    }

    fn is_stale(&self, unknown: u32) -> bool {
        let solved = |&(other, _): &(u32, i64)| self.solutions[other as usize].is_some();
        (self.solutions[unknown as usize].as_ref()).is_some_and(|row| row.0.iter().any(solved))
    }

    fn substitute(&self, row: &LinearForm, effort: &Effort) -> Result<LinearForm, Limit> {
        let mut terms = Vec::new();
        for &(unknown, by) in &row.0 {
            match &self.solutions[unknown as usize] {
                Some(solution) => terms.extend(solution.0.iter().map(|&(u, c)| (u, c * by))),
                None => terms.push((unknown, by)),
            }
        }
        effort.edges(4 + terms.len(), 0)?;
        LinearForm::of(terms)
    }
}
