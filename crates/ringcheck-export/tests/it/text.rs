//! What the exports say, and what they refuse.

use crate::instance;
use ringcheck_base::{Budget, Fairness};
use ringcheck_export::Target::{self, Promela, Smv, Tla};
use ringcheck_model::Daemon;

fn export(model: &str, n: usize, fairness: Fairness, target: Target) -> Result<String, String> {
    ringcheck_export::export(
        &instance(model, n),
        Daemon::Central,
        fairness,
        target,
        &Budget::default(),
    )
    .map_err(|error| error.to_string())
}

fn sample(rest: &str) -> String {
    format!("model sample var x: -2..2 legitimate !any(privileged) {rest}")
}

#[test]
fn every_builtin_is_exported_with_its_rule_names() {
    for builtin in ringcheck_model::builtins() {
        let model = ringcheck_model::Model::parse("", builtin.source).unwrap();
        let n = model.expectations()[0].sizes[0];
        for target in Target::ALL
            .iter()
            .copied()
            .filter(|&t| t != Promela || model.tree().legitimate.is_some())
            .filter(|&t| t == Target::Prism || !model.tree().has_coins())
        {
            let text = export(builtin.name, n, model.fairness(), target).unwrap();
            for rule in &model.tree().rules {
                assert!(text.contains(&format!("rule_{}", rule.name.text)), "{text}");
            }
        }
    }
}

#[test]
fn each_target_gets_its_fairness() {
    for (target, fairness, wanted) in [
        (Smv, Fairness::Weak, "JUSTICE moved | !privileged"),
        (Smv, Fairness::Strong, "COMPASSION (privileged, moved)"),
        (Smv, Fairness::Strong, "LTLSPEC NAME no_livelock"),
        (Tla, Fairness::Unfair, "WF_vars(Next)"),
        (Tla, Fairness::Weak, "WF_vars(Move(p))"),
        (Tla, Fairness::Strong, "SF_vars(Move(p))"),
    ] {
        assert!(
            export("burns-pachl", 3, fairness, target)
                .unwrap()
                .contains(wanted),
            "{wanted}"
        );
    }
}

#[test]
fn division_is_euclidean_and_brackets_keep_the_meaning() {
    for (guard, target, wanted) in [
        ("(x + 2) % 3 == 0", Smv, "(var_x + 2) mod 3 = 0"),
        ("x % 3 == 0", Smv, "(var_x + 3) mod 3 = 0"),
        ("x * 2 % 3 == 0", Smv, "(((var_x * 2) mod 3) + 3) mod 3 = 0"),
        ("x / 2 == 0", Smv, "(var_x - ((var_x + 2) mod 2)) / 2 = 0"),
        ("-x / 2 == 0", Tla, r"(-c[i].var_x) \div 2 = 0"),
        ("1 - (2 - i) + 3 % n == 0", Tla, "1 - (2 - i) + (3 % N) = 0"),
        (
            "i == 0 || i == 1 && !(i == 2)",
            Tla,
            r"i = 0 \/ (i = 1 /\ ~(i = 2))",
        ),
        ("!true == false", Tla, "(~TRUE) = FALSE"),
    ] {
        let text = export(
            &sample(&format!("rule A: {guard} -> skip")),
            3,
            Fairness::Unfair,
            target,
        )
        .unwrap();
        assert!(text.contains(wanted), "no {wanted} in\n{text}");
    }
}

#[test]
fn smv_never_divides_by_what_might_be_zero() {
    for (quotient, wanted) in [
        ("2 / (x + 3)", "2 / (var_x + 3) = 1"),
        (
            "2 / (x + 2)",
            "case var_x + 2 = 1 : 2 / 1; var_x + 2 = 2 : 2 / 2; ",
        ),
        ("2 / max(x, 1)", "esac = 2 : 2 / 2; TRUE : 0; esac = 1"),
    ] {
        let model = sample(&format!("rule A: x > 0 && {quotient} == 1 -> skip"));
        let text = export(&model, 3, Fairness::Strong, Smv).unwrap();
        assert!(text.contains(wanted), "no {wanted} in\n{text}");
    }
    let wide = sample("rule A: x > 0 && 2 / (x * 100000000) == 1 -> skip");
    let refusal = export(&wide, 3, Fairness::Strong, Smv).unwrap_err();
    assert!(refusal.contains("written out"), "{refusal}");
    assert!(export(&wide, 3, Fairness::Strong, Tla).is_ok());
}

