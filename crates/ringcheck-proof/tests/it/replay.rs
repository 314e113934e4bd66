//! True counterexamples are confirmed, and each kind of false one is turned down.

use ringcheck_base::Fairness::{self, Strong, Unfair, Weak};
use ringcheck_model::Daemon::{Central, Distributed, LocallyCentral, Synchronous};
use ringcheck_model::{
    Configuration, Counterexample, Firing, Instance, Model, Process, Property, Trace,
};
use ringcheck_proof::Rejection;
use ringcheck_proof::ring::{confirm, replay};

fn instance(source: &str, n: usize) -> Instance {
    let model = Model::parse("test.ring", source).unwrap();
    model.instantiate(n, &[]).unwrap()
}

fn builtin(name: &str, n: usize) -> Instance {
    instance(ringcheck_model::builtin(name).unwrap().source, n)
}

/// A process toggles between 0 and 1. A 2 becomes 3 when its left neighbour is 1. A 3 is stuck.
const RULES: &str = "model m var x: 0..3
    rule Flip: x < 2 -> x := 1 - x
    rule Stop: x == 2 && left.x == 1 -> x := 3";

/// `01 0Flip 11`: configurations, with the moves of a step between them. `*` marks a loop's start.
fn trace(text: &str) -> Trace {
    let words: Vec<_> = text.split(' ').collect();
    let digit = |c: char| c.to_digit(10).map(|digit| vec![i64::from(digit)]);
    let firing = |word: &str| Firing {
        process: Process(word[..1].parse().unwrap()),
        rule: word[1..].into(),
    };
    Trace {
        variables: vec!["x".into()],
        configurations: words
            .iter()
            .step_by(2)
            .map(|w| w.chars().filter_map(digit).collect())
            .collect(),
        steps: words
            .iter()
            .skip(1)
            .step_by(2)
            .map(|w| w.split_terminator('+').map(firing).collect())
            .collect(),
        loop_start: words
            .iter()
            .step_by(2)
            .position(|word| word.starts_with('*')),
    }
}

#[track_caller]
fn assert_outcome(outcome: Result<(), Rejection>, wanted: &str, text: &str) {
    let outcome = outcome.map_or_else(|error| error.to_string(), |()| "valid".into());
    assert!(outcome.contains(wanted), "{text}: {outcome}");
}

#[test]
fn only_executions_replay() {
    let ring = instance(&format!("{RULES} privileges 1"), 2);
    for (text, daemon, wanted) in [
        ("*00 0Flip 10 0Flip 00", Central, "valid"),
        ("12 0Flip+1Stop 03", Distributed, "valid"),
        ("12 0Flip+1Stop 03", Synchronous, "valid"),
        ("12 0Flip+1Stop 03", Central, "cannot move 2"),
        ("12 0Flip+1Stop 03", LocallyCentral, "cannot move 2"),
        ("12 0Flip 02", Synchronous, "cannot move 1"),
        ("33  33", Synchronous, "cannot move 0"),
        ("00 0Flip+0Flip 10", Synchronous, "twice"),
        ("02 1Stop 03", Central, "not enabled"),
        ("00 2Flip 00", Central, "not enabled"),
        ("00 0Flip 11", Central, "another configuration"),
        ("*00 0Flip 10", Central, "does not close"),
        ("*00", Central, "no step"),
        ("00 0Flip", Central, "one configuration more"),
        ("04", Central, "outside the domain"),
        ("000", Central, "3 processes"),
    ] {
        assert_outcome(replay(&ring, &trace(text), daemon), wanted, text);
    }
}

#[track_caller]
fn assert_confirms(spec: &str, cases: &[(Property, &str, Option<usize>, Fairness, &str)]) {
    let ring = instance(&format!("{RULES} {spec}"), 2);
    for &(property, text, process, fairness, wanted) in cases {
        let mut traces = text.split(" / ").map(trace);
        let counterexample = Counterexample {
            trace: traces.next().unwrap(),
            process: process.map(Process),
            escape: traces.next(),
            end_component: Vec::new(),
        };
        assert_outcome(
            confirm(&ring, property, &counterexample, Central, fairness),
            wanted,
            text,
        );
    }
}

