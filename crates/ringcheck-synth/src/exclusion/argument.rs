//! The symmetry argument, which covers every number of states.

use crate::VerifiedTable;
use ringcheck_cnf::Setting;
use ringcheck_proof::{Bundle, Certificate, Part, Refutation, Schedule, Symmetry};

/// The largest ring for which the argument has a certificate, which lists every process.
pub const MAX_LISTED: usize = 10_000_000;

/// The least period d >= 2 that divides `n` and for which n / d does not divide `k`. The argument
/// applies exactly if there is one. It takes up to the square root of `n` steps.
pub fn period(n: usize, k: usize) -> Option<usize> {
    // If n / d does not divide k, no multiple of it does. So the least period is a prime, and a
    // prime factor of n is at most its square root, or else what is left of n without those.
    let suits = |period| !k.is_multiple_of(n / period);
    let mut rest = n;
    for factor in 2..=n.isqrt() {
        if rest.is_multiple_of(factor) && suits(factor) {
            return Some(factor);
        }
        while rest.is_multiple_of(factor) {
            rest /= factor;
        }
    }
    (rest > 1 && suits(rest)).then_some(rest)
}

/// The certificate for a [`period`]: the classes of processes take their turns in order.
pub fn symmetry(n: usize, k: usize, period: usize) -> Symmetry {
    Symmetry {
        n,
        k,
        period,
        schedule: Schedule::Classes { n, period },
    }
}

/// One certificate for the argument, a table and refutations, as far as there are any.
pub(super) fn bundle(
    Setting { n, k, .. }: Setting,
    period: Option<usize>,
    table: Option<&VerifiedTable>,
    refutations: impl IntoIterator<Item = Refutation>,
) -> Option<Certificate> {
    let argument = period.filter(|_| n <= MAX_LISTED);
    let argument = argument.map(|period| Part::Symmetry(symmetry(n, k, period)));
    let table = table.map(|table| Part::Table(table.certificate()));
    let refutations = refutations.into_iter().map(Part::Refutation);
    Bundle::certificate(
        argument
            .into_iter()
            .chain(table)
            .chain(refutations)
            .collect(),
    )
}
