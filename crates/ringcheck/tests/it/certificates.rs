//! `verify --certificate` and `check-proof`.

use crate::support::Scratch;

#[test]
fn passes_and_failures_are_certified() {
    let scratch = Scratch::new();
    scratch
        .run("verify kakugawa-yamashita-repaired --n 7 --certificate pass.json")
        .exits(0)
        .says("Of 58,880 moves in the rule table, 97 may lie on a cycle.")
        .says("3,792 configurations (up to rotation) to search for cycles, and all were visited")
        .says("The certificate is in pass.json");
    let run = scratch
        .run("verify --n 7 --json --certificate fail.json")
        .exits(1);
    assert_eq!(run.json()["reduction"]["exhausted"], false);
    scratch
        .run("check-proof pass.json fail.json")
        .exits(0)
        .says("pass.json: valid kakugawa-yamashita-repaired (the built-in model) passes")
        .says(
            "fail.json: valid kakugawa-yamashita (the built-in model) fails no-livelock at n = 7",
        );
    scratch
        .run("check-proof pass.json --timeout 0")
        .exits(3)
        .says("unknown");
}

#[test]
fn several_sizes_need_a_name_for_each() {
    let scratch = Scratch::new();
    scratch
        .run("verify burns-pachl --n 3,5 --certificate c.json")
        .refuses("{n}");
    scratch
        .run("verify burns-pachl --n 2..5 --certificate c{n}.json")
        .exits(1);
    assert_eq!(scratch.files(), ["c3.json", "c4.json", "c5.json"]);
    let lines = scratch
        .run("check-proof --json c4.json c5.json")
        .exits(0)
        .json_lines();
    assert!(
        lines[0]["proves"]
            .as_str()
            .unwrap()
            .contains("fails no-deadlock")
    );
    assert!(lines[1]["proves"].as_str().unwrap().contains("at n = 5"));
}

#[test]
fn a_pass_without_a_certificate_writes_nothing() {
    let scratch = Scratch::new();
    let run = scratch.run("verify dijkstra-3-state --n 16 --engine explicit --certificate c.json");
    assert!(run.exits(3).stderr.contains("could not be checked"));
    assert!(scratch.files().is_empty());
}

#[test]
fn a_skipped_size_owes_no_certificate() {
    let scratch = Scratch::new();
    scratch
        .run("verify burns-pachl --n 2,3 --certificate c{n}.json")
        .exits(0);
    assert_eq!(scratch.files(), ["c3.json"]);
}

#[test]
fn an_edited_or_broken_file_is_not_accepted() {
    let scratch = Scratch::new();
    scratch
        .run("verify kakugawa-yamashita-3 --n 3 --certificate c.json")
        .exits(0);
    let text = scratch.read("c.json");
    let scratch = scratch
        .with(
            "saved.json",
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        )
        .with(
            "edited.json",
            text.replace("\"fairness\": \"weak\"", "\"fairness\": \"unfair\""),
        )
        .with("short.json", &text[..text.len() / 2]);
    scratch.run("check-proof saved.json").exits(0);
    scratch
        .run("check-proof c.json edited.json")
        .exits(1)
        .says("edited.json: invalid fairness fails");
    scratch
        .run("check-proof short.json c.json")
        .refuses("short.json")
        .says("c.json: valid");
    scratch
        .run("check-proof missing.json")
        .refuses("missing.json");
}
