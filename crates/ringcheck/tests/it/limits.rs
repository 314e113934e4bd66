//! `--memory` and `--timeout` hold on paths that never look at their budget.
#![cfg(target_os = "linux")]

use crate::support::{Run, Scratch};
use serde_json::json;
use std::process::Stdio;
use wait4::Wait4;

/// A model with `count` rules.
fn many_rules(count: &str) -> String {
    format!(
        "model m var x: 0..2 privileges 1
         rule A for c in 1..{count}: x == left.x -> x := (x + c) % 3"
    )
}

#[test]
fn no_command_goes_far_past_its_memory() {
    let here = Scratch::new().with("m.ring", many_rules("65536") + " expect n = 3..9: pass");
    for arguments in [
        "verify m.ring --n 3..100",
        "test m.ring",
        "export m.ring --n 3 --to smv",
        "simulate dijkstra-3-state --n 10000000",
        "check-proof /dev/zero",
        "quorum check --scheme grid --n 100000",
    ] {
        let mut command = here.command(&format!("{arguments} --memory 48MiB"));
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let used = child.unwrap().wait4().unwrap();
        assert_eq!(used.status.code(), Some(3), "{arguments}");
        let peak = used.rusage.maxrss >> 20;
        assert!(peak < 48 + 16, "{arguments}: {peak} MiB");
    }
}

#[test]
fn a_range_takes_the_memory_of_one_size() {
    let here = Scratch::new().with("m.ring", many_rules("2000"));
    let run = here.run("verify m.ring --n 200..260 --engine explicit --memory 16MiB --json");
    let lines = run.exits(3).json_lines();
    assert_eq!(lines.len(), 61);
    assert!(lines.iter().all(|line| line["configurations"].is_string()));
}

#[test]
fn a_search_that_fills_its_memory_makes_its_own_report() {
    Scratch::new()
        .run("quorum verify --scheme plane --n 13 --protocol maekawa-corrected --memory 64MiB")
        .exits(3)
        .says("no-deadlock unknown it needs");
}

#[test]
fn the_backstop_keeps_what_was_decided() {
    let here = Scratch::new().with("m.ring", many_rules("(if n == 3 then 2 else 65536)"));
    let run = here.run("verify m.ring --n 3..5 --memory 16MiB --json --html r.html");
    let lines = run.exits(1).json_lines();
    let verdicts: Vec<_> = lines.iter().map(|line| &line["verdict"]).collect();
    assert_eq!(verdicts, ["fail", "unknown", "unknown"]);
    assert!(lines[1]["reason"].as_str().unwrap().contains("of memory"));
    assert!(here.read("r.html").contains("Counterexample to"));
}

#[test]
fn the_time_limit_ends_a_command_that_waits_for_ever() {
    let stalled = |arguments| {
        let (reader, _writer) = std::io::pipe().unwrap();
        Run::of(Scratch::new().command(arguments).stdin(reader)).exits(3)
    };
    let reason = "the time limit of 10ms was reached";
    assert_eq!(
        stalled("check-proof /dev/stdin --timeout 10ms --json").json(),
        json!({"file": "/dev/stdin", "verdict": "unknown", "reason": reason})
    );
    let run = stalled("verify /dev/stdin --n 3 --timeout 10ms");
    assert!(run.stderr.contains(reason), "{run:?}");
}

#[test]
fn more_threads_cost_no_verdict() {
    let job = "verify independent-set --n 16 --daemon distributed --memory 64MiB --json --threads";
    for threads in [1, 8] {
        let run = Scratch::new().run(&format!("{job} {threads}"));
        let line = run.exits(1).json();
        assert_eq!(line["properties"]["no-livelock"]["verdict"], "fail");
    }
}
