//! The known results of the built-in algorithms that an explicit search reaches.

use crate::{explicit, failing, instance};
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{Daemon, Local, Process, Property, builtin};
use ringcheck_state::{Encoding, Radix};
use ringcheck_verify::{Measure, WorstCase};
use std::collections::HashMap;

const LIVELOCK: [Property; 1] = [Property::NoLivelock];

fn worst_case(model: &str, n: usize, daemon: Daemon) -> usize {
    let report = explicit(&instance(model, n, &[]), |options| {
        (options.daemon, options.steps) = (daemon, true)
    });
    assert_eq!(failing(&report), []);
    match report.measure(Measure::Steps).cloned() {
        Some(WorstCase::Bounded { worst_case, .. }) => worst_case,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_published_algorithm_livelocks_and_the_repaired_one_passes() {
    for (model, failures) in [
        ("kakugawa-yamashita", &LIVELOCK[..]),
        ("kakugawa-yamashita-repaired", &[]),
    ] {
        let instance = instance(model, 5, &[]);
        for fairness in [Fairness::Weak, Fairness::Strong] {
            let report = explicit(&instance, |options| options.fairness = fairness);
            assert_eq!(failing(&report), failures);
            assert_eq!(
                (report.configurations, report.legitimate),
                (248_832u32.into(), Some(120u32.into()))
            );
        }
        let unfair = explicit(&instance, |options| options.fairness = Fairness::Unfair);
        assert_eq!(failing(&unfair), [Property::NoLivelock, Property::Fairness]);
    }
}

#[test]
fn the_small_rings() {
    for (model, n, legitimate) in [
        ("kakugawa-yamashita-2", 2, 1u32),
        ("kakugawa-yamashita-3", 3, 6),
    ] {
        let report = explicit(&instance(model, n, &[]), |_| {});
        assert_eq!(
            (failing(&report), report.legitimate),
            (vec![], Some(legitimate.into()))
        );
    }
    assert_eq!(
        failing(&explicit(&instance("four-ring", 4, &[]), |_| {})),
        []
    );
    let three = instance("kakugawa-yamashita-3", 3, &[]);
    assert_eq!(
        failing(&explicit(&three, |options| options.fairness = Fairness::Unfair)),
        [Property::Fairness]
    );
    assert!(
        failing(&explicit(&three, |options| options.daemon = Daemon::Distributed))
            .contains(&LIVELOCK[0])
    );
}

#[test]
fn burns_pachl() {
    assert_eq!(
        [3, 5].map(|n| worst_case("burns-pachl", n, Daemon::Central)),
        [1, 62]
    );
    assert!(
        failing(&explicit(&instance("burns-pachl", 4, &[]), |_| {}))
            .contains(&Property::NoDeadlock)
    );
}

#[test]
fn worst_case_steps_of_dijkstras_rings() {
    let row = |model, daemon| [3, 4, 5, 6, 7, 8].map(|n| worst_case(model, n, daemon));
    assert_eq!(
        row("dijkstra-k-state", Daemon::Central),
        [2, 13, 24, 38, 55, 75]
    );
    assert_eq!(
        row("dijkstra-3-state", Daemon::Central),
        [1, 10, 22, 39, 57, 79]
    );
    assert_eq!(
        row("dijkstra-4-state", Daemon::Central),
        [2, 6, 12, 20, 30, 42]
    );
}

#[test]
fn worst_case_steps_under_the_distributed_daemon() {
    let row = [3, 4, 5, 6, 7, 8].map(|n| worst_case("dijkstra-k-state", n, Daemon::Distributed));
    assert_eq!(row, [3, 13, 24, 38, 55, 75]);
}

#[test]
fn k_state_with_too_few_states() {
    for n in 4..=6 {
        let livelocks = |fewer: usize, daemon| {
            let instance = instance(
                "dijkstra-k-state",
                n,
                &[("K".to_owned(), (n - fewer) as i64)],
            );
            failing(&explicit(&instance, |options| options.daemon = daemon))
        };
        assert_eq!(livelocks(1, Daemon::Central), []);
        assert_eq!(livelocks(1, Daemon::Distributed), LIVELOCK);
        assert_eq!(livelocks(2, Daemon::Central), LIVELOCK);
        assert_eq!(livelocks(2, Daemon::Distributed), LIVELOCK);
    }
}

#[test]
fn independent_set() {
    for n in 2..=10 {
        assert_eq!(
            failing(&explicit(&instance("independent-set", n, &[]), |_| {})),
            []
        );
    }
}

#[test]
fn the_published_livelock_is_one_component_of_2405_configurations() {
    let tables = instance("kakugawa-yamashita", 5, &[])
        .tabulate(&Budget::default())
        .unwrap();
    let (radix, mut edges) = (Radix::new(&[12; 5]).unwrap(), Vec::new());
    for code in 0..radix.bound() {
        let mut x = [Local(0); 5];
        radix.decode(code, &mut x);
        for i in Process::all(5) {
            for step in &tables.outcome(&x, i).moves {
                edges.push((code as u32, radix.replace(code, i, x[i], step.next) as u32));
            }
        }
    }
    let components = petgraph::algo::kosaraju_scc(&petgraph::Graph::<(), ()>::from_edges(edges));
    // The legitimate set is closed and has 120 members, so a larger component lies outside it.
    let large: Vec<usize> = components
        .iter()
        .map(Vec::len)
        .filter(|&size| size > 120)
        .collect();
    assert_eq!(large, [2405]);
}

#[test]
fn the_other_reading_of_the_legitimate_set_is_not_closed() {
    let source = builtin("kakugawa-yamashita").unwrap().source;
    let source = source.replace(
        "legitimate count",
        "legitimate all(!level || right.phase == 0) && count",
    );
    let report = explicit(&instance(&source, 5, &[]), |_| {});
    assert!(failing(&report).contains(&Property::Closure));
    assert_eq!(report.legitimate, Some(90u32.into()));
}

#[test]
fn both_algorithms_have_1536_deadlocks_at_nine() {
    for model in ["kakugawa-yamashita", "kakugawa-yamashita-repaired"] {
        let tables = instance(model, 9, &[])
            .tabulate(&Budget::default())
            .unwrap();
        let idle = |left, own, right| !tables.at(0).outcome(left, own, right).privileged();
        // A deadlock is a closed walk of nine steps from one pair of neighbours to the next.
        let after = |pair: u16| {
            (0..84)
                .filter(move |&s| idle(pair / 84, pair % 84, s))
                .map(move |s| pair % 84 * 84 + s)
        };
        let after: Vec<Vec<u16>> = (0..84 * 84).map(|pair| after(pair).collect()).collect();
        let closed = |start: u16| {
            let mut ways = HashMap::from([(start, 1u64)]);
            for _ in 0..9 {
                for (pair, count) in std::mem::take(&mut ways) {
                    for &next in &after[usize::from(pair)] {
                        *ways.entry(next).or_default() += count;
                    }
                }
            }
            ways.get(&start).copied().unwrap_or(0)
        };
        assert_eq!((0..84 * 84).map(closed).sum::<u64>(), 1536, "{model}");
    }
}
