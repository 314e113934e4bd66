//! `ringcheck export`.

use crate::support::ringcheck;

#[test]
fn an_export_follows_the_flags() {
    ringcheck(
        "export dijkstra-k-state --n 4 --set K=3 --daemon distributed --fairness weak --to smv",
    )
    .exits(0)
    .says("daemon distributed weak")
    .says("const_K := 3;")
    .says("JUSTICE");
    ringcheck("export dijkstra-3-state --n 4 --to promela")
        .exits(0)
        .says("./pan -a");
    ringcheck("export four-ring --n 4 --to tla")
        .exits(0)
        .says("MODULE Ring_four_ring");
}

#[test]
fn a_refusal_prints_no_export() {
    let run =
        ringcheck("export burns-pachl --n 2000 --to promela").refuses("at most 1024 processes");
    assert_eq!(run.stdout, "");
    ringcheck("export burns-pachl --n 2 --to tla").refuses("requires n >= 3");
    ringcheck("export burns-pachl --n 23 --to tla --memory 1KiB").exits(3);
}
