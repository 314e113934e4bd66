//! Families against the instances that they stand for.

use fastrand::Rng;
use ringcheck_base::Budget;
use ringcheck_model::{
    Counter, Family, FamilyError, InstanceError, Irregular, Local, Model, Pattern, Process, Tables,
};

fn parse(source: &str) -> Model {
    Model::parse("test.ring", source).unwrap_or_else(|error| panic!("{error}\n{source}"))
}

fn families(model: &Model, set: &[(String, i64)], from: usize) -> Result<Vec<Family>, FamilyError> {
    model.families(set, model.pattern(set)?, from, &Budget::default())
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A number made of `leaves`, mostly in the ways that have a pattern.
fn number(rng: &mut Rng, leaves: &[&str], depth: u32) -> String {
    if depth == 0 {
        return if rng.u8(..3) == 0 {
            rng.u8(..7).to_string()
        } else {
            pick(rng, leaves).into()
        };
    }
    let (a, b, k) = (
        number(rng, leaves, depth - 1),
        number(rng, leaves, 0),
        rng.u8(1..5),
    );
    match rng.u8(..24) {
        0..6 => format!("({a} - {b})"),
        6..9 => format!("({a} + {b})"),
        9..13 => format!("({a} - {k})"),
        13..15 | 21..23 => format!("({a} % {})", k + 1),
        15 => format!("({k} * {a})"),
        16 => format!("(-{a})"),
        17 => format!("({a} / {k})"),
        18 => format!("{}({a}, {b})", pick(rng, &["min", "max"])),
        19 => format!("({a} * {b})"),
        20 => format!("(if {} then {a} else {b})", condition(rng, leaves, 0)),
        _ => a,
    }
}

fn condition(rng: &mut Rng, leaves: &[&str], depth: u32) -> String {
    let operator = pick(rng, &["==", "!=", "<", "<=", ">", ">="]);
    format!(
        "{} {operator} {}",
        number(rng, leaves, depth),
        number(rng, leaves, 0)
    )
}

fn positions(rng: &mut Rng) -> String {
    let ends = ["0", "1", "2", "4", "n-1", "n-2", "n-4", "LAST", "n/2"];
    let (low, high) = (pick(rng, &ends), pick(rng, &ends));
    if rng.bool() {
        low.into()
    } else {
        format!("{low}..{high}")
    }
}

/// A model in which one or two parts use `i`, `n` and counts at random.
fn random_model(rng: &mut Rng) -> String {
    let mut text = "model random const LAST = n - 1 var x: 0..1 let odd = x != left.x\n".to_owned();
    text += "rule Base: x > right.x -> x := 0\n";
    let local = |rng: &mut Rng| {
        let depth = rng.u32(..3);
        condition(rng, &["i", "i", "n", "LAST"], depth)
    };
    let counts = [
        "count(odd)",
        "count(x == 1)",
        "count(x == 0 && right.odd)",
        "count(i == 0)",
        "n",
    ];
    let mut target = "legitimate all(x == 0)".to_owned();
    for part in 0..rng.u8(1..3) {
        text += &match rng.u8(..10) {
            0 | 1 => format!("rule R{part}: {} && odd -> x := 1 - x\n", local(rng)),
            2 => format!("rule R{part} at {}: odd -> x := 1\n", positions(rng)),
            3 => format!(
                "var y{part}: 0..1 var y{part} at {}: {{1}}\n",
                positions(rng)
            ),
            4 => format!("require {}\n", condition(rng, &["n"], 1)),
            5 => format!("assume {}\n", condition(rng, &counts, 1)),
            6 => {
                let (a, b) = (local(rng), pick(rng, &["odd", "left.privileged"]));
                target = format!(
                    "eventually any({a} && {b}) {}",
                    pick(rng, &["", "silent", "privileges 2"])
                );
                continue;
            }
            _ => {
                target = format!("legitimate {} || all(odd)", condition(rng, &counts, 2));
                continue;
            }
        };
    }
    text + &target
}

/// The places of the ring of `n` processes.
fn walk(family: &Family, n: usize) -> Vec<usize> {
    let (mut places, mut spare) = (vec![0], n - family.places());
    while places.len() < n {
        let here = places[places.len() - 1];
        let next = family
            .after(here)
            .find(|&next| (next <= here) == (spare > 0));
        let next = next.unwrap_or(here + 1);
        if next <= here {
            spare -= family.period();
        }
        places.push(next);
    }
    assert_eq!(places[n - 1], family.places() - 1);
    places
}

fn compare(family: &Family, tables: &Tables, rng: &mut Rng) -> Result<(), String> {
    let (n, places) = (tables.n(), walk(family, tables.n()));
    for round in 0..40 {
        let bias = [0.0, 1.0, 0.05, 0.5, 0.95][round % 5];
        let state = |p| {
            if rng.f64() < bias {
                0
            } else {
                rng.usize(tables.states(p) / 2..tables.states(p))
            }
        };
        let x: Vec<_> = Process::all(n).map(state).map(Local::new).collect();
        let outcome = |p: usize| {
            let [lefts, owns, rights] = family.states_seen(places[p]);
            assert_eq!(owns, tables.states(Process(p)));
            let seen = |states, p: usize| if states > 1 { x[p % n] } else { Local(0) };
            (family.tables().at(places[p])).outcome(
                seen(lefts, p + n - 1),
                x[p],
                seen(rights, p + 1),
            )
        };
        if let Some(p) = (0..n).find(|&p| outcome(p).moves != tables.outcome(&x, Process(p)).moves)
        {
            return Err(format!("process {p} of {x:?} has other moves"));
        }
        let holds = |counter: &Counter| {
            counter.holds((0..n).fold(0, |state, p| counter.read(state, &outcome(p).labels)))
        };
        let conditions = tables.conditions();
        let assumed = conditions
            .assumption
            .as_ref()
            .map(|it| tables.meets(&x, it));
        if holds(family.target()) != tables.meets(&x, &conditions.target)
            || family.assumption().map(holds) != assumed
        {
            return Err(format!("a condition differs on {x:?}"));
        }
    }
    Ok(())
}

#[test]
fn families_have_the_rings_of_the_instances() {
    let rounds = std::env::var("RINGCHECK_ROUNDS").map_or(800, |text| text.parse().unwrap());
    let (mut regular, mut periodic, mut irregular) = (0, 0, 0);
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed);
        let source = random_model(rng);
        let (model, from) = (parse(&source), rng.usize(2..7));
        let families = match families(&model, &[], from) {
            Ok(families) => families,
            Err(FamilyError::Instance(_)) => continue,
            Err(FamilyError::Limit(limit)) => {
                assert!(limit.reason::<Irregular>().is_some(), "{limit}");
                irregular += 1;
                continue;
            }
        };
        regular += 1;
        periodic += u64::from(families.iter().any(|family| family.period() > 1));
        for n in (from..16).chain([rng.usize(16..40), rng.usize(40..120)]) {
            let holding: Vec<_> = families
                .iter()
                .filter(|family| family.has_size(n))
                .collect();
            match (model.instantiate(n, &[]), &holding[..]) {
                (Err(InstanceError::Require(_)), []) => {}
                (Ok(instance), [family]) => {
                    let tables = instance.tabulate(&Budget::default()).unwrap();
                    assert_eq!(compare(family, &tables, rng), Ok(()), "{source}");
                }
                (instance, _) => panic!(
                    "n = {n}, {} families, {:?}\n{source}",
                    holding.len(),
                    instance.err()
                ),
            }
        }
    }
    assert!(
        regular > rounds / 3 && irregular > rounds / 10 && periodic > rounds / 200,
        "{regular} {irregular} {periodic}"
    );
}

