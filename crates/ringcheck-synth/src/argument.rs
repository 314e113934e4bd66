//! The symmetry argument, which covers every number of states.

use ringcheck_proof::Symmetry;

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
    let class = |first| (first..n).step_by(period).collect();
    Symmetry {
        n,
        k,
        period,
        schedule: (0..period).map(class).collect(),
    }
}
