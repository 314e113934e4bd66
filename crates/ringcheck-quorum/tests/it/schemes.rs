//! The sets that each scheme builds.

use crate::{all_meet, analyse, build};
use ringcheck_base::{Budget, Finding, Limit};
use ringcheck_quorum::{BuildError, Construction, Scheme, SourceError};

#[test]
fn every_scheme_gives_sets_that_meet() {
    for &scheme in Scheme::ALL {
        let sizes = (1..=45).chain([133, 135, 200]);
        for built in sizes.filter_map(|n| scheme.build(n).ok()) {
            let (n, sets) = (built.quorums.n(), built.quorums.sets());
            assert!(all_meet(&built.quorums), "{scheme} {n}");
            assert!(
                sets.iter().all(|set| set.len() <= scheme.size_bound(n)),
                "{scheme} {n}"
            );
        }
    }
}

#[test]
fn a_square_grid_has_sets_of_two_roots_less_one() {
    for root in 1..12 {
        let sizes = analyse(&[&build(Scheme::Grid, root * root)]).sizes;
        assert_eq!((sizes.min, sizes.max), (2 * root - 1, 2 * root - 1));
    }
    assert_eq!(build(Scheme::Grid, 7).set(5), [2, 4, 5, 6]);
}

#[test]
fn the_triangles_of_ten() {
    let (a, b, c) = ([1, 3, 5, 8], [2, 3, 6, 9], [4, 5, 6, 10]);
    let (row, column) = ([7, 8, 9, 10], [1, 2, 4, 7]);
    let first = [a, b, b, c, c, c, row, row, row, row];
    let second = [column, column, a, column, a, b, column, a, b, c];
    assert_eq!(build(Scheme::Triangle1, 10).sets(), first);
    assert_eq!(build(Scheme::Triangle2, 10).sets(), second);
}

#[test]
fn the_triangles_can_be_used_in_turn() {
    for t in 1..12 {
        let n = t * (t + 1) / 2;
        let both = analyse(&[&build(Scheme::Triangle1, n), &build(Scheme::Triangle2, n)]);
        assert_eq!(both.intersection, Finding::Pass);
        assert_eq!(both.loads, vec![2 * t; n]);
    }
}

#[test]
fn the_first_triangle_is_mended_exactly_where_it_must_be() {
    for n in 1..=70 {
        let built = Scheme::Triangle1.build(n).unwrap();
        let Construction::Arrangement {
            mended_with,
            arrangement,
        } = built.construction
        else {
            panic!("a triangle is an arrangement");
        };
        let is_one_short = (2..12).any(|t| t * (t + 1) / 2 == n + 1);
        assert_eq!(mended_with.is_some(), is_one_short, "{n}");
        if let Some(bridge) = mended_with {
            let last_row = arrangement.rows.last().unwrap();
            assert_eq!(crate::shared(built.quorums.set(bridge), last_row), 0);
        }
    }
    assert_eq!(build(Scheme::Triangle1, 5).set(5), [3, 4, 5]);
}

#[test]
fn there_is_a_plane_of_every_prime_power_order() {
    for order in [1, 2, 3, 4, 5, 7, 8, 9, 11, 16, 25, 27, 32, 49, 101] {
        let analysis = analyse(&[&build(Scheme::Plane, order * order + order + 1)]);
        assert!(analysis.meet_exactly_once, "{order}");
        for spread in [analysis.sizes, analysis.load] {
            assert_eq!((spread.min, spread.max), (order + 1, order + 1));
        }
        assert_eq!(analysis.least_size, Some(order + 1));
        assert_eq!(analysis.systems[0].outsiders, []);
    }
    assert_eq!(build(Scheme::Plane, 3).set(1), [1, 2]);
    assert_eq!(build(Scheme::Plane, 7).set(1), [1, 2, 4]);
    assert_eq!(build(Scheme::Plane, 13).set(1), [1, 2, 4, 10]);
    assert_eq!(build(Scheme::Plane, 13).set(5), [1, 5, 6, 8]);
}

#[test]
fn a_size_that_cannot_be_served_names_the_nearest() {
    let cases = [
        (0, &[3][..]),
        (10, &[7, 13]),
        (43, &[31, 57]),
        (usize::MAX, &[98_283]),
    ];
    for (n, nearest) in cases {
        let nearest = nearest.to_vec();
        assert_eq!(Scheme::Plane.build(n), Err(BuildError::NoPlane { nearest }));
    }
    for (scheme, n) in [(Scheme::Grid, 0), (Scheme::All, 8193)] {
        assert_eq!(scheme.build(n), Err(BuildError::OutOfRange { scheme }));
    }
}

#[test]
fn sets_that_would_not_fit_are_not_built() {
    let build = |n| ringcheck_quorum::build(Scheme::Grid, n, &Budget::new(64 << 20, None));
    assert!(matches!(
        build(100_000),
        Err(SourceError::Limit(Limit::Memory { .. }))
    ));
    assert!(build(1000).is_ok());
}

/// The size of the cover, and whether it is proved smallest.
fn cover(n: usize) -> (usize, bool) {
    let built = Scheme::Cyclic.build(n).unwrap();
    let size = built.quorums.set(1).len();
    let proved = built.construction == Construction::Cover { lower_bound: size };
    (size, proved)
}

#[test]
fn small_difference_covers_are_smallest() {
    for n in 1..=31 {
        let size = match n {
            1 => 1,
            2 | 3 => 2,
            4..=7 => 3,
            8..=13 => 4,
            14..=19 | 21 => 5,
            29 | 30 => 7,
            _ => 6,
        };
        assert_eq!(cover(n), (size, true), "{n}");
    }
}

#[test]
fn large_difference_covers_are_small_and_say_what_is_proved() {
    assert_eq!(cover(133), (12, true));
    for n in (128..400).step_by(7).chain([1000, 2500]) {
        let (size, proved) = cover(n);
        assert!(size <= (3 * n / 2).isqrt() + 2 && !proved, "{n}");
        let analysis = analyse(&[&build(Scheme::Cyclic, n)]);
        assert_eq!(analysis.intersection, Finding::Pass, "{n}");
    }
}
