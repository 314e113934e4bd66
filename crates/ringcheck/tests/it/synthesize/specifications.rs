//! `ringcheck synthesize MODEL`.

use crate::support::Scratch;
use serde_json::{Value, json};

/// A directory with an example as `spec.ring`.
fn example(name: &str) -> Scratch {
    let path = format!(
        "{}/../../examples/synthesis/{name}.ring",
        env!("CARGO_MANIFEST_DIR")
    );
    specification(&std::fs::read_to_string(path).unwrap())
}

fn specification(text: &str) -> Scratch {
    Scratch::new().with("spec.ring", text)
}

#[test]
fn the_examples_are_found_and_their_output_meets_its_expectation() {
    for (name, flags) in [
        ("colouring", "--n 2.."),
        ("matching", "--n 2.."),
        ("token-ring", "--n 2..5"),
        ("token-chain", "--n 3.."),
        ("one-way-ring", "--n 2..7"),
        ("broken-3-state", "--n 3.. --repair"),
    ] {
        let here = example(name);
        let run = here.run(&format!(
            "synthesize spec.ring {flags} --certificate c.json --out out.ring"
        ));
        let printed = run.exits(0).stdout;
        assert!(printed.starts_with(&here.read("out.ring")));
        here.run("check-proof c.json").exits(0).says("passes");
        here.with("all.ring", printed).run("test all.ring").exits(0);
    }
}

#[test]
fn the_output_states_the_terms_on_which_it_was_found() {
    let here = specification(
        "model m  const Q = (2)  require n != 4\nvar x: 0..Q-1\nsynthesize at 0\nsynthesize at 1..n-1\n\
         daemon central\nsilent  legitimate all(x != left.x)\nexpect n = 3: fail closure # stale",
    );
    let flags = "--n 3..6 --set Q=3 --daemon locally-central --fairness weak --json --html p.html";
    let report = here
        .run(&format!("synthesize spec.ring {flags}"))
        .exits(0)
        .json();
    let model = report["model"].as_str().unwrap();
    assert!(model.contains("const Q = (3)") && !model.contains("fail closure"));
    assert!(
        model.ends_with("daemon locally-central weak\nexpect n = {3, 5..6}: pass\n"),
        "{model}"
    );
    assert_eq!(report["skipped"], json!([4]));
    assert!(here.read("p.html").contains("<th>next x</th>"));
}

#[test]
fn the_rules_keep_to_what_the_statement_allows() {
    let here = specification(
        "model m  var id: 0..1  var x: 0..1\nrule S1: id == 1 && x == 0 -> x := 1\n\
         synthesize reads left.x writes x when id == 0 || n == 0\n\
         silent  legitimate all(if id == 1 then x == 1 else x == 0)",
    );
    let run = here.run("synthesize spec.ring --n 2..4").exits(0);
    run.says("rule S_1: (id == 0 || n == 0) && x == 1 -> x := 0")
        .omits("S_2");
}

#[test]
fn none_says_what_it_covers_and_no_forged_proof_of_it_is_accepted() {
    let here = example("one-way-ring");
    let command = "synthesize spec.ring --n 2..5 --set Q=3 --self-disabling --certificate c.json";
    here.run(command)
        .exits(1)
        .says("no self-disabling table")
        .says("This covers only");
    here.run("check-proof c.json")
        .exits(0)
        .says("no self-disabling table for the 18 missing rows");
    let certificate: Value = serde_json::from_str(&here.read("c.json")).unwrap();
    let flaws = certificate["counterexamples"].as_array().unwrap();
    let looping = flaws
        .iter()
        .position(|flaw| flaw["loop_steps"] != 0)
        .unwrap();
    let at = |field: &str| format!("/counterexamples/{looping}/{field}");
    let fewer = &flaws[looping]["rows"].as_array().unwrap()[1..];
    for (pointer, value, cause) in [
        ("/self_disabling".to_owned(), json!(false), "proof"),
        (
            "/daemon".to_owned(),
            json!("synchronous"),
            "does not follow",
        ),
        ("/set/Q".to_owned(), json!(4), "does not follow"),
        ("/sizes".to_owned(), json!([2]), "not among its sizes"),
        ("/counterexamples".to_owned(), json!([]), "proof"),
        (at("rows"), json!(fewer), "does not follow"),
        (at("rows"), json!([[99, 0]]), "no row 99"),
        (at("loop_steps"), json!(0), "does not follow"),
        (at("loop_steps"), json!(1), "does not end"),
        (at("start/0"), json!(7), "does not fit"),
    ] {
        let mut forged = certificate.clone();
        *forged.pointer_mut(&pointer).unwrap() = value;
        let there = Scratch::new().with("c.json", forged.to_string());
        there.run("check-proof c.json").exits(1).says(cause);
    }
}

