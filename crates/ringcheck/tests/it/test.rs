//! `ringcheck test`.

use crate::support::{Run, Scratch, ringcheck};

/// Tests Dijkstra's ring with other `expect` lines.
fn expecting(lines: &str, flags: &str) -> Run {
    let source = ringcheck("models dijkstra-k-state")
        .stdout
        .replace("\nexpect", "\n#")
        + lines;
    Scratch::new()
        .with("m.ring", source)
        .run(&format!("test m.ring {flags}"))
}

#[test]
fn exactly_the_stated_properties_must_fail() {
    expecting(
        "expect n = 3..4: pass expect n = 4, K = 2: fail no-livelock",
        "",
    )
    .exits(0)
    .says("3 checks: 3 ok");
    expecting("expect n = 4, K = 2: pass", "")
        .exits(1)
        .says("found fail no-livelock");
    expecting("expect n = 4: fail no-livelock", "")
        .exits(1)
        .says("found pass");
    expecting("expect n = 4, K = 2: fail no-livelock, closure", "")
        .exits(1)
        .says("1 mismatch");
}

#[test]
fn what_was_not_checked_is_not_ok() {
    expecting("expect n = 12: pass", "--memory 1")
        .exits(3)
        .says("1 unknown");
    expecting("expect n = 12: fail closure", "--memory 1")
        .exits(3)
        .says("1 unknown");
    expecting("", "").refuses("nothing to test");
    expecting("expect n = 2..3, K = n - 1: pass", "")
        .exits(0)
        .says("1 skipped, 1 ok");
    expecting("expect n = 2, K = 1: pass", "").refuses("K >= 2");
}

#[test]
fn json_has_a_line_for_each_check() {
    let lines = expecting("expect n = 3..4, K = 2: pass", "--json")
        .exits(1)
        .json_lines();
    assert_eq!(
        [&lines[0]["result"], &lines[1]["result"]],
        ["ok", "mismatch"]
    );
}
