//! Storm gives ringcheck's verdicts and expected steps for the PRISM export.

use crate::instance;
use crate::spin::random_model;
use fastrand::Rng;
use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_export::{Target, export};
use ringcheck_model::{Daemon, Instance};
use ringcheck_verify::{ExpectedSteps, Measure, Options, WorstCase, verify};
use serde_json::Value;
use std::collections::HashSet;
use std::io::Write;
use std::process::Command;

type Case = (Instance, Daemon, Fairness);

/// Storm's answers for each case, unless it is not installed.
fn run_storm(cases: &[Case]) -> Option<Vec<Value>> {
    let found = Command::new("python3")
        .args(["-c", "import stormpy"])
        .output();
    if !found.is_ok_and(|output| output.status.success()) {
        // Past the test harness, which hides what `eprintln!` prints.
        let note = b"skipped: stormpy is not installed\n";
        std::io::stderr().write_all(note).unwrap();
        return None;
    }
    let (directory, mut command) = (tempfile::tempdir().unwrap(), Command::new("python3"));
    command.args(["../../benches/storm.py", "sparse", "all"]);
    for (index, (ring, daemon, fairness)) in cases.iter().enumerate() {
        let text = export(ring, *daemon, *fairness, Target::Prism, &Budget::default());
        let file = directory.path().join(format!("{index}.prism"));
        std::fs::write(&file, text.unwrap()).unwrap();
        command.arg(file);
    }
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{printed}\n{:?}", directory.keep());
    let answers = |line| serde_json::from_str::<Value>(line).unwrap()["answers"].take();
    Some(printed.lines().map(answers).collect())
}

#[test]
fn storm_agrees_on_known_and_random_models_under_every_daemon_and_fairness() {
    let colouring = include_str!("../../../../examples/colouring-by-coins.ring");
    let arithmetic = "model sums var x: {-7..-2, 1, 7} var y: -2..2 legitimate true
        rule R: y == 0 || x / y * y + x % y == x && 0 <= x % y && x % y < abs(y) -> skip";
    let mut cases = vec![
        (instance("herman", 7), Daemon::Synchronous, Fairness::Unfair),
        (instance("herman", 4), Daemon::Synchronous, Fairness::Unfair),
        (
            instance("dijkstra-3-state", 4),
            Daemon::Random,
            Fairness::Unfair,
        ),
        (
            instance("dijkstra-4-state", 4),
            Daemon::Central,
            Fairness::Unfair,
        ),
        (instance(arithmetic, 2), Daemon::Central, Fairness::Unfair),
    ];
    cases.extend(
        Daemon::ALL
            .iter()
            .map(|&it| (instance(colouring, 4), it, Fairness::Unfair)),
    );
    let coins = [
        (
            "skip",
            "{ 2 + left.x: skip | 1 + x: x := random(-1..0) | 1: x := 0 }",
        ),
        ("x := left.x", "x := random({left.x, right.x})"),
        ("x := -x", "x := if x < 1 then random(x + 1..1) else -1"),
        ("x := k", "{ 1: x := k | 3: x := 0 }"),
    ];
    cases.extend((0..90).map(|seed| {
        let mut random = Rng::with_seed(seed as u64);
        let mut source = random_model(&mut random);
        for (plain, coin) in coins.into_iter().filter(|_| seed % 7 != 0) {
            source = source.replace(plain, coin);
        }
        if seed % 4 == 0 {
            source = source
                .replace(" silent", "")
                .replace("legitimate", "eventually");
        }
        let ring = instance(&source, random.usize(2..=3));
        (ring, Daemon::ALL[seed % 5], Fairness::ALL[seed / 5 % 3])
    }));
    let Some(answers) = run_storm(&cases) else {
        return;
    };
    assert_eq!(answers.len(), cases.len());
    let (mut seen, mut measured) = (HashSet::new(), 0);
    for ((ring, daemon, fairness), storm) in cases.into_iter().zip(answers) {
        let mut options = Options::for_model(ring.model());
        (options.daemon, options.fairness, options.steps) = (daemon, fairness, true);
        let report = verify(&ring, &options, &Budget::default()).unwrap();
        let case = format!(
            "{storm}, n = {}, {daemon} {fairness}\n{}",
            ring.n(),
            ring.model().source()
        );
        let theirs = |name: &str| storm[name.replace('-', "_")].as_bool();
        // Beyond the assumption, the export ends an execution, and ringcheck drops the outcome.
        let leaves = theirs("assumption") == Some(false) && ring.spec().by_chance(daemon);
        for (property, finding) in &report.findings {
            let passes = finding.verdict() == Verdict::Pass;
            if !leaves || property.name() == "assumption" {
                assert_eq!(
                    theirs(property.name()).unwrap_or(true),
                    passes,
                    "{property} {case}"
                );
                seen.insert((*property, passes));
            }
        }
        let ours = match (
            report.measure(Measure::Steps).cloned(),
            report.chances.expected,
        ) {
            _ if theirs("assumption") == Some(false) => continue,
            (Some(WorstCase::Bounded { worst_case, .. }), _) => Some(worst_case as f64),
            (_, Some(ExpectedSteps::Bounded(steps))) => Some(steps.worst.low),
            _ => None,
        };
        match (ours, storm["expected_steps"].as_f64()) {
            (None, None) => {}
            (Some(ours), Some(theirs)) if (ours - theirs).abs() <= 1e-4 * ours => measured += 1,
            _ => panic!("{ours:?} {case}"),
        }
    }
    assert_eq!(
        seen.len(),
        2 * ringcheck_model::Property::ALL.len(),
        "{seen:?}"
    );
    assert!(measured >= 15, "{measured}");
}

#[test]
fn the_other_targets_refuse_chance() {
    for (name, daemon) in [
        ("herman", Daemon::Synchronous),
        ("dijkstra-3-state", Daemon::Random),
    ] {
        for &target in Target::ALL.iter().filter(|&&it| it != Target::Prism) {
            let text = export(
                &instance(name, 3),
                daemon,
                Fairness::Unfair,
                target,
                &Budget::default(),
            );
            assert!(text.unwrap_err().to_string().contains("export to prism"));
        }
    }
}
