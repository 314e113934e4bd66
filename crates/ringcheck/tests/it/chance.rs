//! Coins, through each command that meets them.

use crate::support::{Scratch, ringcheck};
use serde_json::{Value, json};

fn holds(interval: &Value, value: f64) -> bool {
    let [low, high] = ["low", "high"].map(|end| interval[end].as_f64().unwrap());
    low <= value && value <= high
}

#[test]
fn the_json_has_intervals_and_null_for_unbounded() {
    let lines = ringcheck("verify herman --n 3..4 --steps --within 2 --json")
        .exits(1)
        .json_lines();
    // Of eight starts, two have three tokens, and each step leaves one with probability 3/4.
    assert!(holds(&lines[0]["expected_steps"], 4.0 / 3.0));
    assert!(holds(&lines[0]["mean_expected_steps"], 1.0 / 3.0));
    assert!(holds(&lines[0]["within"], 15.0 / 16.0));
    assert_eq!(lines[0].get("worst_case_steps"), None);
    assert_eq!(lines[1].get("expected_steps"), Some(&Value::Null));
    assert_eq!(
        lines[1]["properties"]["no-livelock"]["end_component_size"],
        2
    );
}

#[test]
fn a_table_has_the_expected_steps_and_a_page_the_curve() {
    let here = Scratch::new();
    here.run("verify herman --n 5,7 --steps --html page.html")
        .exits(0)
        .says("expected steps mean")
        .says("pass 6.857143 4.493327");
    let page = here.read("page.html");
    assert_eq!(page.matches("<polyline").count(), 2);
    assert!(page.contains("10 steps: 0.8243494"));
}

#[test]
fn a_chain_that_is_too_slow_is_unknown_with_its_bounds() {
    let slow = "model slow var x: 0..1 silent legitimate all(x == 0)
        rule Try: x == 1 -> { 999999999999: skip | 1: x := 0 }";
    let here = Scratch::new().with("slow.ring", slow);
    here.run("verify slow.ring --n 2 --steps")
        .exits(3)
        .says("unknown, but between");
    let line = here.run("verify slow.ring --n 2 --steps --json").json();
    assert_eq!(line["expected_steps"], "unknown");
    assert!(holds(&line["expected_steps_so_far"], 2e12));
}

#[test]
fn a_pass_and_a_failure_have_certificates() {
    let here = Scratch::new();
    here.run("verify herman --n 8..9 --certificate {n}.json")
        .exits(1);
    here.run("check-proof 8.json 9.json")
        .exits(0)
        .says("fails no-livelock")
        .says("passes");
    here.run("verify herman --n 4")
        .says("a set of 2 configurations that no coin can leave");
}

#[test]
fn what_cannot_treat_coins_says_so() {
    ringcheck("export herman --n 3 --to smv").refuses("export to prism");
    ringcheck("verify herman --n 3.. --within 3").refuses("open range");
    ringcheck("verify herman --n 3 --rounds").refuses("only the expected steps");
    let colours = include_str!("../../../../examples/colouring-by-coins.ring");
    let here = Scratch::new().with("colours.ring", colours);
    here.run("verify colours.ring --n 5 --engine reduce")
        .exits(3)
        .says("a coin");
}

#[test]
fn many_runs_estimate_the_mean_for_any_number_of_threads() {
    let exact = ringcheck("verify herman --n 9 --set P=30 --steps --json").json();
    let run = |flags| {
        ringcheck(&format!(
            "simulate herman --n 9 --set P=30 --runs 4000 --json {flags}"
        ))
    };
    let line = run("--threads 1").exits(0).json();
    assert_eq!(line, run("--threads 3").json());
    assert_ne!(line["mean_steps"], run("--seed 1").json()["mean_steps"]);
    let mean = exact["mean_expected_steps"]["low"].as_f64().unwrap();
    assert!(holds(&line["confidence_interval"], mean), "{line} {mean}");
    assert!(!holds(&line["confidence_interval"], 1.1 * mean));
}

#[test]
fn a_run_that_does_not_settle_leaves_no_mean() {
    let line = ringcheck("simulate herman --n 4 --runs 9 --steps 50 --json")
        .exits(3)
        .json();
    assert_eq!(
        (&line["mean_steps"], &line["unsettled"]["steps"]),
        (&json!("unknown"), &json!(50))
    );
}
