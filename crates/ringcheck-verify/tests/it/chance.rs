//! Rules that toss coins: known values, and a naive checker that lists every outcome.

mod naive;

use crate::{explicit, failing, instance};
use naive::{Explicit, random_model};
use ringcheck_base::{Budget, Fairness, Finding, Verdict};
use ringcheck_model::{Daemon, Instance, Property};
use ringcheck_proof::Certificate;
use ringcheck_verify::{Engine, Estimate, ExpectedSteps, Interval, Options, verify};
use serde_json::{Value, json};
use std::collections::HashSet;

const COLOURING: &str = include_str!("../../../../examples/colouring-by-coins.ring");

fn expected(ring: &Instance, daemon: Daemon) -> ExpectedSteps {
    let report = explicit(ring, |options| {
        (options.daemon, options.steps) = (daemon, true)
    });
    assert_eq!(report.measures, []);
    report.chances.expected.unwrap()
}

fn bounded(ring: &Instance, daemon: Daemon) -> Estimate {
    match expected(ring, daemon) {
        ExpectedSteps::Bounded(steps) => steps,
        other => panic!("{other:?}"),
    }
}

fn near(interval: Interval, value: f64, slack: f64) -> bool {
    interval.low - slack <= value
        && value <= interval.high + slack
        && interval.high - interval.low <= 1e-6 * value + 1e-200
}

#[test]
fn hermans_ring_takes_4abc_over_n_steps() {
    for n in (3..=17).step_by(2) {
        let product: usize = (0..3).map(|part| (n + part) / 3).product();
        let steps = bounded(&instance("herman", n, &[]), Daemon::Synchronous);
        assert!(
            near(steps.worst, 4.0 * product as f64 / n as f64, 0.0),
            "{n}"
        );
        let x = steps.start.unwrap();
        assert_eq!((0..n).filter(|&p| x[p] == x[(p + 1) % n]).count(), 3);
    }
    let biased = instance("herman", 7, &[("P".into(), 30)]);
    assert!(near(
        bounded(&biased, Daemon::Synchronous).worst,
        7.004051,
        5e-7
    ));
    let even = instance("herman", 16, &[]);
    assert_eq!(
        expected(&even, Daemon::Synchronous),
        ExpectedSteps::Unbounded
    );
}

/// A daemon that saw the earlier coins of its step would make the first distributed value 12.
#[test]
fn the_other_known_values_hold() {
    let jalfon = include_str!("../../../../examples/israeli-jalfon.ring");
    let rows: [(_, _, _, &[f64]); 6] = [
        (COLOURING, Daemon::Central, 3, &[4.5, 7.5, 10.5]),
        (
            COLOURING,
            Daemon::Distributed,
            3,
            &[6.75, 11.666667, 17.410217],
        ),
        (COLOURING, Daemon::Synchronous, 3, &[4.5, 3.9, 5.193631]),
        (COLOURING, Daemon::Random, 3, &[4.5, 5.7, 7.2]),
        ("dijkstra-3-state", Daemon::Random, 4, &[3.307292, 5.768289]),
        (jalfon, Daemon::Central, 2, &[1.0, 3.0, 6.0]),
    ];
    for (model, daemon, first, values) in rows {
        for (n, &value) in (first..).zip(values) {
            let worst = bounded(&instance(model, n, &[]), daemon).worst;
            assert!(near(worst, value, 5e-7), "{daemon} {n} {worst:?}");
        }
    }
}

#[test]
fn a_slow_chain_is_bounded_or_unknown_and_never_wrong() {
    let source = "model slow const W = 1 var x: 0..1 silent legitimate all(x == 0)
        rule Try at 0: x == 1 -> { W: skip | 1: x := 0 }  rule Clear at 1: x == 1 -> x := 0";
    for power in [3, 6, 9, 12, 15, 18] {
        let weight = 10_i64.pow(power);
        let ring = instance(source, 2, &[("W".into(), weight)]);
        let (steps, known) = match expected(&ring, Daemon::Central) {
            ExpectedSteps::Bounded(steps) => (steps, true),
            ExpectedSteps::Unknown(_, Some(steps)) => (steps, false),
            other => panic!("{other:?}"),
        };
        assert!(steps.worst.contains((weight + 2) as f64), "{steps:?}");
        assert_eq!(known, power <= 6, "{steps:?}");
    }
}

#[test]
fn a_long_chain_without_loops_is_bounded() {
    let source = "model count var x: 0..700 var x at 1: 0 silent legitimate all(x == 0)
        rule Down: x > 0 -> x := x - 1";
    assert!(near(
        bounded(&instance(source, 2, &[]), Daemon::Random).worst,
        700.0,
        0.0
    ));
}

#[test]
fn no_result_depends_on_the_number_of_threads() {
    for (model, n, daemon) in [
        ("herman", 17, Daemon::Synchronous),
        (COLOURING, 9, Daemon::Distributed),
    ] {
        let with = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.unwrap()
                .install(|| bounded(&instance(model, n, &[]), daemon))
        };
        assert_eq!(with(1), with(3));
    }
}

#[test]
fn the_reduction_does_not_take_a_coin_for_the_daemon() {
    let ring = instance(COLOURING, 5, &[]);
    let options = Options {
        engine: Engine::Reduce,
        ..Options::for_model(ring.model())
    };
    let report = verify(&ring, &options, &Budget::default()).unwrap();
    let finding = report.finding(Property::NoLivelock);
    assert!(matches!(finding, Some(Finding::Unknown(why)) if why.to_string().contains("coin")));
}

