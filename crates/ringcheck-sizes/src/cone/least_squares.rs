//! Minimises the sum over the rows of max(0, row + 1) squared, by conjugate gradients.

use super::LinearForm;
use crate::Effort;
use ringcheck_base::{Interner, Jagged, Limit};

/// The search is over once the squared gradient is this small.
const FLAT: f64 = 1e-9;
/// A residual that is this share of the largest is not an error of the search.
const CLEAR: f64 = 0.02;

/// An index and a factor.
type Coefficient = (u32, f64);

/// What least squares finds.
pub(super) enum Fit {
    /// Every row is negative here.
    Negative(Vec<f64>),
    /// These rows, one or more, are 0 wherever none is positive.
    Zeros(Vec<usize>),
}

pub(super) fn fit(rows: &[LinearForm], unknowns: usize, effort: &Effort) -> Result<Fit, Limit> {
    let (matrix, columns) = scaled(rows);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let zeros = || vec![0.0; columns.len()];
    let (mut point, mut direction, mut gradient, mut previous) =
        (zeros(), zeros(), zeros(), zeros());
    let mut residuals = vec![1.0; rows.len()];
    let mut slopes = vec![0.0; rows.len()];
    loop {
        effort.spend(2 * matrix.items().len() + 16 * rows.len() + 8 * columns.len())?;
        std::mem::swap(&mut gradient, &mut previous);
        gradient.fill(0.0);
        let mut largest = 0f64;
        for (row, &residual) in matrix.lists().zip(&residuals) {
            if residual > 0.0 {
                largest = largest.max(residual);
                (row.iter()).for_each(|&(column, by)| gradient[column as usize] += by * residual);
            }
        }
        if largest < 0.5 {
            let mut unscaled = vec![0.0; unknowns];
            for (&(unknown, scale), value) in columns.iter().zip(point) {
                unscaled[unknown as usize] = value * scale;
            }
            return Ok(Fit::Negative(unscaled));
        }
        let steepness = dot(&gradient, &gradient);
        if steepness < FLAT {
            let clear = |&row: &usize| residuals[row] > CLEAR * largest;
            return Ok(Fit::Zeros((0..rows.len()).filter(clear).collect()));
        }
        // Polak and Ribière's direction.
        let carried = (steepness - dot(&gradient, &previous)) / dot(&previous, &previous).max(FLAT);
        for (direction, gradient) in direction.iter_mut().zip(&gradient) {
            *direction = carried.max(0.0) * *direction - gradient;
        }
        for (slope, row) in slopes.iter_mut().zip(matrix.lists()) {
            *slope = row
                .iter()
                .map(|&(column, by)| by * direction[column as usize])
                .sum();
        }
        let length = line_search(&residuals, &slopes);
        for (values, changes) in [(&mut point, &direction), (&mut residuals, &slopes)] {
            values
                .iter_mut()
                .zip(changes)
                .for_each(|(value, change)| *value += length * change);
        }
    }
}

/// The rows over the unknowns that they name, with rows and then columns scaled to length 1, and
/// the unknown and the scale of each column.
fn scaled(rows: &[LinearForm]) -> (Jagged<Coefficient>, Vec<Coefficient>) {
    let length = |row: &LinearForm| {
        row.0
            .iter()
            .map(|t| (t.1 as f64).powi(2))
            .sum::<f64>()
            .sqrt()
    };
    let (mut columns, mut squares) = (Interner::default(), Vec::new());
    for row in rows {
        let length = length(row);
        for &(unknown, by) in &row.0 {
            let column = columns.number(unknown) as usize;
            squares.resize(columns.len(), 0.0);
            squares[column] += (by as f64 / length).powi(2);
        }
    }
    let scales: Vec<_> = squares.iter().map(|square| square.sqrt().recip()).collect();
    let mut matrix = Jagged::new();
    for row in rows {
        let length = length(row);
        matrix.push_list(row.0.iter().map(|&(unknown, by)| {
            let column = columns.number(unknown);
            (column, by as f64 / length * scales[column as usize])
        }));
    }
    (
        matrix,
        columns.into_keys().into_iter().zip(scales).collect(),
    )
}

/// How far to go along `slopes`, by Newton's method. The sum is quadratic between the points at
/// which a residual changes sign, so a few steps come close.
fn line_search(residuals: &[f64], slopes: &[f64]) -> f64 {
    let (mut length, mut low, mut high) = (0.0, 0.0, f64::INFINITY);
    for _ in 0..30 {
        let (mut first, mut second) = (0.0, 0.0);
        for (residual, slope) in residuals.iter().zip(slopes) {
            let there = residual + length * slope;
            let slope = if there > 0.0 { *slope } else { 0.0 };
            first += there * slope;
            second += slope * slope;
        }
        if second == 0.0 {
            break;
        }
        *(if first < 0.0 { &mut low } else { &mut high }) = length;
        let change = -first / second;
        if change.abs() <= 0.01 * length {
            return length + change;
        }
        length += change;
        if length <= low || high <= length {
            length = low.midpoint(high.min(2.0 * low + 1.0));
        }
    }
    length
}
