//! Runs the commands that the manual shows, and compares their output with what it shows.
//!
//! A `console` block holds commands after `$ `, each followed by its output, in which `...` stands
//! for any text and times may differ. A block marked `file=NAME` is saved under that name, and a
//! `diff` block so marked edits the file. The models of `examples/` are at hand.

use crate::support::Scratch;
use std::path::Path;

#[test]
fn readme() {
    follow("README.md");
}

#[test]
fn tutorial() {
    follow("docs/tutorial.md");
}

#[test]
fn commands() {
    follow("docs/commands.md");
}

#[test]
fn synthesis() {
    follow("docs/synthesis.md");
}

#[test]
fn all_sizes() {
    follow("docs/all-sizes.md");
}

#[test]
fn specifications() {
    follow("docs/specifications.md");
}

#[test]
fn json() {
    follow("docs/json.md");
}

#[test]
fn chance() {
    follow("docs/chance.md");
}

#[test]
fn sweeps() {
    follow("docs/sweeps.md");
}

#[test]
fn recipes() {
    follow("docs/recipes.md");
}

#[test]
fn quorums() {
    follow("docs/quorums.md");
}

#[test]
fn only_times_and_elisions_may_differ() {
    assert!(shows(
        "a  1.5 s\n...\nz (0.1 s)",
        "a 22.25 s\nb\nc\nz (3.0 s)\n"
    ));
    assert!(!shows("a 1.5\nz", "a 2.5\nz"));
    assert!(!shows("a\n...\nz", "a\nz\nmore"));
    assert!(!shows("b\n...", "a\nb\nc"));
    assert!(!shows("a ... b ... c", "a c"));
}

fn follow(page: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let text = std::fs::read_to_string(root.join(page)).unwrap();
    let (mut here, mut commands) = (Scratch::new(), 0);
    std::fs::create_dir(here.path("examples")).unwrap();
    for entry in root.join("examples").read_dir().unwrap() {
        let name = format!("examples/{}", entry.unwrap().file_name().display());
        if name.ends_with(".ring") {
            std::fs::copy(root.join(&name), here.path(&name)).unwrap();
        }
    }
    for block in text.split("\n```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        match kind.split_once(" file=") {
            Some(("diff", name)) => {
                let edited = patched(&here.read(name), body);
                here = here.with(name, edited);
            }
            Some((_, name)) => here = here.with(name, format!("{body}\n")),
            None if kind == "console" => commands += session(&here, body),
            None => {}
        }
    }
    assert!(commands > 0, "{page} shows no command");
}

fn patched(source: &str, diff: &str) -> String {
    let side = |other: char| {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        lines
            .map(|line| format!("{}\n", line.get(1..).unwrap_or("")))
            .collect::<String>()
    };
    let (old, new) = (side('+'), side('-'));
    assert_eq!(
        source.matches(&old).count(),
        1,
        "this does not apply:\n{diff}"
    );
    source.replace(&old, &new)
}

/// Runs one block, and counts its commands.
fn session(here: &Scratch, block: &str) -> usize {
    let block = format!("\n{block}");
    let mut status = 0;
    for entry in block.split("\n$ ").skip(1) {
        let (command, shown) = entry.split_once('\n').unwrap_or((entry, ""));
        let programs = ["ringcheck ", "cargo run --release -- "];
        let output = match programs
            .iter()
            .find_map(|program| command.strip_prefix(program))
        {
            Some(arguments) => {
                let run = here.run(arguments);
                status = run.status;
                run.stdout + &run.stderr
            }
            None if command == "echo $?" => status.to_string(),
            None => panic!("`{command}` cannot be run here; show it in an `sh` block"),
        };
        assert!(
            shows(shown, &output),
            "$ {command}\n{output}\nThe page shows:\n{shown}"
        );
    }
    block.matches("\n$ ").count()
}

fn shows(shown: &str, output: &str) -> bool {
    let (shown, output) = (timeless(shown), timeless(output));
    let pieces: Vec<_> = shown.split("...").map(str::trim).collect();
    let [first, middle @ .., last] = &pieces[..] else {
        return shown == output;
    };
    let rest = middle
        .iter()
        .fold(output.strip_prefix(first), |rest, piece| {
            Some(rest?.split_once(piece)?.1)
        });
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// The words of each line, without the number before an `s`.
fn timeless(text: &str) -> String {
    let lines = text.trim().lines().map(|line| {
        let words: Vec<_> = line.split_whitespace().collect();
        let is_time = |index: usize| matches!(words.get(index + 1), Some(&("s" | "s)")));
        let kept = (0..words.len()).filter(|&index| !is_time(index));
        kept.map(|index| words[index]).collect::<Vec<_>>().join(" ")
    });
    lines.collect::<Vec<_>>().join("\n")
}
