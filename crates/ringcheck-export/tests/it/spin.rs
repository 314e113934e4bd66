//! SPIN, run by the commands in an export's header, gives ringcheck's verdicts.

use crate::instance;
use fastrand::Rng;
use rayon::prelude::*;
use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_export::{Target, export};
use ringcheck_model::{Daemon, Instance, Property};
use ringcheck_verify::{Options, verify};
use std::collections::HashSet;
use std::io::Write;
use std::process::Command;

fn has_spin() -> bool {
    let found = Command::new("spin").arg("-V").output().is_ok();
    if !found {
        // Past the test harness, which hides what `eprintln!` prints.
        std::io::stderr()
            .write_all(b"skipped: spin is not installed\n")
            .unwrap();
    }
    found
}

/// What each run of `pan` prints.
fn run_spin(ring: &Instance, daemon: Daemon, fairness: Fairness) -> Vec<String> {
    let text = export(ring, daemon, fairness, Target::Promela, &Budget::default()).unwrap();
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(
        directory
            .path()
            .join(format!("{}.pml", ring.model().name())),
        &text,
    )
    .unwrap();
    let run = |command: &str| {
        // These searches are tiny, and would spend their time compiling and clearing memory.
        let command = command
            .replace("-O2", "-O0")
            .replace("-m1000000", "-m50000 -w18");
        let output = Command::new("sh")
            .args(["-c", &command])
            .current_dir(&directory)
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.success() && !printed.contains("depth limit"),
            "{command}\n{printed}\n{text}"
        );
        printed
    };
    text.lines()
        .filter_map(|line| line.strip_prefix(" *   "))
        .map(run)
        .skip(2)
        .collect()
}

/// The verdicts, on which both agree.
fn agreed(ring: &Instance, daemon: Daemon, fairness: Fairness) -> Vec<(Property, Verdict)> {
    let options = Options {
        daemon,
        fairness,
        ..Options::for_model(ring.model())
    };
    let report = verify(ring, &options, &Budget::default()).unwrap();
    let ours: Vec<_> = report
        .findings
        .iter()
        .map(|(property, finding)| (*property, finding.verdict()))
        .collect();
    let verdict =
        |printed: String| match printed.split_once("errors: ").map(|(_, count)| &count[..1]) {
            Some("0") => Verdict::Pass,
            Some(_) => Verdict::Fail,
            None => panic!("{printed}"),
        };
    // Only an inferred L, which Promela cannot say, has properties without a run.
    let theirs = run_spin(ring, daemon, fairness).into_iter().map(verdict);
    let theirs: Vec<_> = ring.spec().properties().into_iter().zip(theirs).collect();
    assert_eq!(
        ours,
        theirs,
        "n = {}, {daemon} {fairness}\n{}",
        ring.n(),
        ring.model().source()
    );
    ours
}

#[test]
fn spin_agrees_on_the_builtin_models() {
    use Daemon::{Central, Distributed};
    use Fairness::{Strong, Unfair, Weak};
    if !has_spin() {
        return;
    }
    let cases = [
        ("kakugawa-yamashita", 5, Central, Weak),
        ("kakugawa-yamashita-repaired", 5, Central, Weak),
        ("kakugawa-yamashita-2", 2, Central, Weak),
        ("kakugawa-yamashita-3", 3, Central, Unfair),
        ("kakugawa-yamashita-3", 3, Central, Strong),
        ("kakugawa-yamashita-3", 3, Distributed, Weak),
        ("burns-pachl", 4, Central, Unfair),
        ("dijkstra-k-state", 4, Distributed, Unfair),
        ("dijkstra-3-state", 6, Central, Unfair),
        ("dijkstra-4-state", 5, Central, Unfair),
        ("independent-set", 6, Central, Unfair),
    ];
    cases
        .into_par_iter()
        .for_each(|(name, n, daemon, fairness)| {
            agreed(&instance(name, n), daemon, fairness);
        });
}

