//! The linear program of the weight rule: an integer point at which no row is positive, and as many
//! as can be are negative.
//!
//! Least squares tries to make every row at most -1. Where it cannot, its residuals are a
//! non-negative combination of rows that sums to nothing, so each row in it is 0 at every solution.
//! Those equations are solved exactly, which takes unknowns away and makes many rows alike, and the
//! search goes on in what is left. In the end all rows are negative, with room to round.
//!
//! Floating point only chooses. The point is checked in integers, and a row that is wrongly taken
//! for an equation makes the rule weaker, never unsound.

mod equations;
mod least_squares;

use crate::{Effort, Unproved};
use equations::Equations;
use hashbrown::HashSet;
use least_squares::Fit;
use ringcheck_base::Limit;

/// A linear form: unknowns in ascending order, with coefficients other than 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LinearForm(Vec<(u32, i64)>);

/// Coefficients stay below this, and values below its square, so no sum of products overflows.
const LARGEST: i64 = 1 << 24;

impl LinearForm {
    /// The sum of these terms.
    pub fn of(mut terms: Vec<(u32, i64)>) -> Result<Self, Limit> {
        terms.sort_unstable_by_key(|term| term.0);
        terms.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = kept.1.saturating_add(next.1);
            }
            same
        });
        terms.retain(|term| term.1 != 0);
        if terms
            .iter()
            .any(|term| !(-LARGEST..LARGEST).contains(&term.1))
        {
            return Err(Limit::method(Unproved::Numbers));
        }
        Ok(Self(terms))
    }

    /// Its value at `point`.
    pub fn at(&self, point: &[i64]) -> i128 {
        let product =
            |&(unknown, by): &(u32, i64)| i128::from(point[unknown as usize]) * i128::from(by);
        self.0.iter().map(product).sum()
    }

    /// The least positive multiple of it that has integer coefficients.
    fn primitive(mut self) -> Self {
        let gcd = |mut a: i64, &(_, mut b): &(u32, i64)| {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a.abs()
        };
        let divisor = self.0.iter().fold(0, gcd);
        if divisor > 1 {
            self.0.iter_mut().for_each(|term| term.1 /= divisor);
        }
        self
    }

    fn negated(&self) -> Self {
        Self(self.0.iter().map(|&(unknown, by)| (unknown, -by)).collect())
    }
}

/// A value for each of the `unknowns`, such that no row is positive and the most are negative.
pub(crate) fn interior_point(
    rows: &[LinearForm],
    unknowns: usize,
    effort: &Effort,
) -> Result<Vec<i64>, Limit> {
    let mut equations = Equations::new(unknowns);
    let mut open = rows.to_vec();
    loop {
        let reduced = open.iter().map(|row| equations.reduce(row, effort));
        open = reduced.collect::<Result<_, _>>()?;
        open.retain(|row| !row.0.is_empty());
        open.sort_unstable_by(|a, b| a.0.len().cmp(&b.0.len()).then_with(|| a.cmp(b)));
        open.dedup();
        let known: HashSet<_> = open.iter().collect();
        let opposed = |row: &&LinearForm| row.0[0].1 > 0 && known.contains(&row.negated());
        let mut zeros: Vec<_> = open.iter().filter(opposed).collect();
        if zeros.is_empty() {
            match least_squares::fit(&open, equations.unknowns(), effort)? {
                Fit::Zeros(indices) => zeros.extend(indices.iter().map(|&index| &open[index])),
                Fit::Negative(point) => {
                    let mut point = equations.complete(rounded(&point, &open)?, effort)?;
                    point.truncate(unknowns);
                    assert!(rows.iter().all(|row| row.at(&point) <= 0));
                    return Ok(point);
                }
            }
        }
        for row in zeros {
            equations.add(row, effort)?;
        }
    }
}

/// A small multiple of `point`, rounded, at which all `rows` are still negative.
fn rounded(point: &[f64], rows: &[LinearForm]) -> Result<Vec<i64>, Limit> {
    let round = |doublings| {
        let scaled = point.iter().map(|value| value * f64::from(1 << doublings));
        scaled.map(|value| value.round() as i64).collect::<Vec<_>>()
    };
    let fits = |point: &Vec<i64>| rows.iter().all(|row| row.at(point) < 0);
    (0..24)
        .map(round)
        .find(fits)
        .ok_or_else(|| Limit::method(Unproved::Numbers))
}

#[cfg(test)]
mod tests {
    use super::*;
    use ringcheck_base::Budget;

    /// Rows that are negative at a hidden point can be negative, and rows that sum to 0 cannot.
    #[test]
    fn exactly_the_rows_that_can_be_negative_are() {
        let budget = Budget::default();
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut hidden: Vec<_> = (0..12).map(|_| rng.i64(-3..=3)).collect();
            hidden[0] = 1;
            let mut row = |value: i64| {
                let mut terms: Vec<_> = (0..3).map(|_| (rng.u32(..12), rng.i64(-4..=4))).collect();
                let rest = LinearForm::of(terms.clone()).unwrap().at(&hidden) as i64;
                terms.push((0, value - rest));
                LinearForm::of(terms).unwrap()
            };
            let mut rows: Vec<_> = (0..20).map(|index| row(-1 - index % 3)).collect();
            for _ in 0..seed % 5 {
                let (a, b) = (row(0), row(0));
                let sum = LinearForm::of([&a.0[..], &b.0].concat()).unwrap();
                rows.extend([a, b, sum.negated()]);
            }
            let point = interior_point(&rows, 12, &Effort::new(1 << 30, &budget)).unwrap();
            for (index, row) in rows.iter().enumerate() {
                assert_eq!(
                    row.at(&point).signum(),
                    -i128::from(index < 20),
                    "seed {seed}"
                );
            }
        }
    }
}
