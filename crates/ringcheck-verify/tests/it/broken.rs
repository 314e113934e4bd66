//! Each property fails on a small model made to break it, and limits give `unknown`.

use crate::{as_if_large, explicit, failing, instance};
use ringcheck_base::{Budget, Fairness, Finding, Limit, Verdict};
use ringcheck_model::{Daemon, Property};
use ringcheck_verify::{Engine, Measure, Options, WorstCase, verify};
use std::time::Duration;

/// Checks that `property` alone fails, with a trace of this many steps.
fn breaks(property: Property, steps: usize, n: usize, rest: &str) {
    let instance = instance(&format!("model broken var x: 0..1 {rest}"), n, &[]);
    let options = Options {
        engine: Engine::Explicit,
        ..Options::for_model(instance.model())
    };
    for variant in 0..3 {
        let report = as_if_large(&instance, &options, variant).unwrap();
        assert_eq!(failing(&report), [property]);
        let found = report.finding(property).unwrap().counterexample().unwrap();
        assert_eq!(found.trace.steps.len(), steps);
    }
}

#[test]
fn each_property_fails_by_itself() {
    use Property::*;
    breaks(
        NoDeadlock,
        0,
        3,
        "rule Drop: x == 1 -> x := 0 legitimate all(x == 0)",
    );
    breaks(
        Closure,
        1,
        3,
        "rule Flip at 0: true -> x := 1 - x legitimate all(i != 0 || x == 0)",
    );
    breaks(
        NoLivelock,
        2,
        3,
        "rule Flip at 0: true -> x := 1 - x legitimate false",
    );
    breaks(
        NoLivelock,
        3,
        3,
        "rule Wait: true -> skip daemon central weak legitimate false",
    );
    breaks(
        NoLivelock,
        6,
        3,
        "rule Flip: true -> x := 1 - x daemon central strong legitimate false",
    );
    breaks(
        Exclusion,
        0,
        3,
        "rule Wait: true -> skip privileges 2 legitimate true",
    );
    breaks(Fairness, 1, 3, "rule Wait at 1: true -> skip privileges 1");
    breaks(
        Silence,
        0,
        3,
        "rule Drop: x == 1 -> x := 0 silent legitimate true",
    );
    breaks(
        Liveness,
        2,
        3,
        "rule Flip at 0: true -> x := 1 - x live x == 1 legitimate true",
    );
}

/// Process 0 blinks until process 1, which is privileged only while the light is on, stops it.
#[test]
fn each_fairness_permits_less_than_the_last() {
    let failures = |guard: &str| {
        let source = format!(
            "model blink var x: 0..1 rule Blink at 0: right.x == 0 -> x := 1 - x
             rule Stop at 1: x == 0 && {guard} -> x := 1 silent legitimate all(i != 1 || x == 1)"
        );
        let instance = instance(&source, 14, &[]);
        [Fairness::Unfair, Fairness::Weak, Fairness::Strong].map(|fairness| {
            failing(&explicit(&instance, |options| options.fairness = fairness)).len()
        })
    };
    assert_eq!(failures("true"), [1, 0, 0]);
    assert_eq!(failures("left.x == 1"), [1, 1, 0]);
}

/// Two processes that are not neighbours blink. Apart, their moves pass through `x0 != x2`.
#[test]
fn a_livelock_that_needs_distant_processes_to_move_together() {
    let livelocks = |rest: &str, daemon| {
        let source =
            format!("model pair var x: 0..1 rule Blink at {{0, 2}}: true -> x := 1 - x {rest}");
        let report = explicit(&instance(&source, 4, &[]), |options| {
            options.daemon = daemon
        });
        failing(&report).contains(&Property::NoLivelock)
    };
    // L is not closed, and every move of one process alone leads into it.
    let open = "legitimate any(i == 1 && left.x != right.x)";
    // L is closed, but a move of one alone privileges process 1, which must then enter it.
    let owed = "rule Stop at 1: x == 0 && left.x != right.x -> x := 1 daemon central strong
                legitimate any(i == 1 && x == 1)";
    for rest in [open, owed] {
        assert!(livelocks(rest, Daemon::Distributed));
        assert!(!livelocks(rest, Daemon::Central));
    }
}

#[test]
fn a_limit_is_never_a_pass() {
    let run = |n, budget| {
        let instance = instance("dijkstra-3-state", n, &[]);
        let options = Options {
            engine: Engine::Explicit,
            steps: true,
            ..Options::for_model(instance.model())
        };
        let report = verify(&instance, &options, &budget).unwrap();
        assert_eq!(report.verdict(), Verdict::Unknown);
        assert!(matches!(
            report.measure(Measure::Steps).cloned(),
            Some(WorstCase::Unknown(_))
        ));
        report.finding(Property::NoLivelock).unwrap().clone()
    };
    assert!(matches!(
        run(30, Budget::default()),
        Finding::Unknown(Limit::Memory { .. })
    ));
    assert!(matches!(
        run(100, Budget::default()),
        Finding::Unknown(Limit::Method(_))
    ));
    assert!(matches!(
        run(210, Budget::default()),
        Finding::Unknown(Limit::Method(_))
    ));
    let no_time = Budget::new(1 << 30, Some(Duration::ZERO));
    assert!(matches!(run(8, no_time), Finding::Unknown(Limit::Time(_))));
}

#[test]
fn too_little_memory_never_changes_a_verdict() {
    let instance = instance("kakugawa-yamashita", 5, &[]);
    let options = Options {
        engine: Engine::Explicit,
        ..Options::for_model(instance.model())
    };
    let verdicts = (10..26).map(|log| {
        verify(&instance, &options, &Budget::new(1 << log, None))
            .unwrap()
            .verdict()
    });
    let mut verdicts: Vec<Verdict> = verdicts.collect();
    verdicts.dedup();
    assert_eq!(verdicts, [Verdict::Unknown, Verdict::Fail]);
}