pub fn random_model(random: &mut Rng) -> String {
    let mut condition = || {
        let mut pick = |choices: &[&'static str]| random.choice(choices.iter().copied()).unwrap();
        let values = [
            "x",
            "left.x",
            "right.x",
            "x / 2",
            "(x - left.x) % 3",
            "max(x, right.x)",
            "i",
            "0",
            "1",
        ];
        format!(
            "{} {} {}",
            pick(&values[..6]),
            pick(&["==", "!=", "<=", ">"]),
            pick(&values)
        )
    };
    let [a, b, c, d, e, f, token, live] = [(); 8].map(|()| condition());
    let mut pick = |choices: &[&str]| random.choice(choices).unwrap().to_string();
    let effects = [
        "skip",
        "x := left.x",
        "x := -x",
        "x := (x + 2) % 3 - 1",
        "x := min(x + 1, 1)",
    ];
    [
        "model random var x: -1..1 privileges 1 silent".into(),
        format!("rule A: {a} && {b} -> {}", pick(&effects)),
        format!(
            "rule B {}: {c} -> {}",
            pick(&["", "at 0", "at 1..n-1"]),
            pick(&effects)
        ),
        format!(
            "rule C for k in {}: {d} && x < k -> x := k",
            pick(&["1..0", "{-1, 1}", "0..1"])
        ),
        pick(&["", &format!("token {token}")]),
        format!("live {live} let e = {e}"),
        // Each can be met, whatever the rules are.
        pick(&[
            "",
            "assume !all(x == 0)",
            "assume n > 3 || distinct(x)",
            &format!("assume any({f}) || all(x == 1)"),
        ]),
        pick(&[
            "legitimate count(privileged) == 1",
            "legitimate !any(privileged)",
            "legitimate all(e)",
            "legitimate any(e)",
            "legitimate !any(privileged && right.privileged)",
            "legitimate count(left.e != e) < 2",
            "eventually any(e)",
        ]),
    ]
    .join("\n")
}

#[test]
fn spin_agrees_on_random_models_under_every_daemon_and_fairness() {
    if !has_spin() {
        return;
    }
    let verdicts = (0..24usize).into_par_iter().flat_map_iter(|seed| {
        let mut random = Rng::with_seed(seed as u64);
        let ring = instance(&random_model(&mut random), random.usize(2..=4));
        agreed(&ring, Daemon::ALL[seed % 4], Fairness::ALL[seed / 4 % 3])
    });
    let seen: HashSet<_> = verdicts.collect();
    assert_eq!(
        seen.len(),
        2 * Property::ALL.len(),
        "each must pass and fail: {seen:?}"
    );
}

#[test]
fn spin_tells_weak_fairness_from_strong() {
    // Process 1 is privileged at every other step of process 0.
    let source = "model blink var x: 0..1 legitimate any(i == 1 && x == 1)
        rule Blink at 0: true -> x := 1 - x
        rule Finish at 1: x == 0 && left.x == 1 -> x := 1";
    for daemon in [Daemon::Central, Daemon::Distributed]
        .into_iter()
        .filter(|_| has_spin())
    {
        for (fairness, verdict) in [
            (Fairness::Weak, Verdict::Fail),
            (Fairness::Strong, Verdict::Pass),
        ] {
            assert!(
                agreed(&instance(source, 2), daemon, fairness)
                    .contains(&(Property::NoLivelock, verdict))
            );
        }
    }
}

#[test]
fn spin_keeps_a_silent_ring_in_its_last_configuration() {
    let stops =
        "model stops var x: 0..1 rule Clear: x == 1 -> x := 0 silent legitimate all(x == 0)";
    let cases = [
        ("live false", Property::Liveness, Verdict::Fail),
        ("live x == 0", Property::Liveness, Verdict::Pass),
        (
            "privileges 1 token i == 0",
            Property::Fairness,
            Verdict::Fail,
        ),
    ];
    for (rest, property, verdict) in cases.into_iter().filter(|_| has_spin()) {
        let ring = instance(&format!("{stops} {rest}"), 3);
        assert!(agreed(&ring, Daemon::Central, Fairness::Unfair).contains(&(property, verdict)));
    }
}

#[test]
fn spin_moves_no_two_neighbours_under_the_locally_central_daemon() {
    // Two neighbours that pick together can keep their clash. Two others turn 0000 into 1010.
    let clash = "model clash var x: 0..2 silent legitimate all(x != left.x)
        rule Pick for c in 0..2: (x == left.x || x == right.x) && c != left.x && c != right.x -> x := c";
    let pair = "model pair var x: 0..1 legitimate count(x == 1) != 2
        rule Rise: x == 0 && left.x == 0 && right.x == 0 && i % 2 == 0 -> x := 1
        assume count(x == 1) != 1";
    let cases = [
        (
            clash,
            3,
            Daemon::Distributed,
            Property::NoLivelock,
            Verdict::Fail,
        ),
        (
            clash,
            3,
            Daemon::LocallyCentral,
            Property::NoLivelock,
            Verdict::Pass,
        ),
        (pair, 4, Daemon::Central, Property::Closure, Verdict::Pass),
        (
            pair,
            4,
            Daemon::LocallyCentral,
            Property::Closure,
            Verdict::Fail,
        ),
    ];
    for (source, n, daemon, property, verdict) in cases.into_iter().filter(|_| has_spin()) {
        let verdicts = agreed(&instance(source, n), daemon, Fairness::Unfair);
        assert!(verdicts.contains(&(property, verdict)), "{daemon}");
    }
}

#[test]
fn spin_divides_as_euclid_did_and_takes_any_name() {
    let source = "model int var int: -7..7 var linux: -3..3 legitimate true
        let do = int % linux
        rule od: linux == 0 || int / linux * linux + do == int && 0 <= do && do < abs(linux) -> skip";
    if has_spin() {
        let verdicts = agreed(&instance(source, 2), Daemon::Central, Fairness::Unfair);
        assert!(verdicts.contains(&(Property::NoDeadlock, Verdict::Pass)));
    }
}

#[test]
fn spin_stores_one_state_for_each_configuration() {
    if has_spin() {
        let printed = run_spin(
            &instance("dijkstra-3-state", 7),
            Daemon::Central,
            Fairness::Unfair,
        );
        // One more is the state before a configuration is chosen.
        assert!(
            printed[2].contains(&format!(" {} states, stored", 3usize.pow(7) + 1)),
            "{}",
            printed[2]
        );
    }
}
