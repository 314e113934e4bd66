//! Mistakes get a message that shows the place and names the cure.

use crate::{assert_refused, builtin, compile, sample};
use ringcheck_model::InstanceError;

#[test]
fn an_error_shows_file_line_column_marker_and_the_name_that_was_meant() {
    let source = "model m\nvar label: 0..2\nrule A: left.lable == 0 -> skip\nprivileges 1\n";
    let wanted = "\
error: there is no variable `lable`
 --> test.ring:3:14
  |
3 | rule A: left.lable == 0 -> skip
  |              ^^^^^
  |
  = help: did you mean `label`?";
    assert_eq!(compile(source, 3).unwrap_err(), wanted);
    let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(compile(&windows, 3).unwrap_err(), wanted);
}

#[test]
fn other_notations_are_told_the_cure() {
    for (rest, wanted) in [
        ("rule A: x = 1 -> skip", "write `==`"),
        ("rule A: (x = 1) -> skip", "write `==`"),
        ("legitimate count(privileged) = 1", "write `==`"),
        ("rule A: x == 1 and x == 2 -> skip", "write `&&`"),
        ("rule A: x == 1 & x == 2 -> skip", "write `&&`"),
        ("rule A: x == 1 or x == 2 -> skip", "write `||`"),
        ("let a = x == 1 or x == 2", "write `||`"),
        ("rule A: not x == 1 -> skip", "write `!`"),
        ("rule A: not(x == 1) -> skip", "write `!`"),
        ("rule A: x ≠ 1 -> skip", "write `!=`"),
        ("rule A: x <> 1 -> skip", "write `!=`"),
        ("rule A: x ≤ 1 -> skip", "write `<=`"),
        ("rule A: x == 1 ∧ true -> skip", "write `&&`"),
        ("rule A: x == 1 → skip", "write `->`"),
        ("rule A: x == 1 => skip", "write `->`"),
        ("rule A: True -> skip", "write `true`"),
        ("rule A: true -> x := x − 1", "write `-`"),
        ("rule A: true -> x := (x + 1) mod 3", "write `%`"),
        ("rule A: true -> x = 1", "write `:=`"),
        ("rule A: true -> x <- 1", "write `:=`"),
        ("rule A: true -> x += 1", "in full"),
        ("rule A: true -> x := 1;", "needs no `;`"),
        ("rule A: x[i-1] == 0 -> skip", "`left.x`"),
        ("rule A: 0 < x < 2 -> skip", "cannot be chained"),
        ("note “hello”", "straight double quotes"),
        ("note \"hello", "no closing"),
        ("// hello", "starts with `#`"),
        ("var y: 0..=3", "includes both ends"),
        ("var y in 0..3", "write `:`"),
        ("var y: bool", "`0..1`"),
        ("var é: 0..1", "ASCII"),
        ("var y, z: 0..1", "its own `var`"),
        ("var y: 0..1 = 0", "no initial value"),
        ("rule 1: true -> skip", "starts with a letter"),
        ("rule A at i == 0: true -> skip", "`at` takes positions"),
        ("rule A at 0, 2: true -> skip", "`at {0, 2}`"),
        ("rule A for c in 0..1, d in 0..1: true -> skip", "one `for`"),
        ("rule A: x in {1, 2} -> skip", "comparisons elsewhere"),
        ("rule A: if x == 0 then x := 1", "guard -> x := a"),
        ("rule A: true -> x' := 1", "`x := e`"),
        ("rule A: true -> x := 2x", "needs its `*`"),
        ("let f(a) = a", "no parameters"),
        ("legitimate privileged == 1", "`count(privileged)`"),
        ("legitimate privileges == 1", "`count(privileged)`"),
        ("const K = 1.5", "whole"),
        ("const K =\u{200b} 1", "invisible character U+200B"),
    ] {
        assert_refused(&sample(rest), 3, wanted);
    }
}

#[test]
fn misspellings_get_the_word_that_was_meant() {
    for (rest, meant) in [
        ("rlue A: true -> skip", "rule"),
        ("Rule A: true -> skip", "rule"),
        ("daemon central\nlegitmate true", "legitimate"),
        ("daemon centrl", "central"),
        ("daemon central week", "weak"),
        ("var y: 0..N", "n"),
        ("rule A: lft.x == 0 -> skip", "left"),
        ("legitimate cuont(privileged) == 1", "count"),
        ("legitimate any(priviledged)", "privileged"),
        ("let gap = 1 rule A: gaps == 1 -> skip", "gap"),
        ("const K = 2 expect n = 3, k = 1: pass", "K"),
        ("expect n = 3: fail livelock", "no-livelock"),
        ("expect n = 3: fail 2-exclusion", "exclusion"),
    ] {
        assert_refused(&sample(rest), 3, &format!("did you mean `{meant}`?"));
    }
}