#[test]
fn a_header_checks_each_property_by_its_name() {
    let text = |fairness, target| export(&sample(""), 3, fairness, target).unwrap();
    let (weak, strong) = (text(Fairness::Weak, Smv), text(Fairness::Strong, Smv));
    for name in ["no_deadlock", "closure", "no_livelock"] {
        let run = format!(r"check_property -P {name}\nquit\n' | NuSMV");
        assert!(weak.contains(&format!("{run} -int sample.smv")), "{weak}");
        assert!(strong.contains(&format!("{run} -dcx -int")), "{strong}");
        assert!(weak.contains(&format!("NAME {name} :=")), "{weak}");
    }
    assert!(strong.contains("initial states is empty"));
    let tla = text(Fairness::Weak, Tla);
    assert!(tla.contains("java -Xss64m") && tla.contains(r"{p \in DOMAIN c : privileged"));
}

#[test]
fn a_silent_ring_is_served_in_its_last_configuration() {
    let model = sample("silent live x == 0 privileges 0");
    for (target, wanted) in [
        (
            Smv,
            "liveness := !(legitimate & !can_move & !(p0.live & p1.live))",
        ),
        (
            Tla,
            r"Liveness == [](~(legitimate(ring) /\ ~can_move(ring) /\ ~(\A p",
        ),
    ] {
        let text = export(&model, 2, Fairness::Unfair, target).unwrap();
        assert!(text.contains(wanted), "no {wanted} in\n{text}");
        assert!(!text.to_lowercase().contains("fairness"), "{text}");
    }
}

#[test]
fn an_inferred_set_ignores_the_steps_that_leave_the_assumption() {
    let model = "model m var x: 0..2 assume distinct(x) eventually all(x != 0)";
    for (target, wanted) in [
        (Smv, "(!E [assumed U (assumed & !target)])"),
        (Tla, r"exists(c) == WellFormed(c) /\ assumed(c)"),
    ] {
        let text = export(model, 2, Fairness::Unfair, target).unwrap();
        assert!(text.contains(wanted), "no {wanted} in\n{text}");
        assert!(text.contains("closure holds by the definition of L"));
    }
    let refusal = export(model, 2, Fairness::Unfair, Promela).unwrap_err();
    assert!(refusal.contains("inferred legitimate set"));
}

#[test]
fn an_assumption_that_nothing_meets_is_an_error_or_past_the_search_a_warning() {
    let export = |n| export(&sample("assume distinct(x)"), n, Fairness::Unfair, Promela);
    assert!(!export(5).unwrap().contains("holds for nothing"));
    assert!(export(6).unwrap_err().contains("no configuration of 6"));
    assert!(export(40).unwrap().contains("holds for nothing"));
}

#[test]
fn a_models_text_stays_in_its_comment() {
    let source = format!("# a */ b (* c \\\n{}", sample(r#"note "d *) é""#));
    for &target in Target::ALL {
        let text = export(&source, 3, Fairness::Unfair, target).unwrap();
        let words = |line: &str| {
            line.split_whitespace()
                .skip(1)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let lines: Vec<_> = text.lines().map(words).collect();
        assert!(
            lines.windows(2).any(|pair| pair == ["a / b ( c", "d ) é"]),
            "{text}"
        );
    }
}

#[test]
fn what_a_target_cannot_express_is_refused() {
    let refusal =
        |model: &str, n, fairness, target| export(model, n, fairness, target).unwrap_err();
    assert!(refusal("four-ring", 4, Fairness::Weak, Promela).contains("inferred legitimate set"));
    assert!(refusal("four-ring", 4, Fairness::Strong, Smv).contains("needs CTL"));
    let doubling: String = (0..80)
        .map(|k| format!("let a{} = a{k} || a{k} ", k + 1))
        .collect();
    for (rest, n, wanted) in [
        ("rule A: x * 2000000000 == 0 -> skip".into(), 3, "32 bits"),
        ("rule A: true -> x := x + 1".into(), 3, "outside its domain"),
        (String::new(), 2000, "at most 1024 processes"),
        (
            format!("rule A: x{} == 0 -> skip", " + x".repeat(100_000)),
            3,
            "operations deep",
        ),
        (
            format!("let a0 = x == 0 {doubling} rule A: a80 -> skip"),
            3,
            "written out",
        ),
        (
            format!(
                "rule A: {}x{} == 0 -> skip",
                "abs(".repeat(90),
                ")".repeat(90)
            ),
            3,
            "written out",
        ),
        (
            format!("rule {}: true -> skip", "A".repeat(200)),
            3,
            "at most 100 characters",
        ),
    ] {
        for &target in Target::ALL {
            let refusal = refusal(&sample(&rest), n, Fairness::Unfair, target);
            assert!(refusal.contains(wanted), "{refusal}");
        }
    }
}
