//! Tests of the schemes, the file format, the checks and the protocols.

mod checks;
mod files;
mod protocols;
mod schemes;

use ringcheck_base::Budget;
use ringcheck_quorum::{Analysis, Process, Quorums, Scheme, check};

/// The plane of 13 with its lines in lexicographic order.
const SLIDES: &str = "1 2 3 4\n1 5 6 7\n1 8 9 10\n1 11 12 13\n2 5 8 11\n2 6 9 12\n2 7 10 13\n\
                      3 5 10 12\n3 6 8 13\n3 7 9 11\n4 5 9 13\n4 6 10 11\n4 7 8 12\n";

fn build(scheme: Scheme, n: usize) -> Quorums {
    scheme.build(n).unwrap().quorums
}

fn analyse(systems: &[&Quorums]) -> Analysis {
    let everyone: Vec<_> = systems[0].processes().collect();
    check(systems, &everyone, &Budget::default())
}

/// `n` sets of 1 to `largest` members.
fn random_system(rng: &mut fastrand::Rng, n: usize, largest: usize) -> Quorums {
    let mut set = || {
        let size = rng.usize(1..=largest);
        rng.choose_multiple(1..=n as Process, size)
    };
    Quorums::new((0..n).map(|_| set()).collect()).unwrap()
}

fn shared(a: &[Process], b: &[Process]) -> usize {
    a.iter().filter(|member| b.contains(member)).count()
}

fn all_meet(quorums: &Quorums) -> bool {
    let sets = quorums.sets();
    sets.iter().all(|a| sets.iter().all(|b| shared(a, b) > 0))
}