#[test]
fn without_the_flag_the_other_tables_are_searched_too() {
    let here = specification("model m  var x: 0..2  synthesize  privileges n");
    here.run("synthesize spec.ring --n 3 --self-disabling")
        .exits(1);
    here.run("synthesize spec.ring --n 3")
        .exits(0)
        .says("Every self-disabling table");
}

#[test]
fn a_repair_lists_its_rows_and_proves_that_no_fewer_do() {
    let here = example("broken-3-state");
    let run = here.run("synthesize spec.ring --n 3..6 --repair --json --certificate c.json");
    let report = run.exits(0).json();
    let row = "i >= 1 && i <= n - 2 && left.x == 1 && x == 0 && right.x == 0";
    assert_eq!(
        report["changes"],
        json!([{"row": row, "before": "x := 2", "after": "x := 1"}])
    );
    assert_eq!(report["fewest"], true);
    here.run("check-proof c.json")
        .exits(0)
        .says("at most 0 of the 63 rows");
    here.run("synthesize dijkstra-k-state --n 3,4 --repair")
        .exits(0)
        .says("passes as it is");
    here.run("synthesize dijkstra-k-state --n 4 --set K=2 --repair")
        .exits(1);
}

#[test]
fn a_repair_never_writes_an_input() {
    let text = "model m  var id: 0..1  var x: 0..1  rule R: x == 1 -> x := 0  silent  legitimate";
    let run =
        |goal| specification(&format!("{text} {goal}")).run("synthesize spec.ring --n 3 --repair");
    run("all(x == id)").exits(0).says("a repair of 2 rows");
    run("all(x == 0 && id == 0)").exits(1);
}

#[test]
fn an_open_range_takes_in_the_sizes_at_which_candidates_fail() {
    let text = "model m  var x: 0..1  synthesize reads x  silent  legitimate all(x == 0) && n != 9";
    let report = specification(text)
        .run("synthesize spec.ring --n 2.. --json")
        .exits(1)
        .json();
    assert_eq!(report["refuted"]["sizes"], json!([2, 3, 4, 5, 6, 9]));
}

#[test]
fn unknown_says_how_far_it_came() {
    let here = example("token-ring");
    here.run("synthesize spec.ring --n 2..5 --timeout 0s")
        .exits(3)
        .says("time limit");
    here.run("synthesize spec.ring --n 2..5 --set Q=300")
        .exits(3)
        .says("67 million");
    here.run("synthesize dijkstra-k-state --n 3.. --repair")
        .exits(3)
        .says("depends on the ring's size")
        .says("no flaw up to n = 7");
}

#[test]
fn the_threads_change_nothing() {
    let here = example("token-ring");
    let [one, three] = [1, 3].map(|threads| {
        here.run(&format!(
            "synthesize spec.ring --n 2..6 --threads {threads}"
        ))
        .stdout
    });
    assert_eq!(one, three);
}

#[test]
fn wrong_input_is_refused_with_the_cause() {
    for (statements, command, cause) in [
        (
            "synthesize",
            "verify spec.ring --n 3",
            "ringcheck synthesize",
        ),
        (
            "synthesize",
            "synthesize spec.ring --n 3 --repair",
            "without `synthesize`",
        ),
        (
            "synthesize",
            "synthesize spec.ring --n 3 --daemon random",
            "random daemon",
        ),
        (
            "synthesize",
            "synthesize spec.ring --n 3 --k 1",
            "cannot be used with",
        ),
        (
            "synthesize",
            "synthesize spec.ring --n 3 --out spec.ring",
            "it is an input",
        ),
        ("synthesize", "synthesize --n 3 --repair", "required"),
        ("synthesize", "synthesize --n 3..5", "one size"),
        (
            "",
            "synthesize spec.ring --n 3",
            "no `synthesize` statement",
        ),
        (
            "synthesize at 0  synthesize",
            "synthesize spec.ring --n 3",
            "two `synthesize` statements",
        ),
        (
            "synthesize reads left.y",
            "synthesize spec.ring --n 3",
            "no variable `y`",
        ),
        (
            "synthesize reads left right",
            "synthesize spec.ring --n 3",
            "the form is",
        ),
        (
            "synthesize when privileged",
            "synthesize spec.ring --n 3",
            "cannot use `privileged`",
        ),
        (
            "synthesize  require n > 4",
            "synthesize spec.ring --n 3,4",
            "requires n > 4",
        ),
        (
            "synthesize  assume false",
            "synthesize spec.ring --n 3",
            "no ring",
        ),
    ] {
        let text = format!("model m  var x: 0..1  privileges 1  {statements}");
        specification(&text).run(command).refuses(cause);
    }
    Scratch::new()
        .run("synthesize herman --n 3 --repair")
        .refuses("coins");
    let named =
        "model m  var synthesize: 0..1  var reads: 0..1  synthesize reads reads  legitimate true";
    specification(named)
        .run("synthesize spec.ring --n 2")
        .exits(0);
}
