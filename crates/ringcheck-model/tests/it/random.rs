//! Seeded random models: `evaluate` against a plain interpreter, and the tables against `evaluate`.

use crate::instance;
use fastrand::Rng;
use ringcheck_base::Budget;
use ringcheck_model::{
    Evaluation, Instance, Labels, Local, Model, Move, Outcome, Process, TabulateError,
};
use std::rc::Rc;

/// The number of a rule, and the values that it leads to.
type Enabled = (usize, Vec<i64>);

/// An expression's text, and its value on the values of the leaves. `None` is a fault.
#[derive(Clone)]
struct Term(String, Rc<Meaning>);

type Meaning = dyn Fn(&[i64]) -> Option<i64>;

fn term(text: String, value: impl Fn(&[i64]) -> Option<i64> + 'static) -> Term {
    Term(text, Rc::new(value))
}

type Operator = (&'static str, fn(i64, i64) -> Option<i64>);

const ARITHMETIC: [Operator; 7] = [
    ("(# + #)", i64::checked_add),
    ("(# - #)", i64::checked_sub),
    ("(# * #)", i64::checked_mul),
    ("(# / #)", i64::checked_div_euclid),
    ("(# % #)", |a, b| {
        i128::from(a).checked_rem_euclid(b.into()).map(|r| r as i64)
    }),
    ("min(#, #)", |a, b| Some(a.min(b))),
    ("max(#, #)", |a, b| Some(a.max(b))),
];

const COMPARISONS: [Operator; 6] = [
    ("(# == #)", |a, b| Some((a == b).into())),
    ("(# != #)", |a, b| Some((a != b).into())),
    ("(# < #)", |a, b| Some((a < b).into())),
    ("(# <= #)", |a, b| Some((a <= b).into())),
    ("(# > #)", |a, b| Some((a > b).into())),
    ("(# >= #)", |a, b| Some((a >= b).into())),
];

struct Generator {
    random: Rng,
    leaves: &'static [&'static str],
}

impl Generator {
    fn operation(&mut self, operators: &[Operator], depth: u32) -> Term {
        let (shape, apply) = *self.random.choice(operators).unwrap();
        let (a, b) = (self.number(depth), self.number(depth));
        let text = shape.replacen('#', &a.0, 1).replacen('#', &b.0, 1);
        term(text, move |v| apply(a.1(v)?, b.1(v)?))
    }

    fn number(&mut self, depth: u32) -> Term {
        match self.random.u8(..if depth == 0 { 5 } else { 12 }) {
            0..3 => {
                let leaf = self.random.usize(..self.leaves.len());
                term(self.leaves[leaf].into(), move |v| Some(v[leaf]))
            }
            3..5 => {
                let number = if self.random.u8(..40) == 0 {
                    i64::MAX
                } else {
                    self.random.i64(-2..5)
                };
                term(number.to_string(), move |_| Some(number))
            }
            5 => {
                let (c, a, b) = (
                    self.condition(depth - 1),
                    self.number(depth - 1),
                    self.number(depth - 1),
                );
                let text = format!("(if {} then {} else {})", c.0, a.0, b.0);
                term(text, move |v| if c.1(v)? != 0 { a.1(v) } else { b.1(v) })
            }
            6 => {
                let a = self.number(depth - 1);
                if self.random.bool() {
                    term(format!("abs({})", a.0), move |v| a.1(v)?.checked_abs())
                } else {
                    term(format!("-({})", a.0), move |v| a.1(v)?.checked_neg())
                }
            }
            _ => self.operation(&ARITHMETIC, depth - 1),
        }
    }

    fn condition(&mut self, depth: u32) -> Term {
        let choice = self.random.u8(..if depth == 0 { 2 } else { 7 });
        if choice < 2 {
            return self.operation(&COMPARISONS, depth);
        }
        let (a, b) = (self.condition(depth - 1), self.condition(depth - 1));
        match choice {
            2 => term(format!("!{}", a.0), move |v| Some(1 - a.1(v)?)),
            3 | 4 => term(format!("({} && {})", a.0, b.0), move |v| {
                if a.1(v)? == 0 { Some(0) } else { b.1(v) }
            }),
            _ => term(format!("({} || {})", a.0, b.0), move |v| {
                if a.1(v)? != 0 { Some(1) } else { b.1(v) }
            }),
        }
    }
}

