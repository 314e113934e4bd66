//! The analysis of sets, against brute force.

use crate::{SLIDES, all_meet, analyse, build, random_system, shared};
use itertools::Itertools;
use ringcheck_base::{Budget, Finding, Verdict};
use ringcheck_quorum::{Process, Quorums, Scheme, SetName, check};
use std::time::Duration;

#[test]
fn the_plane_in_lexicographic_order() {
    let plane: Quorums = SLIDES.parse().unwrap();
    let analysis = analyse(&[&plane]);
    assert!(analysis.meet_exactly_once);
    assert_eq!((analysis.messages.min, analysis.messages.max), (12, 12));
    let system = &analysis.systems[0];
    assert_eq!(system.outsiders, [2, 3, 4, 8, 9, 10, 11, 12, 13]);
    assert!(matches!(system.reassignment, Ok(Some(_))));
    assert_eq!(system.cycle.as_ref().unwrap().requesters.len(), 3);
}

#[test]
fn random_systems_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut seen = [[false; 2]; 3];
    for _ in 0..3000 {
        let n = rng.usize(1..=6);
        let quorums = random_system(&mut rng, n, n);
        let analysis = analyse(&[&quorums]);
        assert_eq!(analysis.intersection == Finding::Pass, all_meet(&quorums));
        if let Finding::Fail([a, b]) = analysis.intersection {
            assert_eq!(shared(quorums.set(a.process), quorums.set(b.process)), 0);
        }
        let mut pairs = quorums.sets().iter().tuple_combinations();
        let once = pairs.all(|(a, b)| shared(a, b) == 1);
        assert_eq!(analysis.meet_exactly_once, once);

        let suits = |dealt: &[Process]| (1..).zip(dealt).all(|(i, &set)| quorums.asks(set, i));
        let system = &analysis.systems[0];
        let dealt = system.reassignment.clone().unwrap();
        let possible = quorums.processes().permutations(n).any(|p| suits(&p));
        assert_eq!(dealt.is_some(), possible && !system.outsiders.is_empty());
        assert!(dealt.is_none_or(|dealt| suits(&dealt) && dealt.iter().all_unique()));

        if let Some(cycle) = &system.cycle {
            assert!(cycle.requesters.iter().all_unique() && cycle.arbiters.iter().all_unique());
            let neighbours = cycle.requesters.iter().circular_tuple_windows();
            for ((&a, &b), &arbiter) in neighbours.zip_eq(&cycle.arbiters) {
                assert!(a != b && quorums.asks(a, arbiter) && quorums.asks(b, arbiter));
            }
        }
        for (seen, fact) in seen.iter_mut().zip([all_meet(&quorums), once, possible]) {
            seen[usize::from(fact)] = true;
        }
    }
    assert_eq!(seen, [[true; 2]; 3]);
}

#[test]
fn one_disjoint_pair_is_found_wherever_it_is() {
    for (a, b) in [(1, 2), (64, 65), (1024, 1025), (3, 2100), (2099, 2100)] {
        let mut sets = vec![vec![1, 2]; 2100];
        (sets[a as usize - 1], sets[b as usize - 1]) = (vec![1], vec![2]);
        let pair = [a, b].map(|process| SetName { system: 0, process });
        let analysis = analyse(&[&Quorums::new(sets).unwrap()]);
        assert_eq!(analysis.intersection, Finding::Fail(pair));
    }
}

#[test]
fn the_shifts_of_a_set_meet_only_if_it_covers_every_difference() {
    for (size, verdict) in [(1050, Verdict::Fail), (1051, Verdict::Pass)] {
        let shift = |i: Process| (i..i + size).map(|member| member % 2100 + 1).collect();
        let shifts = Quorums::new((0..2100).map(shift).collect()).unwrap();
        assert_eq!(analyse(&[&shifts]).intersection.verdict(), verdict);
    }
}

#[test]
fn two_good_systems_may_not_mix() {
    let analysis = analyse(&[&build(Scheme::Central, 7), &build(Scheme::Plane, 7)]);
    let pair = [(0, 1), (1, 2)].map(|(system, process)| SetName { system, process });
    assert_eq!(analysis.intersection, Finding::Fail(pair));
}

#[test]
fn a_limit_gives_unknown() {
    let plane = build(Scheme::Plane, 13);
    for budget in [
        Budget::new(9, None),
        Budget::new(1 << 20, Some(Duration::ZERO)),
    ] {
        let analysis = check(&[&plane], &[1], &budget);
        assert_eq!(analysis.intersection.verdict(), Verdict::Unknown);
        assert!(!analysis.meet_exactly_once);
    }
}
