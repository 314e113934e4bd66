//! Working tables, alone and in a bundle. `ringcheck-synth` tests them on every two-state table.

use ringcheck_base::Budget;
use ringcheck_proof::Certificate;

const FILE: &str = r#"{"format": "ringcheck-certificate", "version": 1, "kind": "bundle", "parts": [
 {"kind": "symmetry", "n": 4, "k": 1, "period": 2, "schedule": [[0,2],[1,3]]},
 {"kind": "table", "problem": {"n":3,"k":2,"fairness":"weak","stutter":true,"states":2},
  "table": [[0,0,0,1],[0,1,0,1],[0,1,1,0],[1,0,0,1],[1,0,1,0],[1,1,1,0]]}]}"#;

fn check(text: &str) -> Result<String, String> {
    let checked = Certificate::parse(text).unwrap().check(&Budget::default());
    checked.map(|p| p.to_string()).map_err(|r| r.to_string())
}

#[test]
fn each_part_gives_a_line() {
    let proved = check(FILE).unwrap();
    assert_eq!(proved.lines().count(), 2);
    assert!(proved.ends_with("6 of 8 configurations are legitimate"));
}

#[test]
fn one_wrong_part_spoils_the_whole() {
    for (from, to, cause) in [
        ("\"k\": 1", "\"k\": 2", "part 0: 2 divides"),
        ("[0,0,0,1],", "", "part 1: a configuration is a deadlock"),
        ("[0,0,0,1]", "[0,0,0,0]", "stays outside"),
        ("weak", "unfair", "never privileged"),
        ("weak", "strong", "strongly fair"),
        ("true", "false", "stutters"),
        ("[0,0,0,1]", "[0,0,0,2]", "not below 2"),
        ("[0,0,0,1]", "[1,1,1,1]", "twice"),
        ("\"n\":3", "\"n\":3000000000", "at most 64"),
        ("\"parts\"", "\"parts\": [], \"other\"", "no parts"),
    ] {
        let reason = check(&FILE.replace(from, to)).unwrap_err();
        assert!(reason.contains(cause), "{reason}");
    }
}

#[test]
fn an_invalid_part_counts_even_after_one_that_meets_a_limit() {
    let large = r#"{"kind": "table", "problem": {"n":70,"k":2,"fairness":"weak","stutter":true,"states":2}, "table": [[0,0,0,1],[0,1,0,1],[0,1,1,0],[1,0,0,1],[1,0,1,0],[1,1,1,0]]},"#;
    let file = FILE.replace("\"parts\": [", &format!("\"parts\": [{large}"));
    let alone = Certificate::parse(&file).unwrap().check(&Budget::default());
    assert!(
        matches!(alone, Err(ringcheck_proof::Rejection::Limit(_))),
        "{alone:?}"
    );
    let reason = check(&file.replace(
        "\"table\": [[0,0,0,1],[0,1,0,1],[0,1,1,0],[1,0,0,1],[1,0,1,0],[1,1,1,0]]}]}",
        "\"table\": []}]}",
    ))
    .unwrap_err();
    assert!(
        reason.starts_with("part 2: a configuration is a deadlock"),
        "{reason}"
    );
}
