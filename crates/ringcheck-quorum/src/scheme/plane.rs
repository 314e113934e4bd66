//! The projective plane of prime-power order q, as the shifts of one line.
//!
//! The plane's points are the triples over the field of q elements, up to a common factor. A
//! linear recurrence of depth 3 maps each triple to the next, and so maps lines to lines. If it
//! runs through all n = q^2 + q + 1 points before it returns, number the points in that order:
//! the shifts modulo n of any one line are then all the lines (Singer's theorem).

use super::field::{FiniteField, characteristic};
use crate::MAX_PROCESSES;
use itertools::{Itertools, iproduct};

fn points(order: usize) -> usize {
    order * order + order + 1
}

fn orders() -> impl Iterator<Item = usize> {
    let orders = (1..).take_while(|&q| points(q) <= MAX_PROCESSES);
    orders.filter(|&q| q == 1 || characteristic(q).is_some())
}

/// The order of the plane of `n` points, if it can be built.
pub(super) fn order(n: usize) -> Option<usize> {
    orders().find(|&q| points(q) == n)
}

/// The sizes of the planes next below and next above `n`.
pub(super) fn nearest(n: usize) -> Vec<usize> {
    let below = orders().map(points).filter(|&size| size < n).last();
    let above = orders().map(points).find(|&size| size > n);
    below.into_iter().chain(above).collect()
}

/// A line in ascending order, from 0. Each residue but 0 is one difference of its members.
pub(super) fn line(order: usize) -> Vec<usize> {
    if order == 1 {
        return vec![0, 1];
    }
    let (field, n) = (FiniteField::new(order), points(order));
    // The weight of the oldest term is not 0, so that the map has an inverse.
    let line = iproduct!(0..order, 0..order, 1..order)
        .find_map(|(newest, middle, oldest)| zeros(&field, [oldest, middle, newest], n))
        .expect("every finite field has a primitive cubic");
    least_equivalent(&line, n)
}

/// The numbers of the points on the line x = 0, if the recurrence visits all `n` points.
fn zeros(field: &FiniteField, weights: [usize; 3], n: usize) -> Option<Vec<usize>> {
    let mut point = [0, 0, 1];
    let mut line = Vec::new();
    for number in 0..n {
        match point {
            [0, 0, _] if number > 0 => return None,
            [0, _, _] => line.push(number),
            _ => {}
        }
        let terms = (0..3).map(|i| field.multiply(weights[i], point[i]));
        let next = terms.fold(0, |sum, term| field.add(sum, term));
        point = [point[1], point[2], next];
    }
    Some(line)
}

/// Multiplying by a unit and shifting keep the differences distinct. The least result is the one
/// that textbooks list, such as {0, 1, 3, 9}, whichever recurrence was found.
fn least_equivalent(line: &[usize], n: usize) -> Vec<usize> {
    let scaled = |factor: usize| {
        let sorted = line.iter().map(|d| d * factor % n).sorted_unstable();
        let mut members = sorted.collect_vec();
        // Only a unit leaves a difference of 1, and the least shift starts there.
        let next = |i: usize| members[(i + 1) % members.len()];
        let first = (0..members.len()).find(|&i| (members[i] + 1) % n == next(i))?;
        members.rotate_left(first);
        Some(members.iter().map(|d| (d + n - members[0]) % n).collect())
    };
    (1..n).filter_map(scaled).min().expect("1 is a unit")
}
