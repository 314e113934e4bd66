//! Huge, deep and damaged input gets linear work or a refusal.

use crate::{assert_refused, builtin, compile, instance, sample};
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{Model, Process, TabulateError, builtins, limits};
use std::time::Duration;

fn guarded(guard: &str) -> String {
    sample(&format!("rule A: {guard} -> skip"))
}

#[test]
fn nesting_is_accepted_up_to_the_limit_and_refused_past_it() {
    for (open, close) in [
        ("(", ")"),
        ("-", ""),
        ("abs(", ")"),
        ("1+1*(", ")"),
        ("if true then ", " else 0"),
    ] {
        let nested = |depth| {
            guarded(&format!(
                "0 == {}x{}",
                open.repeat(depth),
                close.repeat(depth)
            ))
        };
        compile(&nested(limits::NESTING), 3).unwrap();
        assert_refused(&nested(100_000), 3, "nested more than 100 deep");
    }
}

#[test]
fn long_chains_are_evaluated() {
    let sum = guarded(&format!("x{} == 50001", " + x".repeat(50_000)));
    let arms: String = (0..20_000)
        .rev()
        .map(|k| format!("if x == {k} then {k} == 1 else "))
        .collect();
    let forward: String = (0..20_000)
        .map(|k| format!("let a{k} = a{} ", k + 1))
        .collect();
    let doubling: String = (0..200)
        .map(|k| format!("let a{} = a{k} || a{k} ", k + 1))
        .collect();
    for source in [
        sum,
        guarded(&(arms + "false")),
        guarded("a0") + " let a20000 = x == 1 " + &forward,
        guarded("a200") + " let a0 = x == 1 " + &doubling,
    ] {
        let tables = compile(&source, 3).unwrap();
        let privileged = [0, 1, 2].map(|own| tables.at(0).outcome(0, own, 0).privileged());
        assert_eq!(privileged, [false, true, false]);
    }
}

#[test]
fn long_comments_and_notes_are_read() {
    let (comment, note) = ("é\u{a0}".repeat(200_000), "\\\\é".repeat(200_000));
    let source = sample(&format!(
        "{}#{comment}\nnote \"{note}\"",
        "#\n".repeat(200_000)
    ));
    assert_eq!(
        Model::parse("", &source).unwrap().notes(),
        ["\\é".repeat(200_000)]
    );
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let variables: String = (0..64).map(|k| format!("var v{k}: {{0}} ")).collect();
    let terms: String = (0..33).map(|k| format!("any(x == {k}) || ")).collect();
    let long = format!(
        "rule A for c in 1..60000: c{} == 0 -> skip",
        " + x".repeat(100)
    );
    for (rest, wanted) in [
        (
            "rule A for c in 0..1000000000000: true -> skip",
            "at most 65536 rules",
        ),
        (&long, "expand to more than"),
        ("expect n = 2..10000000: pass", "more than 10000 checks"),
        ("expect n = 2..9223372036854775807: pass", "sizes from 2"),
        ("var y: 0..1000000000000", "more than 65535 states"),
        (
            "var y: -9223372036854775807-1..9223372036854775807",
            "fewer than 2^64",
        ),
        (
            "var y: 0..9999 rule A: left.y == right.y -> skip",
            "of memory",
        ),
        (&variables, "at most 64 variables"),
        (&format!("legitimate {terms} true"), "at most 32"),
        (&"#".repeat(limits::SOURCE_BYTES), "at most 4 MiB"),
        (&"a".repeat(100_000), "expected a statement"),
        (&guarded(&"a".repeat(100_000))[38..], "is not defined"),
    ] {
        assert_refused(&sample(rest), 3, wanted);
    }
    assert_refused(&guarded("x < i"), 100_000, "rules of their own");
}

#[test]
fn a_huge_instance_is_evaluated_without_tables() {
    let ring = builtin("dijkstra-k-state", 1_000_000);
    let moves = ring
        .evaluate(Process(0), [&[999_999], &[999_999], &[3]])
        .unwrap()
        .moves;
    assert_eq!(
        (ring.rule_name(moves[0].0), &moves[0].1[..], moves.len()),
        ("Advance", &[0][..], 1)
    );
    let wide = instance(&sample("var y: 0..9223372036854775807"), 2);
    assert_eq!(wide.states(Process(0)), None);
    assert_eq!(wide.domain(Process(1), 1).get(1 << 62), 1 << 62);
}

#[test]
fn tabulating_keeps_to_the_budget() {
    let ring = builtin("kakugawa-yamashita", 7);
    let late = ring.tabulate(&Budget::new(1 << 30, Some(Duration::ZERO)));
    assert!(matches!(late, Err(TabulateError::Limit(Limit::Time(_)))));
    let tight = ring.tabulate(&Budget::new(40 * 40 * 5 * 4 - 1, None));
    assert!(matches!(
        tight,
        Err(TabulateError::Limit(Limit::Memory { .. }))
    ));
}

#[test]
fn damaged_models_never_panic() {
    let splinters = [
        "(",
        ")",
        "{",
        "}",
        "..",
        "-",
        "/ 0",
        "\"",
        "\\",
        "\n",
        "\r",
        "\t",
        "é",
        "≠",
        "\u{1b}",
        "\u{feff}",
        "\u{202e}",
        "i",
        "n",
        " at ",
        " for c in ",
        "privileged",
        "count(",
        "if ",
        "9223372036854775807",
        "left.",
        ",",
        ":",
        "#",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..4000 {
        let original = random.choice(builtins()).unwrap().source;
        let n = Model::parse("", original).unwrap().expectations()[0].sizes[0];
        let mut pieces: Vec<_> = original
            .split_inclusive(|c: char| !c.is_alphanumeric())
            .collect();
        for _ in 0..random.usize(1..4) {
            let (here, there) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
            match random.u8(..8) {
                0 => pieces.truncate(here + 1),
                1 | 2 => pieces[here] = "",
                3 | 4 => pieces[here] = pieces[there],
                _ => pieces.insert(here, random.choice(splinters).unwrap()),
            }
        }
        match compile(&pieces.concat(), n) {
            Ok(_) => accepted += 1,
            Err(error) => {
                assert!(!error.contains(['\u{1b}', '\u{202e}', '\r']), "{error:?}");
                refused += 1;
            }
        }
    }
    assert!(accepted > 200 && refused > 200, "{accepted} and {refused}");
}
