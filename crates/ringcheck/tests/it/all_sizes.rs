//! Open ranges of sizes.

use crate::support::{Scratch, ringcheck};
use serde_json::json;

/// Two colours that never change, so that only an even ring can be properly coloured.
const STILL: &str = "model still var x: 0..1 rule Never: false -> skip
    silent legitimate any(x == left.x) note \"<b>\"\n";

#[test]
fn a_pass_has_one_certificate() {
    let here = Scratch::new();
    let line = here
        .run("verify dijkstra-4-state --n 3.. --json --certificate all.json")
        .exits(0)
        .json();
    assert_eq!(
        [&line["n"], &line["sizes"], &line["verdict"]],
        [&json!(null), &json!("3.."), &json!("pass")]
    );
    here.run("check-proof all.json")
        .exits(0)
        .says("for every n >= 3");
    let forged = here.read("all.json").replace("x := 1 - x", "x := x");
    here.with("all.json", forged)
        .run("check-proof all.json")
        .exits(1);
}

#[test]
fn a_failure_names_its_size_everywhere() {
    let here = Scratch::new().with("m.ring", STILL);
    let run = here
        .run("verify m.ring --n 5.. --html m.html --certificate m.json")
        .exits(1);
    run.says("no-deadlock fail at n = 6, and at no smaller size")
        .says("closure pass for every size");
    let page = here.read("m.html");
    assert!(page.contains("Counterexample to no-deadlock at n = 6") && page.contains("&lt;b&gt;"));
    here.run("check-proof m.json")
        .exits(0)
        .says("fails no-deadlock at n = 6");
    let found = &here.run("verify m.ring --n 5.. --json").json()["properties"]["no-deadlock"];
    assert_eq!(
        (&found["n"], &found["smaller_sizes_pass"]),
        (&json!(6), &json!(true))
    );
    assert_eq!(
        found["trace"]["configurations"][0]
            .as_array()
            .unwrap()
            .len(),
        6
    );
}

#[test]
fn an_unknown_verdict_names_the_line_and_the_sizes_that_hold() {
    let here = Scratch::new().with(
        "m.ring",
        format!("{STILL}require n * n == 9 || n * n == 25"),
    );
    let run = here.run("verify m.ring --n 3..").exits(3);
    run.says("`n * n` in line 3")
        .says("holds up to n = 5")
        .says("rules them out: n = 4,6..");
    let line = here.run("verify m.ring --n 3.. --json").json();
    assert_eq!(line["properties"]["closure"]["checked_up_to"], 5);
    ringcheck("verify dijkstra-3-state --n 3.. --timeout 0s")
        .exits(3)
        .says("time limit");
}

#[test]
fn expect_takes_an_open_range() {
    let test = |lines: &str| {
        Scratch::new()
            .with("m.ring", format!("{STILL}{lines}"))
            .run("test m.ring")
    };
    test("expect n = 3..: fail no-deadlock")
        .exits(0)
        .says("still 3..");
    test("expect n = 3.., daemon = distributed: pass").exits(1);
    test("require n % 2 == 1 expect n = 2..: pass").exits(0);
    test("require n < 3 expect n = 3..: pass").refuses("requires n < 3");
    test("const K = 1 expect n = 3.., K = n: pass").refuses("one value for all sizes");
}

#[test]
fn what_needs_one_size_is_refused() {
    for (arguments, reason) in [
        ("--n 3..", "name a model"),
        ("dijkstra-3-state --n 3.. --steps", "an upper end"),
        (
            "dijkstra-3-state --n 3.. --engine explicit",
            "one size at a time",
        ),
        ("dijkstra-3-state --n 3,5..", "stands alone"),
        ("dijkstra-3-state --n 3..,5", "stands alone"),
        ("dijkstra-3-state --n ..", "a whole number"),
        ("dijkstra-3-state --n 1..", "a ring has from 2"),
    ] {
        ringcheck(&format!("verify {arguments}")).refuses(reason);
    }
}
