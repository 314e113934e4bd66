//! The reduction on rings that are too large to enumerate, its limits, and the choice of engine.

use crate::{failing, instance};
use num_bigint::BigUint;
use ringcheck_base::{Budget, Fairness, Finding, Limit, Verdict};
use ringcheck_model::Property::{self, Closure, NoDeadlock, NoLivelock};
use ringcheck_model::{Daemon, Instance};
use ringcheck_verify::{Coverage, Engine, Measure, Options, Reduction, Report, WorstCase, verify};
use std::time::Duration;

const PUBLISHED: &str = "kakugawa-yamashita";
const REPAIRED: &str = "kakugawa-yamashita-repaired";

fn run(instance: &Instance, budget: &Budget, change: impl FnOnce(&mut Options)) -> Report {
    let mut options = Options::for_model(instance.model());
    change(&mut options);
    verify(instance, &options, budget).unwrap()
}

fn auto(model: &str, n: usize) -> Report {
    run(&instance(model, n, &[]), &Budget::default(), |_| {})
}

fn reduce(model: &str, n: usize, change: impl FnOnce(&mut Options)) -> Report {
    run(&instance(model, n, &[]), &Budget::default(), |options| {
        options.engine = Engine::Reduce;
        change(options);
    })
}

fn figures(report: &Report) -> &Reduction {
    match &report.coverage {
        Coverage::Reduced(reduction) => reduction,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn is_unknown(report: &Report, property: Property, because: &str) {
    match report.finding(property) {
        Some(Finding::Unknown(limit)) => assert!(limit.to_string().contains(because), "{limit}"),
        other => panic!("{other:?}"),
    }
}

/// The source of a built-in model, without its `legitimate` statement.
fn inferred(name: &str) -> String {
    let source = ringcheck_model::builtin(name).unwrap().source;
    source[..source.find("\nlegitimate").unwrap()].to_owned()
}

#[test]
fn the_repaired_algorithm_leaves_a_small_residual() {
    for (n, legitimate, before, after, visited) in [
        (5, 120u32, 1344, 61, 336),
        (7, 420, 58_880, 97, 3792),
        (11, 1980, 2_912_688, 169, 810_837),
    ] {
        let report = reduce(REPAIRED, n, |_| {});
        assert_eq!(
            (failing(&report), &report.legitimate),
            (vec![], &Some(legitimate.into()))
        );
        let r = figures(&report);
        assert_eq!(
            (r.moves_before, r.moves_after, r.visited),
            (before, after, visited)
        );
        assert!(r.exhausted && r.up_to_rotation && r.shared_moves);
    }
}

#[test]
fn the_published_algorithm_livelocks_on_loops_that_every_fairness_permits() {
    for (n, longest_lap) in [(5, 11), (7, 23), (11, 72)] {
        let report = reduce(PUBLISHED, n, |options| options.fairness = Fairness::Strong);
        assert_eq!(failing(&report), [NoLivelock]);
        assert!(!figures(&report).exhausted);
        let steps = &report
            .finding(NoLivelock)
            .unwrap()
            .counterexample()
            .unwrap()
            .trace
            .steps;
        assert!(
            steps.len() <= n * longest_lap,
            "{} steps at n = {n}",
            steps.len()
        );
    }
}

#[test]
fn both_algorithms_fail_on_composite_rings() {
    for n in [6, 8] {
        for model in [PUBLISHED, REPAIRED] {
            assert_eq!(
                failing(&auto(model, n)),
                [NoDeadlock, NoLivelock],
                "{model} at {n}"
            );
        }
    }
    assert_eq!(failing(&auto(REPAIRED, 9)), [NoDeadlock]);
}

#[test]
fn an_inferred_set_is_not_listed_and_gives_the_same_verdicts() {
    assert_eq!(failing(&auto(&inferred(PUBLISHED), 7)), [NoLivelock]);
    let report = auto(&inferred(REPAIRED), 7);
    assert_eq!((failing(&report), report.legitimate), (vec![], None));
}

#[test]
fn dijkstras_ring_needs_enough_states() {
    let report = auto("dijkstra-k-state", 24);
    assert_eq!(
        (failing(&report), figures(&report).visited),
        (vec![], 24 * 24)
    );
    for (k, expected) in [(19, &[][..]), (18, &[NoLivelock])] {
        let instance = instance("dijkstra-k-state", 20, &[("K".into(), k)]);
        assert_eq!(
            failing(&run(&instance, &Budget::default(), |_| {})),
            expected
        );
    }
}

#[test]
fn a_huge_silent_set_is_counted_without_being_listed() {
    // The maximal independent sets of a ring are counted by the Perrin numbers.
    let mut perrin = [3u8, 0, 2].map(BigUint::from);
    for _ in 0..128 {
        perrin = [
            perrin[1].clone(),
            perrin[2].clone(),
            &perrin[0] + &perrin[1],
        ];
    }
    let report = auto("independent-set", 128);
    assert_eq!(
        (failing(&report), report.legitimate.as_ref()),
        (vec![], Some(&perrin[0]))
    );
}

#[test]
fn a_huge_set_with_moves_is_closed_only_by_a_proof_for_all_sizes() {
    let model = "model drain var x: 0..2 rule Down: x == 2 -> x := 1 legitimate all(x > 0)";
    let report = reduce(model, 60, |_| {});
    assert_eq!(report.finding(Closure), Some(&Finding::Pass));
    // The way out is at process 0, and far down the list.
    let leaking = format!("{model} rule Leak at 0: x == 2 && right.x == 2 -> x := 0");
    assert_ne!(
        reduce(&leaking, 60, |_| {}).finding(Closure),
        Some(&Finding::Pass)
    );
    let report = reduce(&format!("{model} require n * n > 1"), 60, |_| {});
    is_unknown(&report, Closure, "too many legitimate configurations");
    assert_eq!(report.finding(NoDeadlock).unwrap().verdict(), Verdict::Fail);
    assert_eq!(report.finding(NoLivelock), Some(&Finding::Pass));
}

#[test]
fn frozen_processes_leave_a_large_ring_undecided_unless_a_loop_turns_up() {
    // Process 0 blinks for ever while all others come to rest.
    let rules = "model blink var x: 0..1 rule Blink at 0: true -> x := 1 - x
        rule Rest at 1..n-1: x == 1 -> x := 0 daemon central weak";
    let report = reduce(&format!("{rules} legitimate all(x == 0)"), 60, |_| {});
    is_unknown(&report, NoLivelock, "freeze");
    let report = reduce(&format!("{rules} legitimate all(x == 1)"), 60, |_| {});
    assert_eq!(report.finding(NoLivelock).unwrap().verdict(), Verdict::Fail);
}

#[test]
fn what_the_method_does_not_cover_is_unknown() {
    let distances = "model distances  var d: 0..7  silent  legitimate all(d == best)
        let best = if i == 0 then 0 else min(left.d + 1, right.d + 1, 7)
        rule Relax: d != best -> d := best";
    let report = reduce(distances, 5, |options| options.daemon = Daemon::Distributed);
    is_unknown(&report, NoLivelock, "cannot be split");
    is_unknown(
        &reduce("independent-set", 2, |_| {}),
        Closure,
        "three processes",
    );
    let report = reduce(REPAIRED, 5, |options| options.steps = true);
    assert!(matches!(
        report.measure(Measure::Steps).cloned(),
        Some(WorstCase::Unknown(_))
    ));

    let report = run(
        &instance("dijkstra-k-state", 30, &[]),
        &Budget::default(),
        |options| options.daemon = Daemon::Synchronous,
    );
    is_unknown(&report, NoLivelock, "the explicit engine cannot take over");
    let report = reduce("dijkstra-3-state", 30, |_| {});
    is_unknown(&report, NoLivelock, "too many configurations");
    assert_eq!(report.finding(NoDeadlock), Some(&Finding::Pass));
    let instance = instance(REPAIRED, 11, &[]);
    let report = run(&instance, &Budget::default(), |options| {
        options.daemon = Daemon::Synchronous
    });
    is_unknown(&report, NoLivelock, "synchronous daemon");
}

#[test]
fn a_limit_never_turns_a_livelock_into_a_pass() {
    let instance = instance(PUBLISHED, 5, &[]);
    let livelock = |budget: Budget| {
        let report = run(&instance, &budget, |options| {
            options.engine = Engine::Reduce
        });
        report.finding(NoLivelock).unwrap().clone()
    };
    let verdicts: Vec<_> = (10..26)
        .map(|bits| livelock(Budget::new(1 << bits, None)).verdict())
        .collect();
    assert!(!verdicts.contains(&Verdict::Pass));
    assert_eq!(
        (verdicts[0], verdicts[15]),
        (Verdict::Unknown, Verdict::Fail)
    );
    let no_time = Budget::new(1 << 30, Some(Duration::ZERO));
    assert_eq!(
        livelock(no_time),
        Finding::Unknown(Limit::Time(Duration::ZERO))
    );
}

#[test]
fn auto_takes_the_engine_that_suits() {
    assert_eq!(auto(REPAIRED, 5).engine, Engine::Explicit);
    assert_eq!(auto("dijkstra-k-state", 9).engine, Engine::Reduce);
    let report = auto("dijkstra-3-state", 14);
    assert_eq!(
        (report.engine, failing(&report)),
        (Engine::Explicit, vec![])
    );
    let with =
        |n, change: fn(&mut Options)| run(&instance(REPAIRED, n, &[]), &Budget::default(), change);
    assert_eq!(
        with(5, |options| options.certificate = true).engine,
        Engine::Reduce
    );
    let report = with(7, |options| options.steps = true);
    assert_eq!(report.verdict(), Verdict::Pass);
    assert!(matches!(
        report.measure(Measure::Steps).cloned(),
        Some(WorstCase::Unknown(Limit::Memory { .. }))
    ));
}

#[test]
fn the_report_is_the_same_for_any_number_of_threads() {
    for (model, n) in [
        (PUBLISHED, 7),
        (REPAIRED, 6),
        (REPAIRED, 9),
        ("dijkstra-3-state", 10),
    ] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| reduce(model, n, |_| {}))
        });
        assert_eq!(format!("{one:?}"), format!("{three:?}"));
    }
}
