//! The models outside the crates: the examples, the benchmarks', and those of the reference.

use crate::support::{Run, Scratch};
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[test]
fn the_examples_and_the_benchmark_models_meet_their_expectations() {
    for (directory, known) in [
        ("examples", "leader-election"),
        ("benches/models", "matching"),
    ] {
        let entries = root().join(directory).read_dir().unwrap();
        let files = entries.map(|entry| entry.unwrap().path());
        let files = files.filter(|path| path.is_file());
        Run::of(Scratch::new().command("test").args(files))
            .exits(0)
            .says(known);
    }
}

#[test]
fn the_models_of_the_language_reference_meet_their_expectations() {
    let page = std::fs::read_to_string(root().join("docs/language.md")).unwrap();
    let models: Vec<_> = page
        .split("```")
        .filter_map(|block| block.strip_prefix("ring\n"))
        .collect();
    assert!(!models.is_empty());
    for model in models {
        Scratch::new()
            .with("shown.ring", model)
            .run("test shown.ring")
            .exits(0);
    }
}
