//! `random` and weighted branches.

use ringcheck_base::Budget;
use ringcheck_model::{Model, Process, Scratch};

fn source(effect: &str) -> String {
    format!("model m const P = 30 var x: 0..5 var y: 0..1 rule R: true -> {effect} legitimate true")
}

/// The probability of each new x in 600ths, where x is 2 between 0 and 4.
fn chances(effect: &str) -> [i64; 6] {
    let model = Model::parse("m.ring", &source(effect)).unwrap_or_else(|error| panic!("{error}"));
    let (instance, mut sums) = (model.instantiate(3, &[]).unwrap(), [0.0; 6]);
    assert!(instance.spec().coins);
    let view = [&[0, 0][..], &[2, 0], &[4, 0]];
    let visit =
        |_, next: &[i64], it: ringcheck_model::Probability| sums[next[0] as usize] += it.get();
    instance
        .visit_moves(Process(0), view, &mut Scratch::default(), visit)
        .unwrap();
    sums.map(|sum| (600.0 * sum).round() as i64)
}

fn error(source: &str) -> String {
    let tables = || {
        let instance = Model::parse("m.ring", source)?.instantiate(3, &[])?;
        Ok::<_, Box<dyn std::error::Error>>(instance.tabulate(&Budget::default())?)
    };
    tables().unwrap_err().to_string()
}

#[test]
fn each_result_has_its_probability() {
    for (effect, wanted) in [
        ("x := random(0..2)", [200, 200, 200, 0, 0, 0]),
        ("x := random({1, 1, 4..5, 5})", [0, 200, 0, 0, 200, 200]),
        ("x := random(0..1) + random(0..1)", [150, 300, 150, 0, 0, 0]),
        ("y := random(0..1), x := random({3})", [0, 0, 0, 600, 0, 0]),
        (
            "x := random({left.x, right.x, 2 * x})",
            [300, 0, 0, 0, 300, 0],
        ),
        ("x := random(x..right.x)", [0, 0, 200, 200, 200, 0]),
        (
            "x := if y > 0 then random(0..y - 1) else 5",
            [0, 0, 0, 0, 0, 600],
        ),
        ("{ P: x := 0 | 100 - P: x := 1 }", [180, 420, 0, 0, 0, 0]),
        (
            "{ x: skip | right.x: x := random(4..5) }",
            [0, 0, 200, 0, 200, 200],
        ),
        (
            "{ left.x: x := 1 / left.x + 9 | 7: x := 1 }",
            [0, 600, 0, 0, 0, 0],
        ),
        ("{ 5: x := 3 }", [0, 0, 0, 600, 0, 0]),
    ] {
        assert_eq!(chances(effect), wanted, "{effect}");
    }
}

#[test]
fn a_bad_coin_is_an_error_that_names_its_cause() {
    let (huge, view) = ("9223372036854775807: skip", "in the view left (x = ");
    for (effect, words) in [
        (
            "{ x - 1: skip | 1: skip }",
            &["rule R has the negative weight -1", view][..],
        ),
        (
            "{ x: skip | left.x: skip }",
            &["every weight of rule R is 0", view],
        ),
        (
            &format!("{{ {huge} | {huge} | {huge} }}"),
            &["overflow 64 bits together"],
        ),
        (
            "{ 1: skip | 1: x := random(4..6) }",
            &["sets `x` to 6", view],
        ),
        (
            "x := random(1..x)",
            &["draws from an empty set", "in rule R", view],
        ),
        ("x := random({})", &["draws from an empty set"]),
        (
            "{ P / 100: x := 0 | 1 - P / 100: x := 1 }",
            &["weights are whole"],
        ),
        ("{ 0.3: x := 0 | 0.7: x := 1 }", &["numbers are whole"]),
        ("{ x := 0 | x := 1 }", &["after the branch's weight"]),
        ("{ 1: x := 0 || 1: x := 1 }", &["weighted branches are"]),
        ("{ x > 0: x := 0 }", &["expected a number"]),
        ("{ 1: x := 0, x := 1 }", &["already assigned"]),
        ("x := random(2)", &["random(0..K-1)"]),
        ("x := random(0, 1)", &["takes a range or a set"]),
        ("x := random(0..random(1..2))", &["cannot stand here"]),
        ("{ random(1..2): skip }", &["cannot stand here"]),
        ("skip let r = random(0..1)", &["cannot stand here"]),
        ("x := random(0..count(x > 0))", &["sees only itself"]),
        ("x := random(0..999999999999) % 2", &["at most 65536 ways"]),
    ] {
        let error = error(&source(effect));
        assert!(
            words.iter().all(|it| error.contains(it)),
            "{effect}: {error}"
        );
    }
}

#[test]
fn random_is_still_a_name() {
    let source = "model random var random: 0..1 rule random: random == 1 -> random := 0 silent
        legitimate all(random == 0)";
    let instance = Model::parse("m.ring", source).unwrap().instantiate(3, &[]);
    assert!(!instance.unwrap().spec().coins);
}
