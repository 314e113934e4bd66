//! `ringcheck synthesize`.

mod specifications;

use crate::support::{Run, Scratch, ringcheck};
use serde_json::json;

fn rules(model: &str) -> Vec<&str> {
    model
        .lines()
        .filter(|line| line.starts_with("rule "))
        .collect()
}

#[test]
fn the_built_in_ring_of_four_is_its_output() {
    let found = ringcheck("synthesize --n 4")
        .exits(0)
        .says("3 states, the fewest possible");
    assert!(!rules(&found.stdout).is_empty());
    assert_eq!(
        rules(&found.stdout),
        rules(&ringcheck("models four-ring").stdout)
    );
}

#[test]
fn what_it_prints_and_what_it_writes_are_models_that_pass() {
    let here = Scratch::new();
    let arguments = "synthesize --n 5 --k 1 --fairness unfair --out out.ring --html page.html";
    let printed = here.run(arguments).exits(0).stdout;
    assert!(printed.starts_with(&here.read("out.ring")));
    let page = here.read("page.html");
    assert!(page.contains("<th>right = 2</th>") && page.contains("left.x == 0 &amp;&amp; x == 0"));
    let here = here.with("printed.ring", printed);
    here.run("test out.ring printed.ring").exits(0);
    here.run("verify out.ring --n 5")
        .exits(0)
        .says("unfair")
        .says("1-exclusion");
}

#[test]
fn a_table_has_the_states_that_were_asked_for() {
    let here = Scratch::new();
    let run = here.run("synthesize --n 3 --states 11 --no-stutter --json --certificate c.json");
    let report = run.exits(0).json();
    assert_eq!(
        (&report["verdict"], &report["states"]),
        (&json!("found"), &json!(11))
    );
    let rows = report["table"].as_array().unwrap();
    assert!(rows.iter().any(|row| row[1] == 10) && rows.iter().all(|row| row[1] != row[3]));
    here.run("check-proof c.json")
        .exits(0)
        .says("11-state table works");
    here.run("synthesize --n 3 --states 3")
        .says("needs only 2 states")
        .omits("fewest");
}

#[test]
fn none_comes_with_a_certificate_and_no_model() {
    let here = Scratch::new();
    let run = here.run("synthesize --n 4 --states 2 --json --out t.ring --certificate c.json");
    let report = run.exits(1).json();
    assert_eq!(
        (&report["verdict"], &report["table"]),
        (&json!("none"), &json!(null))
    );
    assert_eq!(here.files(), ["c.json"]);
    here.run("check-proof c.json")
        .exits(0)
        .says("no uniform 2-state table works");
    here.run("synthesize --n 1000000")
        .exits(1)
        .says("with any number of states");
}

#[test]
fn a_limit_leaves_it_unknown() {
    ringcheck("synthesize --n 4 --timeout 0s")
        .exits(3)
        .says("time limit");
    ringcheck("synthesize --n 1000003")
        .exits(3)
        .says("at most 64 processes");
    let report = ringcheck("synthesize --n 13 --states 3 --memory 100MB --json")
        .exits(3)
        .json();
    assert_eq!(report["searched_states"], 2);
    assert!(report["limit"].as_str().unwrap().contains("memory"));
}

#[test]
fn what_it_does_not_support_is_refused() {
    ringcheck("synthesize --n 4 --fairness strong").refuses("strongly fair");
    ringcheck("synthesize --n 4 --k 5").refuses("between 1 and n = 4");
    ringcheck("synthesize --n 4 --states 17").refuses("1..=16");
    ringcheck("synthesize --n 1").refuses("not in 2..");
}

#[test]
fn the_solvers_environment_variables_change_nothing() {
    let here = Scratch::new();
    let mut command = here.command("synthesize --n 5");
    command
        .env("CADICAL_PHASE", "0")
        .env("CADICAL_LIDRUP_TRACE", "trace");
    assert_eq!(
        Run::of(&mut command).exits(0).stdout,
        here.run("synthesize --n 5").stdout
    );
    assert!(here.files().is_empty());
}
