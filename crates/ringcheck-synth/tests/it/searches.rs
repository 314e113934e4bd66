//! The known answers, the certificates of the searches, and their limits.

use crate::{certify, no_stutter, unfair, weak};
use ringcheck_base::{Budget, Fairness, Limit};
use ringcheck_cnf::Encoding;
use ringcheck_proof::{Certificate, Refutation, Rejection};
use ringcheck_synth::{Reach, climb, climb_periodic, search};
use std::time::Duration;

#[test]
fn the_fewest_states_are_the_known_ones() {
    // `None` stands for more than 3.
    for (n, k, fewest) in [
        (2, 2, [Some(1), Some(2), Some(1)]),
        (3, 2, [Some(2), Some(2), Some(2)]),
        (4, 2, [Some(3), Some(4), None]),
        (5, 2, [Some(3), Some(4), None]),
        (3, 1, [Some(2), Some(2), Some(2)]),
        (5, 1, [Some(3), Some(3), Some(3)]),
    ] {
        for (setting, fewest) in [weak(n, k), no_stutter(n, k), unfair(n, k)]
            .into_iter()
            .zip(fewest)
        {
            let reach = fewest.map_or(Reach::Through(3), |_| Reach::Fewest);
            let found = climb(setting, reach, &Budget::default());
            assert_eq!(
                found.table.as_ref().map(|t| t.states()),
                fewest,
                "{setting}"
            );
            assert_eq!(found.refuted_states(), fewest.unwrap_or(4) - 1, "{setting}");
            if let Some(table) = found.table {
                certify(setting, &table).unwrap();
            }
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for problem in [weak(5, 2), weak(6, 2), unfair(4, 2)].map(|setting| setting.with_states(3)) {
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            (pool.unwrap()).install(|| search(problem, u64::MAX, &Budget::default()))
        });
        assert!(matches!(one, Ok(Some(_))) && one == two && one == five);
    }
}

#[test]
fn a_limit_is_never_taken_for_a_refutation() {
    let problem = weak(6, 2).with_states(3);
    assert_eq!(search(problem, 1000, &Budget::default()), Ok(None));
    let late = Budget::new(1 << 30, Some(Duration::ZERO));
    assert_eq!(
        search(problem, u64::MAX, &late),
        Err(Limit::Time(Duration::ZERO))
    );
    let small = Budget::new(2 << 20, None);
    let found = climb_periodic(weak(6, 2), 2, 20, &small);
    assert!((2..8).contains(&found.refuted_states()));
    assert!(matches!(found.stopped, Some((_, Limit::Memory { .. }))));
}

#[test]
fn a_refutation_proves_only_what_it_was_made_for() {
    let budget = Budget::default();
    let whole = climb(unfair(4, 2), Reach::Through(3), &budget)
        .refutation
        .unwrap();
    let periodic = climb_periodic(weak(6, 2), 2, 3, &budget)
        .refutation
        .unwrap();
    type Damage = fn(&mut Refutation);
    let damages: [(&Refutation, Damage); 10] = [
        (&whole, |r| r.problem.setting.fairness = Fairness::Weak),
        (&whole, |r| r.problem.setting.fairness = Fairness::Strong),
        (&whole, |r| r.problem.states = 4),
        (&whole, |r| r.loops[0].turns.clear()),
        (&whole, |r| r.loops.reverse()),
        (&whole, |r| r.encoding_version = 2),
        (&whole, |r| r.encoding = Encoding::Periodic(2)),
        (&periodic, |r| r.problem.setting.n = 4),
        (&periodic, |r| r.problem.setting.k = 3),
        (&periodic, |r| r.proof = Default::default()),
    ];
    for (index, (refutation, damage)) in damages.into_iter().enumerate() {
        let text = Certificate::Refutation(refutation.clone()).to_string();
        let Ok(Certificate::Refutation(mut read)) = Certificate::parse(&text) else {
            panic!("{text}");
        };
        assert_eq!(&read, refutation);
        read.check(&budget).unwrap();
        damage(&mut read);
        assert!(
            matches!(read.check(&budget), Err(Rejection::Invalid(_))),
            "damage {index}"
        );
    }
}
