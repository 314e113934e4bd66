//! What a program that uses the library has to build.

use crate::support::Run;
use std::process::Command;

#[test]
fn a_program_that_only_verifies_builds_neither_clap_nor_cadical() {
    let builds = |flags: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args("tree --offline --package ringcheck --edges normal,build".split(' '));
        let tree = Run::of(cargo.args(flags)).exits(0).stdout;
        ["ringcheck-verify v", "clap v", "cadical-sys v"].map(|name| tree.contains(name))
    };
    assert_eq!(builds(&[]), [true, true, true]);
    let bare = ["--no-default-features", "--features=allocator"];
    assert_eq!(builds(&bare), [true, false, false]);
}