/// A model over `x` and `y`, whose rules set `x`.
struct Sample {
    source: String,
    /// The one position of each rule that has one, its guard and its new `x`.
    rules: Vec<(Option<usize>, Term, Term)>,
    live: Term,
    counted: Term,
}

impl Sample {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let leaves = &["left.x", "left.y", "x", "y", "right.x", "right.y", "i"];
        let mut generator = Generator {
            leaves: &leaves[..random.usize(4..=7)],
            random: random.fork(),
        };
        let (live, counted) = (generator.condition(0), generator.condition(1));
        let mut source = format!(
            "model random var x: 0..2 var y: {{-1, 2}} live {} legitimate any(privileged && {})\n",
            live.0, counted.0
        );
        if random.u8(..4) == 0 {
            source += "var y at 1: {2}\n";
        }
        let mut rules = Vec::new();
        for rule in 0..random.usize(1..4) {
            let at = (random.u8(..4) == 0).then(|| random.usize(..2));
            let (guard, mut next) = (generator.condition(2), generator.number(2));
            if random.u8(..8) != 0 {
                next = term(format!("{} % 3", next.0), move |v| {
                    Some(next.1(v)?.rem_euclid(3))
                });
            }
            let place = at.map(|at| format!("at {at}")).unwrap_or_default();
            source += &format!(
                "let g{rule} = {} rule R{rule} {place}: g{rule} -> x := {}\n",
                guard.0, next.0
            );
            rules.push((at, guard, next));
        }
        Self {
            source,
            rules,
            live,
            counted,
        }
    }

    fn interpret(&self, position: usize, leaves: &[i64]) -> Option<(Vec<Enabled>, Labels)> {
        let mut moves = Vec::new();
        for (rule, (at, guard, next)) in self.rules.iter().enumerate() {
            if at.is_none_or(|at| at == position) && guard.1(leaves)? != 0 {
                let x = next.1(leaves).filter(|x| (0..3).contains(x))?;
                moves.push((rule, vec![x, leaves[3]]));
            }
        }
        let labels = Labels {
            privileged: !moves.is_empty(),
            token: !moves.is_empty(),
            live: self.live.1(leaves)? != 0,
            bits: (!moves.is_empty() && self.counted.1(leaves)? != 0).into(),
            ..Labels::default()
        };
        Some((moves, labels))
    }
}

/// Every view that can occur, in the order in which errors are looked for.
fn views(ring: &Instance) -> Vec<(Process, [Local; 3])> {
    let mut views = Vec::new();
    for position in Process::all(ring.n()) {
        let [left, own, right] = position
            .neighbourhood(ring.n())
            .map(|p| Local::all(ring.states(p).unwrap()));
        for own in own {
            for left in left.clone() {
                let occurring = right.clone().filter(|&right| ring.n() > 2 || left == right);
                views.extend(occurring.map(|right| (position, [left, own, right])));
            }
        }
    }
    views
}

