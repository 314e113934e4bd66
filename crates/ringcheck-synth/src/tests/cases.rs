//! Seeded specifications that are small enough for all their tables to be verified one by one.
//!
//! Few random specifications can be met. So a case starts from a table that was found for a wholly
//! open one, if there is any, spoils a row or two, and leaves only a few rows open.

use crate::{Request, RingSizes, synthesize};
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Fairness, Verdict};
use ringcheck_model::{Daemon, Model};
use ringcheck_verify::{Options, verify};

const GOALS: [&str; 22] = [
    "privileges 1",
    "privileges 2",
    "privileges n",
    "privileges n - 1",
    "privileges 1  legitimate count(privileged) == 1",
    "privileges 2  legitimate count(privileged) == 2",
    "privileges 1  token x != left.x || i == 0 && privileged",
    "privileges 1  token x == 1  silent",
    "privileges 0  silent  live x == 0",
    "silent  legitimate all(x == 0)",
    "silent  legitimate all(x == left.x)",
    "silent  legitimate all(x == 1 || left.x == 1 || right.x == 1) && all(x == 0 || left.x == 0)",
    "silent  eventually any(x == 1)",
    "legitimate true  live x != left.x",
    "legitimate any(x == 1)  live x == 0",
    "legitimate all(x == left.x)  live privileged",
    "eventually any(x == 0)",
    "eventually any(privileged && x == 1)  live x == 1",
    "legitimate !any(privileged && left.privileged)",
    "eventually any(!privileged && right.privileged)",
    "assume any(x == 1)  privileges 1",
    "assume count(privileged) <= 2  eventually !distinct(if privileged then x else i + 2)",
];

/// A written rule that may take some views of a row, and the condition that it is not enabled.
const INTRUDER: [&str; 2] = [
    "rule Intruder at 1 for c in 0..1: x == c && right.x == 1 - c && left.x == 1 -> x := 1 - c",
    " && !(i == 1 && x + right.x == 1 && left.x == 1)",
];

#[derive(Clone)]
pub struct RowValues {
    /// Which of the case's sets of positions has it.
    pub kind: usize,
    /// The left, own and perhaps right state.
    pub values: Vec<i64>,
    pub next: Option<i64>,
}

pub struct RandomSpecification {
    /// All but the rules.
    frame: String,
    kinds: &'static [&'static str],
    reads: &'static str,
    intruder: bool,
    pub states: i64,
    pub sizes: Vec<usize>,
    pub rows: Vec<RowValues>,
    /// The rows that are left to the synthesizer, ascending.
    pub open: Vec<usize>,
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

impl RandomSpecification {
    /// The seeds go through every goal, daemon and fairness.
    pub fn new(seed: usize) -> Self {
        let rng = &mut Rng::with_seed(seed as u64);
        let (daemon, fairness) = (Daemon::ALL[seed / 3 % 4], Fairness::ALL[seed % 3]);
        let goal = GOALS[(seed / 12 + seed % 12 * 2) % GOALS.len()];
        let (states, two_way) = pick(rng, &[(2, false), (2, true), (2, true), (3, false)]);
        let mut case = Self {
            frame: format!(
                "model case\nvar x: 0..{}\ndaemon {daemon} {fairness}\n{goal}\n",
                states - 1
            ),
            kinds: pick(rng, &[&["0..n-1"][..], &["0", "1..n-1"]]),
            reads: if two_way { "left, right" } else { "left" },
            intruder: false,
            states,
            sizes: pick(rng, &[&[2][..], &[3], &[3], &[4], &[2, 3], &[3, 4]]).to_vec(),
            rows: Vec::new(),
            open: Vec::new(),
        };
        let views =
            itertools::repeat_n(0..states, 2 + usize::from(two_way)).multi_cartesian_product();
        let holes = case
            .kinds
            .iter()
            .map(|at| format!("synthesize at {at} reads {}\n", case.reads));
        let model = parse(&(case.frame.clone() + &holes.collect::<String>()));
        let found = synthesize(&model, &case.request(&model), &Budget::default())
            .unwrap()
            .algorithm;
        for (kind, values) in iproduct!(0..case.kinds.len(), views.collect_vec()) {
            let next = match &found {
                Some(found) => found.tables[kind]
                    .moves
                    .iter()
                    .find(|row| row.0 == values)
                    .map(|row| row.1[0]),
                None => pick(rng, &case.choices()),
            };
            case.rows.push(RowValues { kind, values, next });
        }
        for _ in 0..rng.usize(..3) {
            let row = rng.usize(..case.rows.len());
            case.rows[row].next = pick(rng, &case.choices());
        }
        case.intruder = rng.u8(..6) == 0;
        case.open = rng.choose_multiple(0..case.rows.len(), 6 - states as usize);
        case.open.sort_unstable();
        case
    }