#[test]
fn the_pattern_is_no_wider_than_the_rules_need() {
    for (lines, [head, period, tail, threshold]) in [
        ("rule A at 1..n-2: true -> skip", [1, 1, 1, 0]),
        ("rule A: i < 3 || i + 2 >= n -> skip", [3, 1, 2, 0]),
        ("var x at 0: {1}", [2, 1, 1, 0]),
        (
            "require n % 2 == 1 rule A: i % 3 == 0 -> skip",
            [1, 6, 1, 0],
        ),
        ("rule A: n != 150 -> skip", [1, 1, 1, 151]),
    ] {
        let model = parse(&format!(
            "model m var x: 0..1 rule R: false -> skip {lines} privileges 1"
        ));
        let pattern = Pattern {
            head,
            period,
            tail,
            threshold,
        };
        assert_eq!(model.pattern(&[]).unwrap(), pattern, "{lines}");
    }
}

#[test]
fn what_no_automaton_captures_is_named_with_its_line() {
    for (lines, text) in [
        ("var y: 0..n-1", "n-1"),
        (
            "const K = n / 2 rule A for c in 0..K: true -> skip",
            "n / 2",
        ),
        ("rule A: x == i -> skip", "x == i"),
        ("rule A: 2 * i < n -> skip", "2 * i < n"),
        ("rule A: i * i == 49 -> skip", "i * i"),
        ("rule A at n / 2: true -> skip", "n / 2"),
        ("rule A: (i + 1) % n == 0 -> skip", "(i + 1) % n"),
        ("rule A: n == 1000000 -> skip", "n == 1000000"),
        ("let p = i assume all(left.p != 7)", "left.p"),
        (
            "assume count(x == 0) == count(x == 1)",
            "count(x == 0) == count(x == 1)",
        ),
        ("assume 2 * count(x == 0) < n", "2 * count(x == 0) < n"),
        ("assume distinct(x)", "distinct(x)"),
        ("require n * n < 400", "n * n"),
    ] {
        let model = parse(&format!(
            "model m var x: 0..1 rule R: x == 1 -> skip privileges 1\n{lines}"
        ));
        let Err(FamilyError::Limit(limit)) = families(&model, &[], 3) else {
            panic!("{lines} is taken for regular");
        };
        let (line, text) = (2, text.to_owned());
        assert_eq!(limit.reason(), Some(&Irregular::Expression { line, text }));
    }
}

#[test]
fn a_const_that_is_set_no_longer_depends_on_n() {
    let model = parse(ringcheck_model::builtin("dijkstra-k-state").unwrap().source);
    assert!(families(&model, &[], 3).is_err());
    assert_eq!(families(&model, &[("K".into(), 4)], 3).unwrap().len(), 1);
}