#[test]
fn single_configurations_and_steps_must_violate_their_property() {
    use Property::{Closure, Exclusion, Liveness, NoDeadlock, Silence};
    assert_confirms(
        "privileges 1 silent legitimate all(x != 2)",
        &[
            (NoDeadlock, "23", None, Unfair, "valid"),
            (NoDeadlock, "33", None, Unfair, "is legitimate"),
            (NoDeadlock, "20", None, Unfair, "is privileged"),
            (Exclusion, "00", None, Unfair, "valid"),
            (Exclusion, "03", None, Unfair, "is right"),
            (Exclusion, "12", None, Unfair, "not legitimate"),
            (Silence, "03", None, Unfair, "valid"),
            (Silence, "33", None, Unfair, "no process is privileged"),
            (Silence, "02", None, Unfair, "not legitimate"),
            (Liveness, "00", None, Unfair, "does not ask"),
        ],
    );
    assert_confirms(
        "legitimate any(x == 0)",
        &[
            (Closure, "03 0Flip 13", None, Unfair, "valid"),
            (Closure, "00 0Flip 10", None, Unfair, "does not leave"),
            (Closure, "12 1Stop 13", None, Unfair, "does not leave"),
            (Closure, "13", None, Unfair, "does not leave"),
        ],
    );
}

#[test]
fn loops_must_be_permitted_and_on_the_right_side_of_the_legitimate_set() {
    use Property::{Closure, Fairness, Liveness, NoLivelock};
    let (beside_two, beside_three) = ("*02 0Flip 12 0Flip 02", "*03 0Flip 13 0Flip 03");
    assert_confirms(
        "privileges 1 legitimate any(x == 3) live x == 3",
        &[
            (NoLivelock, "*00 0Flip 10 0Flip 00", None, Unfair, "valid"),
            (
                NoLivelock,
                "*00 0Flip 10 0Flip 00",
                None,
                Weak,
                "never moves",
            ),
            (NoLivelock, beside_two, None, Weak, "valid"),
            (NoLivelock, beside_two, None, Strong, "never moves"),
            (
                NoLivelock,
                beside_three,
                None,
                Unfair,
                "meets the legitimate",
            ),
            (NoLivelock, "00 0Flip 10", None, Unfair, "no loop"),
            (Fairness, beside_three, Some(1), Strong, "valid"),
            (Fairness, beside_three, Some(0), Strong, "does not starve"),
            (Fairness, beside_three, None, Strong, "named"),
            (Fairness, beside_two, Some(1), Unfair, "leaves"),
            (Liveness, beside_three, Some(0), Strong, "valid"),
            (Liveness, "23", Some(0), Strong, "no loop"),
            (Liveness, beside_three, Some(1), Strong, "does not starve"),
        ],
    );
    assert_confirms(
        "privileges 1 token x == 2",
        &[
            (NoLivelock, beside_three, None, Weak, "valid"),
            (NoLivelock, beside_two, None, Weak, "nothing shows"),
            (
                NoLivelock,
                &format!("{beside_two} / 12 1Stop 13"),
                None,
                Weak,
                "valid",
            ),
            (
                NoLivelock,
                &format!("{beside_two} / 12 0Flip 02"),
                None,
                Weak,
                "nothing shows",
            ),
            (
                NoLivelock,
                &format!("{beside_two} / 13"),
                None,
                Weak,
                "does not start on",
            ),
            (Closure, "12 1Stop 13", None, Weak, "is closed"),
        ],
    );
}

#[test]
fn eleven_moves_rotate_a_configuration_of_the_published_algorithm() {
    let instance = builtin("kakugawa-yamashita", 5);
    let start: Configuration = [[2, 2, 0], [0, 2, 0], [2, 2, 0], [0, 2, 0], [2, 0, 0]]
        .map(Vec::from)
        .into();
    let mut trace = Trace {
        variables: instance.variables(),
        configurations: vec![start.clone()],
        steps: Vec::new(),
        loop_start: Some(0),
    };
    let mut current = start.clone();
    // Five rounds, each shifted as far as the start has been, close the loop.
    for _ in 0..5 {
        let shifted = |by: &usize| (0..5).all(|p| current[(p + by) % 5] == start[p]);
        let shift = (0..5).find(shifted).expect("a rotation of the start");
        for step in "0A 2C 4C 0A 3A 2A 1A 4A 0A 3A 2A".split(' ') {
            let (process, rule) = step.split_at(1);
            let process = Process((process.parse::<usize>().unwrap() + shift) % 5);
            let moves = instance
                .evaluate(process, instance.view(&current, process))
                .unwrap()
                .moves;
            current[process] = moves
                .into_iter()
                .find(|(id, _)| instance.rule_name(*id) == rule)
                .unwrap()
                .1;
            trace.configurations.push(current.clone());
            trace.steps.push(vec![Firing {
                process,
                rule: rule.into(),
            }]);
        }
    }
    let livelock = Counterexample {
        trace,
        process: None,
        escape: None,
        end_component: Vec::new(),
    };
    let confirm = |instance: &Instance| {
        ringcheck_proof::ring::confirm(instance, Property::NoLivelock, &livelock, Central, Strong)
    };
    assert_eq!(confirm(&instance), Ok(()));
    assert!(confirm(&builtin("kakugawa-yamashita-repaired", 5)).is_err());
}