    pub fn choices(&self) -> Vec<Option<i64>> {
        [None]
            .into_iter()
            .chain((0..self.states).map(Some))
            .collect()
    }

    pub fn request(&self, model: &Model) -> Request {
        Request::new(model, RingSizes::Listed(self.sizes.clone()))
    }

    fn rule(&self, index: usize, next: Option<i64>, and: &str) -> String {
        let (at, guard) = (self.kinds[self.rows[index].kind], self.guard(index));
        next.map_or(String::new(), |next| {
            format!("rule R{index} at {at}: {guard}{and} -> x := {next}\n")
        })
    }

    fn guard(&self, index: usize) -> String {
        let values = ["left.x", "x", "right.x"]
            .iter()
            .zip(&self.rows[index].values);
        values
            .map(|(name, value)| format!("{name} == {value}"))
            .join(" && ")
    }

    fn written(&self) -> String {
        let fixed = (0..self.rows.len()).filter(|row| !self.open.contains(row));
        let rules = fixed
            .map(|row| self.rule(row, self.rows[row].next, ""))
            .join("");
        format!(
            "{}{rules}{}\n",
            self.frame,
            if self.intruder { INTRUDER[0] } else { "" }
        )
    }

    pub fn specification(&self) -> Model {
        let holes = self.kinds.iter().enumerate().map(|(kind, at)| {
            let rows = self.open.iter().filter(|&&row| self.rows[row].kind == kind);
            let when = rows
                .map(|&row| self.guard(row))
                .chain(["false".into()])
                .join(" || ");
            format!("synthesize at {at} reads {} when {when}\n", self.reads)
        });
        parse(&(self.written() + &holes.collect::<String>()))
    }

    /// Every way to fill the open rows.
    pub fn tables(&self) -> impl Iterator<Item = Vec<Option<i64>>> {
        itertools::repeat_n(self.choices(), self.open.len()).multi_cartesian_product()
    }

    pub fn completion(&self, table: &[Option<i64>]) -> Model {
        let and = if self.intruder { INTRUDER[1] } else { "" };
        let rules = self
            .open
            .iter()
            .zip(table)
            .map(|(&row, &next)| self.rule(row, next, and));
        parse(&(self.written() + &rules.collect::<String>()))
    }

    /// The whole table, with a change to at most one row.
    pub fn changed(&self, change: Option<(usize, Option<i64>)>) -> Model {
        let next = |row: usize| {
            change
                .filter(|change| change.0 == row)
                .map_or(self.rows[row].next, |change| change.1)
        };
        parse(
            &(self.frame.clone()
                + &(0..self.rows.len())
                    .map(|row| self.rule(row, next(row), ""))
                    .join("")),
        )
    }

    /// Whether the verifier passes `model` at every size, or `None` if it has no configuration at one
    /// and fails at none.
    pub fn passes(&self, model: &Model) -> Option<bool> {
        let mut passes = Some(true);
        for &n in &self.sizes {
            let ring = model.instantiate(n, &[]).unwrap();
            match verify(&ring, &Options::for_model(model), &Budget::default())
                .map(|report| report.verdict())
            {
                Ok(Verdict::Pass) => {}
                Ok(Verdict::Fail) => return Some(false),
                Ok(Verdict::Unknown) => panic!("{}", model.source()),
                Err(_) => passes = None,
            }
        }
        passes
    }
}

fn parse(text: &str) -> Model {
    Model::parse("case", text).unwrap()
}