/// Each certificate is checked as it is made, and so is each counterexample.
#[test]
fn random_models_agree_with_the_naive_checker() {
    let (mut seen, mut measured) = (HashSet::new(), 0);
    for seed in 0..1500 {
        let daemon = Daemon::ALL[seed as usize % Daemon::ALL.len()];
        let (source, n) = random_model(seed, daemon != Daemon::Random || seed % 3 != 0);
        let ring = instance(&source, n, &[]);
        let naive = Explicit::new(&ring, daemon);
        let mut livelocks = Vec::new();
        for &fairness in Fairness::ALL {
            let report = explicit(&ring, |options| {
                (options.daemon, options.fairness, options.certificate) = (daemon, fairness, true);
            });
            let (failed, case) = (
                failing(&report),
                format!("{daemon} {fairness} {n}\n{source}"),
            );
            assert!(report.certificate.unwrap().is_ok(), "{case}");
            let livelock = naive.livelocks(fairness);
            assert_eq!(failed.contains(&Property::NoLivelock), livelock, "{case}");
            assert_eq!(
                failed.contains(&Property::Liveness),
                naive.starves(fairness),
                "{case}"
            );
            livelocks.push(livelock);
        }
        seen.insert(livelocks);
        let chances = explicit(&ring, |options| {
            (options.daemon, options.steps, options.within) = (daemon, true, Some(5));
        })
        .chances;
        let case = format!("{daemon} {n} {chances:?}\n{source}");
        match (chances.expected.unwrap(), naive.expected_steps()) {
            (ExpectedSteps::Unknown(..), _) if naive.leaves_assumption() => continue,
            (ExpectedSteps::Unbounded, None) => {}
            (ExpectedSteps::Bounded(steps), Some((worst, mean))) => {
                assert!(
                    near(steps.worst, worst, 1e-9) && near(steps.mean, mean, 1e-9),
                    "{worst} {case}"
                );
                measured += 1;
            }
            (_, naive) => panic!("{naive:?} {case}"),
        }
        match chances.within.unwrap() {
            Ok(chance) => assert!(near(chance, naive.within(5), 1e-14), "{case}"),
            Err(_) => assert!(naive.leaves_assumption()),
        }
    }
    assert_eq!(seen.len(), 4, "each fairness must make a difference");
    assert!(measured > 150, "{measured}");
}

fn certificate(model: &str, n: usize, fairness: Fairness) -> Value {
    let report = explicit(&instance(model, n, &[]), |options| {
        (options.fairness, options.certificate) = (fairness, true);
    });
    serde_json::from_str(&report.certificate.unwrap().unwrap().to_string()).unwrap()
}

/// Why the checker turns `certificate` down after `change`.
fn rejection(certificate: &Value, change: impl FnOnce(&mut Value)) -> String {
    let mut changed = certificate.clone();
    change(&mut changed);
    let parsed = Certificate::parse(&changed.to_string()).unwrap();
    parsed.check(&Budget::default()).unwrap_err().to_string()
}

#[test]
fn a_failure_needs_its_whole_end_component() {
    let source = "model wander var x: 0..3 legitimate all(x == 3)
        rule Wander at 0: true -> x := if x == 3 then 3 else random(0..2)
        rule Rise at 1: x < 3 -> x := x + 1";
    let fail = certificate(source, 2, Fairness::Weak);
    assert_eq!(fail["verdict"], json!(Verdict::Fail));
    let with = |change: fn(&mut Vec<Value>)| {
        rejection(&fail, |it| {
            let members = &mut it["properties"]["no-livelock"]["counterexample"]["end_component"];
            change(members.as_array_mut().unwrap());
        })
    };
    assert!(with(Vec::clear).contains("no end component holds it"));
    assert!(with(|members| drop(members.pop())).contains("leads out"));
    assert!(with(|members| members[1]["choices"] = json!([])).contains("has no step"));
    let stranger = |members: &mut Vec<Value>| {
        let choices = members[0]["choices"].clone();
        members.push(json!({ "configuration": [[3], [3]], "choices": choices }));
    };
    assert!(with(stranger).contains("strongly connected"));
    let idle = source.replace("x < 3 -> x := x + 1", "true -> x := 3");
    let why = rejection(&fail, |it| it["model"] = json!([idle]));
    assert!(why.contains("process 1 never moves"), "{why}");
}

#[test]
fn a_pass_needs_sound_stages() {
    let pass = certificate("herman", 7, Fairness::Unfair);
    let stages = |it: &mut Value| {
        it["eliminations"][1]["stages"]
            .as_array_mut()
            .unwrap()
            .reverse()
    };
    assert!(rejection(&pass, stages).contains("has a safe choice"));
    assert!(rejection(&pass, |it| it["eliminations"] = json!([])).contains("fails at"));
    assert!(
        rejection(&pass, |it| it["eliminations"][1]["rotations"] =
            json!(false))
        .contains("fails at")
    );
    assert!(rejection(&pass, |it| it["consts"]["P"] = json!(0)).contains("safe choice"));

    // Process 1 is privileged only now and then.
    let blink = "model blink var x: 0..1 legitimate any(i == 1 && x == 1)
        rule Blink at 0: true -> x := random(0..1)
        rule Finish at 1: x == 0 && left.x == 1 -> x := 1";
    let pass = certificate(blink, 2, Fairness::Strong);
    assert!(rejection(&pass, |it| it["fairness"] = json!("weak")).contains("need not"));
    assert!(rejection(&pass, |it| it["fairness"] = json!("unfair")).contains("may starve"));
    let everybody = |it: &mut Value| it["eliminations"][0]["stages"][0]["starved"] = json!("3 3");
    assert!(rejection(&pass, everybody).contains("need not"));
}