#[test]
fn evaluation_and_tables_agree_with_a_plain_interpreter() {
    let (mut sound, mut faulty) = (0, 0);
    for seed in 0..1500 {
        let sample = Sample::new(seed);
        let source = &sample.source;
        let ring = instance(source, 2 + seed as usize % 4);
        let tables = ring.tabulate(&Budget::default());
        let mut errors = Vec::new();
        for (position, locals) in views(&ring) {
            let [left, own, right] = [0, 1, 2]
                .map(|side| ring.values(position.neighbourhood(ring.n())[side], locals[side]));
            let evaluation = ring.evaluate(position, [&left, &own, &right]);
            let leaves = [left, own, right, vec![position.index() as i64]].concat();
            assert_eq!(
                evaluation.clone().ok().map(|Evaluation { moves, labels }| {
                    let moves = moves
                        .into_iter()
                        .map(|(id, next)| (ring.rule_statement(id), next));
                    (moves.collect(), labels)
                }),
                sample.interpret(position.index(), &leaves),
                "{source}{leaves:?}"
            );
            match (evaluation, &tables) {
                (Err(error), _) => errors.push(error),
                (Ok(Evaluation { moves, labels }), Ok(tables)) => {
                    let local = |(rule, values): (_, Vec<i64>)| Move {
                        rule,
                        next: ring.local(position, &values).unwrap(),
                    };
                    let moves = moves.into_iter().map(local).collect();
                    let (table, [left, own, right]) = (tables.at(position), locals);
                    assert_eq!(
                        table.outcome(left, own, right),
                        &Outcome {
                            moves,
                            labels,
                            ..Outcome::default()
                        },
                        "{source}{leaves:?}"
                    );
                    let row = table.row(table.left_classes()[left], own);
                    let class = table.right_classes()[right];
                    assert_eq!(row[class], table.outcome_id(locals));
                }
                _ => {}
            }
        }
        match tables {
            Ok(_) => {
                assert_eq!(errors.first(), None, "{source}");
                sound += 1;
            }
            Err(TabulateError::Model(error)) => {
                assert!(errors.contains(&error), "{source}{error}");
                assert!(ring.n() == 2 || error == errors[0], "{source}{error}");
                faulty += 1;
            }
            Err(limit) => panic!("{limit}"),
        }
    }
    assert!(sound > 300 && faulty > 300, "{sound} and {faulty}");
}

#[test]
fn tables_and_errors_are_the_same_for_any_number_of_threads() {
    let model = "model m var x: 0..99 privileges 1 rule A: left.x < right.x -> x := ";
    for effect in ["(x + left.x * right.x) % 100", "x + left.x / 50"] {
        let ring = instance(&format!("{model}{effect}"), 3);
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let tables = pool.install(|| ring.tabulate(&Budget::default()));
            tables
                .map(|tables| tables.at(0).outcomes().to_vec())
                .map_err(|error| error.to_string())
        });
        assert_eq!(one, two);
    }
}

#[test]
fn legitimacy_is_total_exact_on_points_and_sound_on_boxes() {
    const N: u32 = 4;
    let leaves = &["count(x == 0)", "count(x == 1)"];
    let points = |low: [u32; 2], high: [u32; 2]| {
        (low[0]..=high[0]).flat_map(move |a| (low[1]..=high[1]).map(move |b| [a, b]))
    };
    let mut decided = 0;
    for seed in 0..1500 {
        let mut generator = Generator {
            random: Rng::with_seed(seed),
            leaves,
        };
        let formula = generator.condition(seed as u32 % 4);
        // The first two conditions fix the order of the terms.
        let source = format!(
            "model m var x: 0..2 legitimate {} >= 0 && {} >= 0 && {}",
            leaves[0], leaves[1], formula.0
        );
        let truth = |counts: [u32; 2]| formula.1(&counts.map(i64::from)).map(|value| value != 0);
        let ring = Model::parse("", &source)
            .unwrap()
            .instantiate(N as usize, &[]);
        assert_eq!(
            ring.is_ok(),
            points([0; 2], [N; 2]).all(|p| truth(p).is_some()),
            "{source}"
        );
        let Ok(ring) = ring else { continue };
        let legitimacy = &ring.conditions().target;
        for low in points([0; 2], [N; 2]) {
            assert_eq!(Some(legitimacy.holds(&low)), truth(low), "{source} {low:?}");
            for high in points(low, [N; 2]) {
                let answer = legitimacy.decide(&low, &high);
                assert!(answer.is_some() || low != high);
                assert!(
                    answer.is_none() || points(low, high).all(|p| truth(p) == answer),
                    "{source} {low:?} {high:?}"
                );
                decided += usize::from(answer.is_some() && low != high);
            }
        }
    }
    assert!(decided > 50_000, "{decided}");
}
