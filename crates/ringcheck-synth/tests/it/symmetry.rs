//! Where the symmetry argument applies.

use ringcheck_base::Budget;
use ringcheck_synth::{period, symmetry};

#[test]
fn the_least_period_is_found_and_its_certificate_is_valid() {
    for n in 2..=100 {
        for k in 1..=n {
            let valid =
                |&d: &usize| n % d == 0 && symmetry(n, k, d).check(&Budget::default()).is_ok();
            assert_eq!(period(n, k), (1..=n).find(valid), "n = {n}, k = {k}");
        }
    }
}

#[test]
fn for_two_privileges_it_leaves_the_primes_and_four() {
    let left: Vec<_> = (2..20).filter(|&n| period(n, 2).is_none()).collect();
    assert_eq!(left, [2, 3, 4, 5, 7, 11, 13, 17, 19]);
}