#[test]
fn meaningless_models_are_refused() {
    for (rest, wanted) in [
        ("rule A: x -> skip", "expected a condition"),
        ("rule A: !x == 1 -> skip", "expected a condition"),
        ("rule A: true -> x := x == 1", "expected a number"),
        (
            "rule A: (if true then 1 else false) == 1 -> skip",
            "expected a number",
        ),
        ("rule A: true -> left.x := 1", "only its own"),
        ("rule A: true -> x := 1, x := 2", "already assigned"),
        ("var y: 0..1 rule A: true -> x := 1 y := 1", "with `,`"),
        ("rule A: true -> skip rule A: true -> skip", "another rule"),
        ("rule A for x in 0..1: true -> skip", "already defined"),
        ("rule A for c in 0..c: true -> skip", "`c` is not defined"),
        ("rule A: left.left.x == 0 -> skip", "two neighbours"),
        ("let g = x rule A: left.g == 0 -> skip", "two neighbours"),
        (
            "let p = privileged rule A: p -> skip",
            "cannot use `privileged`",
        ),
        (
            "rule A: all(x == 0) -> skip",
            "only itself and its neighbours",
        ),
        ("legitimate all(any(x == 0))", "not inside one another"),
        ("legitimate x == 0", "about the whole ring"),
        ("const K = x", "the same for every process"),
        ("var y: 0..i", "the same for every process"),
        ("let a = b + 1 let b = a", "in terms of itself"),
        ("const n = 3", "a word of the language"),
        ("privileges 2", "only one `privileges`"),
        ("var y: 2..1", "empty"),
        ("var y: {}", "empty"),
        ("var x at 0: 2..3", "not within 0..2"),
        (
            "var x at 0..1: {0} var x at 1: {0}",
            "narrowed twice at position 1",
        ),
        ("var y at 0: {0}", "no variable `y`"),
        ("rule A at 1..n: true -> skip", "no position 3"),
        ("const K = 1 / (n - 3)", "divides by zero"),
        ("const K = 9223372036854775807 + 1", "overflows"),
        ("const K = 9223372036854775808", "too large"),
        ("legitimate 6 / (count(x == 0) - 2) == 1", "divides by zero"),
        ("expect n = 1: pass", "sizes from 2"),
        ("expect n = n: pass", "sizes are numbers"),
        ("expect n = 3, 5: pass", "{5, 7}"),
        ("expect n = 3: fail", "expected a property"),
        ("expect n = 3: fail silence", "needs a `silent` line"),
        ("note \"\u{1b}[2J\"", "control characters"),
    ] {
        assert_refused(&sample(rest), 3, wanted);
    }
    for (source, wanted) in [
        ("", "no model in this file"),
        ("# only a comment\n", "no model in this file"),
        ("\u{7f}ELF\0\0\0", "not a text file"),
        ("var x: 0..1 privileges 1", "has no name"),
        ("model m privileges 1", "no variable"),
        (
            "model m var x: 0..1",
            "neither `legitimate` nor `privileges`",
        ),
        ("model m var x: 0..1 privileges -1", "-1 privileges"),
        (
            "model m var x: 0..1 legitimate true token x == 0",
            "without `privileges`",
        ),
    ] {
        assert_refused(source, 3, wanted);
    }
}

#[test]
fn an_error_in_a_view_names_the_rule_and_the_first_such_view() {
    let outside = sample("rule Up at 1: left.x == 1 -> x := x + 1");
    assert_refused(
        &outside,
        3,
        "rule Up sets `x` to 3, outside its domain 0..2",
    );
    assert_refused(
        &outside,
        3,
        "at process 1 of 3, in the view left (x = 1), own (x = 2), right (x = 0)",
    );
    let divides = sample("let q = 2 / x\nrule Div for c in 1..2: q == c -> skip");
    assert_refused(&divides, 3, "in rule Div(1)");
}

#[test]
fn a_view_that_cannot_occur_is_no_error() {
    let source = sample("rule A: left.x != right.x -> x := 7");
    assert!(compile(&source, 2).is_ok());
    assert_refused(&source, 3, "outside its domain");
}

#[test]
fn bad_sizes_and_consts_are_told_apart() {
    let model = builtin("dijkstra-k-state", 3).model().clone();
    let error = |n, name: &str, value| model.instantiate(n, &[(name.into(), value)]).unwrap_err();
    assert!(matches!(error(0, "K", 3), InstanceError::Argument(_)));
    assert!(matches!(
        error(usize::MAX, "K", 3),
        InstanceError::Argument(_)
    ));
    assert!(matches!(error(3, "k", 3), InstanceError::Argument(m) if m.contains("mean `K`")));
    // The domain is empty too, but the `require` comes first.
    assert!(
        matches!(error(3, "K", 0), InstanceError::Require(d) if d.message() == "dijkstra-k-state requires K >= 2")
    );
}
