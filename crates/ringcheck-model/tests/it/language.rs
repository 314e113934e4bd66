//! What the language's constructs mean.

use crate::{builtin, compile, instance, sample};
use ringcheck_base::{Budget, Fairness};
use ringcheck_model::{Daemon, Expectation, Local, Model, Process, Property};

#[test]
fn operators_have_rusts_precedence_and_euclidean_division() {
    for (expression, value) in [
        ("1 + 2 * 3", 7),
        ("10 - 3 - 2", 5),
        ("-7 / 2", -4),
        ("-7 % 2", 1),
        ("7 / -2", -3),
        ("-7 % -2", 1),
        ("2 * 7 % 4", 2),
        ("min(4, 2, 3) + max(1, n) + abs(-10)", 17),
        ("if true || false && false then 1 else 0", 1),
        ("if !true == false then 1 else 0", 1),
        ("1 + if true then 1 else 2 + 10", 2),
        ("if false then 1 else if true then 2 else 3", 2),
        (
            "if false && 1 / 0 == 0 || true || 1 / 0 == 0 then 4 else 1 / 0",
            4,
        ),
    ] {
        let consts = instance(&sample(&format!("const K = {expression}")), 5).consts();
        assert_eq!(consts, [("K".to_owned(), value)], "{expression}");
    }
}

#[test]
fn statements_come_in_any_order_and_some_keywords_can_be_names() {
    let source = "token token == count  privileges 1
        rule Swap: token != count -> token := count, count := token
        var token: 0..top  var count: 0..top  const top = 1  model 2-way";
    let ring = instance(source, 2);
    assert_eq!(ring.model().name(), "2-way");
    let view = ring
        .evaluate(Process(0), [&[0, 0], &[0, 1], &[0, 0]])
        .unwrap();
    let states: Vec<_> = view.moves.into_iter().map(|(_, next)| next).collect();
    assert_eq!((states, view.labels.token), (vec![vec![1, 0]], false));
}

#[test]
fn an_override_reaches_later_consts_and_replaces_a_faulty_value() {
    let model = Model::parse("", &sample("const A = 1 / 0 const B = A + 1")).unwrap();
    let consts = model.instantiate(3, &[("A".into(), 4)]).unwrap().consts();
    assert_eq!(consts, [("A".to_owned(), 4), ("B".to_owned(), 5)]);
}

#[test]
fn a_for_rule_is_one_rule_for_each_value() {
    let ring = instance(&sample("rule Pick for c in {2, 0..1}: c != x -> x := c"), 3);
    let moves = ring.evaluate(Process(0), [&[0], &[1], &[0]]).unwrap().moves;
    let named: Vec<_> = moves
        .iter()
        .map(|(rule, next)| (ring.rule_name(*rule), next[0]))
        .collect();
    assert_eq!(named, [("Pick(0)", 0), ("Pick(2)", 2)]);
}

#[test]
fn states_count_with_the_first_variable_most_significant() {
    let ring = instance(&sample("var y: {7, -1, 3..4} var y at 1: {7}"), 3);
    assert_eq!(ring.values(Process(0), Local(6)), [1, 4]);
    assert_eq!(ring.local(Process(0), &[1, 4]), Some(Local(6)));
    assert_eq!(ring.values(Process(1), Local(2)), [2, 7]);
    assert_eq!(ring.local(Process(1), &[1, 4]), None);
    assert_eq!(ring.domain(Process(0), 1).to_string(), "{-1, 3..4, 7}");
}

#[test]
fn positions_share_a_table_where_they_can() {
    for (rest, kinds) in [
        ("rule A: x == 0 -> skip", [0, 0, 0, 0, 0, 0]),
        ("rule A at 0..n-1: i >= 0 -> skip", [0, 0, 0, 0, 0, 0]),
        ("rule A: i == 0 && x == 0 -> skip", [0, 1, 1, 1, 1, 1]),
        ("rule A: x == i % 2 -> skip", [0, 1, 0, 1, 0, 1]),
        ("rule A at 4: x == i -> skip", [0, 0, 0, 0, 1, 0]),
        ("legitimate all(x == i)", [0, 1, 2, 3, 4, 5]),
        ("var x at 2: 0..1", [0, 1, 2, 3, 0, 0]),
    ] {
        let tables = compile(&sample(rest), 6).unwrap();
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|p| tables.kind(Process(p)).index()),
            kinds,
            "{rest}"
        );
        assert_eq!(tables.is_uniform(), kinds == [0; 6]);
    }
}

