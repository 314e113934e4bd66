//! The known results of the built-in algorithms that an explicit search reaches.

use crate::{explicit, failing, instance};
use ringcheck_base::Fairness;
use ringcheck_model::{Daemon, Property};
use ringcheck_verify::Steps;

const LIVELOCK: [Property; 1] = [Property::NoLivelock];

fn worst_case(model: &str, n: usize, daemon: Daemon) -> usize {
    let report = explicit(&instance(model, n, &[]), |options| {
        (options.daemon, options.steps) = (daemon, true)
    });
    assert_eq!(failing(&report), []);
    match report.steps {
        Some(Steps::Bounded { worst_case, .. }) => worst_case,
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
