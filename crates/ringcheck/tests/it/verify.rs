//! `ringcheck verify`: its reports, in the terminal and as JSON.

use crate::support::{Scratch, ringcheck};
use ringcheck::model::{Daemon, Model, Trace};
use serde_json::{Value, json};

#[test]
fn the_published_algorithm_fails_and_its_repair_passes() {
    ringcheck("verify --n 5")
        .exits(1)
        .says("248,832 configurations, 120 legitimate")
        .says("kakugawa-yamashita-repaired")
        .says("no-deadlock pass closure pass no-livelock fail 2-exclusion pass fairness pass")
        .says("none of its configurations is legitimate")
        .says("<- the loop starts")
        .omits("impossibility");
    ringcheck("verify kakugawa-yamashita-repaired --n 5")
        .exits(0)
        .says("pass: all 5 properties hold");
}

#[test]
fn json_has_the_documented_fields_and_a_loop_that_replays() {
    let line = ringcheck("verify --n 5 --engine explicit --json")
        .exits(1)
        .json();
    let expected = json!({
        "model": "kakugawa-yamashita", "n": 5, "daemon": "central", "fairness": "weak",
        "engine": "explicit", "configurations": "248832", "legitimate": "120", "verdict": "fail",
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&line[key], value, "{key}");
    }
    assert_eq!(line["properties"]["exclusion"], json!({"verdict": "pass"}));
    let trace = line["properties"]["no-livelock"]["trace"].clone();
    let trace: Trace = serde_json::from_value(trace).unwrap();
    assert_eq!(
        trace.configurations.last(),
        trace.configurations.get(trace.loop_start.unwrap())
    );
    let model = Model::parse("", ringcheck::model::paper_model(5).source).unwrap();
    ringcheck::proof::ring::replay(&model.instantiate(5, &[]).unwrap(), &trace, Daemon::Central)
        .unwrap();
}

#[test]
fn each_violation_is_explained() {
    let flip = "rule Flip at 0: true -> x := 1 - x";
    let cases = [
        (
            "rule A: x == 0 -> x := 1 legitimate all(x == 1)",
            "so the ring is stuck",
        ),
        (
            "rule A: true -> x := 1 - x legitimate all(x == 1)",
            "to one that is not",
        ),
        (
            "rule A: true -> skip privileges 1 legitimate true",
            "3 privileged processes, not 1",
        ),
        (
            "rule A: true -> skip silent legitimate true",
            "yet a process is privileged",
        ),
        (
            "rule A: true -> skip privileges 1",
            "step 0 has 3 privileged processes, not 1",
        ),
        (
            "rule A: true -> skip legitimate false",
            "a fair one would have to move p",
        ),
        (
            &format!("{flip} privileges 1 legitimate true"),
            "is never privileged",
        ),
        (
            &format!("{flip} token i == 0 privileges 1"),
            "never has a token",
        ),
        (
            &format!("{flip} live i != 2 legitimate true"),
            "`live` never holds at p2",
        ),
    ];
    for (body, sentence) in cases {
        let here = Scratch::new().with("m.ring", format!("model m var x: 0..1 {body}"));
        here.run("verify m.ring --n 3").exits(1).says(sentence);
    }
}

#[test]
fn an_inferred_legitimate_set_is_called_so() {
    let source = ringcheck("models dijkstra-k-state")
        .stdout
        .replace("\nlegitimate", "\n#");
    let here = Scratch::new().with("m.ring", source);
    here.run("verify m.ring --n 4")
        .exits(0)
        .says("closure pass by construction");
    ringcheck("verify dijkstra-k-state --n 4")
        .exits(0)
        .omits("by construction");
}

#[test]
fn flags_override_the_model() {
    let verify = |flags| ringcheck(&format!("verify dijkstra-k-state --n 4 {flags}"));
    verify("--set K=3")
        .exits(0)
        .says("n = 4, K = 3, unfair central daemon");
    verify("--set K=3 --daemon distributed")
        .exits(1)
        .says("no-livelock fail");
    ringcheck("verify --n 3 --fairness unfair")
        .exits(1)
        .says("fairness fail");
}

#[test]
fn unknown_steps_do_not_look_unbounded() {
    let steps = |arguments: &str, status, words, value: Value| {
        ringcheck(&format!("verify --steps {arguments}"))
            .exits(status)
            .says(words);
        let line = ringcheck(&format!("verify --steps --json {arguments}")).json();
        assert_eq!(line.get("worst_case_steps"), Some(&value));
    };
    steps(
        "dijkstra-k-state --n 5",
        0,
        "legitimate set: 24.",
        json!(24),
    );
    steps(
        "dijkstra-k-state --n 4 --set K=2",
        1,
        "legitimate set: unbounded",
        Value::Null,
    );
    steps(
        "dijkstra-k-state --n 16",
        3,
        "legitimate set: unknown",
        json!("unknown"),
    );
}

#[test]
fn several_sizes_make_one_table_in_which_skips_show() {
    ringcheck("verify kakugawa-yamashita-repaired --n 4..5")
        .exits(0)
        .says("4 skipped")
        .says("5 248,832 120 pass pass pass pass pass");
    let lines = ringcheck("verify kakugawa-yamashita --n 4,5 --json")
        .exits(1)
        .json_lines();
    assert_eq!(
        [&lines[0]["verdict"], &lines[1]["verdict"]],
        ["skipped", "fail"]
    );
    ringcheck("verify --n 2..5")
        .exits(1)
        .says("pass: n = 2..4 fail: n = 5");
    ringcheck("verify kakugawa-yamashita --n 4").refuses("n >= 5");
    ringcheck("verify kakugawa-yamashita --n 2..4").refuses("n >= 5");
}

#[test]
fn only_failures_that_symmetry_explains_point_to_it() {
    let pointer = "ringcheck impossibility";
    ringcheck("verify burns-pachl --n 4")
        .exits(1)
        .says("`ringcheck impossibility --n 4 --k 1`");
    let source = ringcheck("models four-ring").stdout.replace("require", "#");
    Scratch::new()
        .with("m.ring", source)
        .run("verify m.ring --n 6")
        .says("`ringcheck impossibility --n 6`");
    ringcheck("verify burns-pachl --n 4 --fairness strong")
        .exits(1)
        .omits(pointer);
    ringcheck("verify dijkstra-k-state --n 4 --set K=2")
        .exits(1)
        .omits(pointer);
}

#[test]
fn a_limit_gives_unknown_with_the_size_and_a_cure() {
    ringcheck("verify dijkstra-k-state --n 100 --set K=10 --engine explicit")
        .exits(3)
        .says("1.0e100 configurations")
        .says("a smaller --n")
        .omits("visited");
    ringcheck("verify dijkstra-3-state --n 16 --memory 1KiB")
        .exits(3)
        .says("more --memory");
    ringcheck("verify dijkstra-3-state --n 16 --timeout 0s")
        .exits(3)
        .says("a longer --timeout");
}

#[test]
fn rings_far_past_the_engines_are_unknown_and_told_of_once() {
    ringcheck("verify dijkstra-k-state --n 500..509")
        .exits(3)
        .says("n = 500..509: Undecided");
    let run = ringcheck("verify dijkstra-k-state --n 10000000").exits(3);
    assert!(run.stderr.contains("`ringcheck simulate`"), "{run:?}");
}

#[test]
fn threads_do_not_change_the_output() {
    let run = |threads| {
        let mut line = ringcheck(&format!("verify --n 5 --json --threads {threads}")).json();
        line["seconds"].take();
        line
    };
    assert_eq!(run(1), run(3));
}