#[test]
fn a_table_is_indexed_only_by_what_is_read() {
    for (name, n, classes) in [
        ("kakugawa-yamashita", 7, (40, 5)),
        ("dijkstra-k-state", 64, (64, 1)),
    ] {
        let tables = builtin(name, n).tabulate(&Budget::default()).unwrap();
        let table = tables.at(1);
        assert_eq!(
            (table.left_class_count(), table.right_class_count()),
            classes
        );
    }
}

#[test]
fn a_guarded_division_in_legitimate_is_allowed() {
    let source = sample("let ones = count(x == 1) legitimate ones != 0 && n / ones == 2");
    let ring = instance(&source, 1_000_000);
    let holds =
        [0, 333_333, 333_334, 500_000, 500_001].map(|c| ring.conditions().target.holds(&[c]));
    assert_eq!(holds, [false, false, true, true, false]);
}

#[test]
fn expect_lines_inherit_the_daemon_and_may_use_n() {
    let source = sample(
        "const K = 1 daemon distributed weak
         expect n = {7, 3..4}: pass
         expect n = 4..6, K = n / 2, fairness = strong: fail fairness, closure",
    );
    let passing = Expectation {
        onwards: false,
        sizes: vec![3, 4, 7],
        set: Vec::new(),
        daemon: Daemon::Distributed,
        fairness: Fairness::Weak,
        failing: Vec::new(),
        line: 5,
    };
    let failing = |sizes: &[usize], k| Expectation {
        sizes: sizes.to_vec(),
        set: vec![("K".into(), k)],
        fairness: Fairness::Strong,
        failing: vec![Property::Closure, Property::Fairness],
        line: 6,
        ..passing.clone()
    };
    let model = Model::parse("", &source).unwrap();
    assert_eq!(
        model.expectations(),
        [passing.clone(), failing(&[4, 5], 2), failing(&[6], 3)]
    );
}

#[test]
fn notes_are_joined_and_unquoted() {
    let model = Model::parse("", &sample(r#"note "a \"b\"" "c:\d # é" note "e""#)).unwrap();
    assert_eq!(model.notes(), [r#"a "b" c:\d # é"#, "e"]);
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let clean = ringcheck_model::builtin("kakugawa-yamashita")
        .unwrap()
        .source;
    let read = |source: &str| {
        let model = Model::parse("", source).unwrap();
        let outcomes = compile(source, 5).unwrap().at(0).outcomes().to_vec();
        (
            model.summary().to_owned(),
            model.notes().to_vec(),
            model.expectations().to_vec(),
            outcomes,
        )
    };
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\t"),
        clean.replace(" && ", "\u{a0}&&\u{a0}"),
        clean.replace("# Copy", "# Recopié ≠ “copy”"),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(read(&saved), read(clean));
    }
}

#[test]
fn every_line_end_ends_a_comment_and_two_of_them_may_stand_in_a_note() {
    for end in ["\r", "\u{b}", "\u{c}", "\u{85}", "\u{2028}", "\u{2029}"] {
        let ring = instance(&sample(&format!("# a \"rule{end}rule B: true -> skip")), 3);
        assert_eq!(ring.model().tree().rules.len(), 1, "{end:?}");
    }
    let ring = instance(&sample("note \"#\\\"\u{2028}a\u{2029}b\""), 3);
    assert_eq!(ring.model().notes(), ["#\" a b"]);
}

#[test]
fn the_newer_keywords_are_still_names() {
    let source = "model m var assume: 0..1 var eventually: 0..1 let distinct = assume
        rule assume: distinct == eventually -> assume := 1 - assume
        assume distinct(distinct) eventually all(eventually == assume)";
    let spec = instance(source, 2).spec();
    assert!(spec.assumes && spec.eventually && !spec.declared_legitimate);
}

#[test]
fn a_neighbours_let_is_read_only_where_the_ring_is_counted() {
    for (rest, wanted) in [
        (
            "let y = x rule A: left.y == 1 -> skip",
            "only the variables",
        ),
        ("live right.privileged", "only the variables"),
        (
            "let a = left.privileged assume all(left.a)",
            "only the variables",
        ),
        ("let y = x assume distinct(left.y)", "only the variables"),
        ("let y = x assume left.y == 1", "about one process"),
        ("let y = x assume all(6 / left.y == 1)", "cannot show"),
        ("const K = 1 assume all(left.K == 1)", "not a variable"),
        ("legitimate true eventually true", "in place of"),
        ("token true .. 2", "not a range"),
    ] {
        crate::assert_refused(&sample(rest), 3, wanted);
    }
    crate::assert_refused("model m var x: 0..1 privileges 1..2", 3, "not a range");
}
