//! `ringcheck impossibility`.

use crate::support::{Scratch, ringcheck};
use serde_json::json;

#[test]
fn composite_rings_are_impossible_by_search_and_by_symmetry() {
    for (n, period, whole, periodic) in [(6, 2, 3, 12), (9, 3, 2, 6), (1_000_000, 2, 0, 12)] {
        let report = ringcheck(&format!("impossibility --n {n} --json"))
            .exits(0)
            .json();
        assert_eq!(report["verdict"], "impossible");
        assert_eq!(report["period"], period);
        assert_eq!(report["searched_all_configurations"], whole);
        assert_eq!(report["searched_states"], periodic);
    }
}

#[test]
fn the_report_the_page_and_the_certificate_cover_both_results() {
    let here = Scratch::new();
    here.run("impossibility --n 6 --states 3 --html page.html --certificate c.json")
        .exits(0)
        .says("All 6,561 tables with 2 states were tried one by one: none works")
        .says("1.8e16 tables with up to 3 states")
        .says("y0 x1 y0 x1 y0 x1 p1: y0 x1 y0 -> y1");
    let page = here.read("page.html");
    assert!(
        page.contains("<td>y0</td><td><mark>x1</mark></td>")
            && page.contains("the next round begins")
    );
    here.run("check-proof c.json")
        .exits(0)
        .says("with any number of states")
        .says("over all configurations")
        .says("configurations of period 2");
}

#[test]
fn a_large_ring_is_shown_a_class_at_a_time() {
    ringcheck("impossibility --n 999966000289 --no-search")
        .exits(0)
        .says("p0, p999983, ...: x999982 x0 x1 -> y0")
        .says("and so on");
    Scratch::new()
        .run("impossibility --n 999966000289 --certificate c.json")
        .refuses("at most 10,000,000");
}

#[test]
fn where_an_algorithm_exists_it_is_shown() {
    for n in [4, 5] {
        let report = ringcheck(&format!("impossibility --n {n} --json"))
            .exits(1)
            .json();
        assert_eq!(
            (&report["verdict"], &report["states"]),
            (&json!("possible"), &json!(3))
        );
    }
    ringcheck("impossibility --n 4").exits(1).says("rule R000");
    ringcheck("impossibility --n 7 --states 2")
        .exits(1)
        .says("kakugawa-yamashita-repaired works");
    // Dijkstra's rings have one privilege too, but are not uniform.
    ringcheck("impossibility --n 7 --k 1 --states 1")
        .exits(1)
        .says("burns-pachl works");
}

#[test]
fn a_search_alone_is_not_impossibility() {
    for flags in [
        "--n 4 --fairness unfair",
        "--n 5 --no-stutter",
        "--n 7 --k 3",
    ] {
        let run = ringcheck(&format!("impossibility {flags} --states 2"));
        run.exits(3).says("a larger one may").omits("impossible");
    }
    ringcheck("impossibility --n 6 --fairness strong").refuses("strongly fair");
}

#[test]
fn a_limit_reports_how_far_the_search_came() {
    for (flags, searched) in [("--states 64", 12), ("--states 64 --all-configurations", 2)] {
        let report = ringcheck(&format!("impossibility --n 10 {flags} --json"))
            .exits(0)
            .json();
        assert_eq!(report["searched_states"], searched);
        assert!(report["limit"].is_string());
    }
    ringcheck("impossibility --n 6 --timeout 0s")
        .exits(0)
        .says("time limit")
        .omits("by search");
}

#[test]
fn formulas_and_proofs_are_exchanged_in_standard_formats() {
    let here = Scratch::new();
    let run = |flags: &str| here.run(&format!("impossibility --n 10 {flags}"));
    run("--states 4 --dimacs ours.cnf --lrat ours.lrat").exits(0);
    run("--states 4 --dimacs theirs.cnf").exits(0);
    assert!(here.read("ours.cnf").starts_with("p cnf "));
    assert_eq!(here.read("ours.cnf"), here.read("theirs.cnf"));
    run("--states 4 --proof ours.lrat")
        .exits(0)
        .says("outside solver's proof");
    run("--states 4 --proof ours.lrat --certificate c.json").exits(0);
    here.run("check-proof c.json").exits(0);
    let report = run("--states 5 --proof ours.lrat --json").exits(1).json();
    assert_eq!(report["proof"], "invalid");
    run("--states 4 --proof ours.lrat --dimacs ours.lrat").refuses("it is an input");
    run("--all-configurations --dimacs other.cnf").refuses("give --states");
    let here = here.with("p.drat", "-1 2 0\n0\n");
    here.run("impossibility --n 6 --states 2 --proof p.drat")
        .refuses("looks like DRAT");
}

#[test]
fn a_certificate_of_two_million_processes_is_written_in_little_memory() {
    let flags = "--no-search --certificate c.json --memory 8MiB";
    ringcheck(&format!("impossibility --n 2000000 {flags}")).exits(0);
}
