//! Merges the rows of one statement into a few guarded commands.
//!
//! It is a greedy cover. Each command is a conjunction of comparisons with an effect, and is grown
//! from one row until it holds only in rows that call for that effect.

use bitvec::vec::BitVec;
use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Limit};
use ringcheck_model::Values;
use std::cmp::Reverse;

/// About how many rows, times comparisons, the choice of one command may look at.
const EFFORT: usize = 1 << 18;

/// A variable with more values than this is not shifted.
const SHIFTS: i64 = 16;

/// How hard one more conjunction is to read, beside the [cost](RightSide::cost) of its terms.
const CASE_COST: usize = 6;

/// The effects that are tried for one row.
const EFFECTS: usize = 6;

/// Something that a process reads.
pub struct ReadVariable {
    /// As a rule names it.
    pub name: String,
    pub variable: usize,
}

/// The rows of one statement, and what each is to do.
pub struct Demand<'a> {
    pub inputs: Vec<ReadVariable>,
    /// The index among the inputs of each of the process's own variables.
    pub own: Vec<usize>,
    /// The values of the inputs, and the next values if it moves.
    pub rows: Vec<(&'a Values, Option<&'a Values>)>,
}

/// A guarded command, in the words of the language.
pub struct GuardedCommand {
    /// Conjunctions, of which one is to hold. An empty one always does.
    pub cases: Vec<Vec<String>>,
    pub effect: String,
    /// The rows in which it is enabled.
    pub rows: RowSet,
}

pub type RowSet = BitVec<u64>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RightSide {
    Number(i64),
    Input(usize),
    /// An input plus a number, modulo another.
    Shifted(usize, i64, i64),
}

impl RightSide {
    fn value(self, row: &Values) -> i64 {
        match self {
            Self::Number(number) => number,
            Self::Input(input) => row[input],
            Self::Shifted(input, by, modulus) => (row[input] + by) % modulus,
        }
    }

    fn text(self, inputs: &[ReadVariable]) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Input(input) => inputs[input].name.clone(),
            Self::Shifted(input, _, 2) => format!("1 - {}", inputs[input].name),
            Self::Shifted(input, by, modulus) => {
                format!("({} + {by}) % {modulus}", inputs[input].name)
            }
        }
    }

    /// How hard it is to read.
    fn cost(self) -> usize {
        match self {
            Self::Number(_) => 2,
            Self::Input(_) => 3,
            Self::Shifted(..) => 6,
        }
    }
}

struct Comparison {
    text: String,
    cost: usize,
    rows: RowSet,
}

/// One conjunction with its effect.
struct Conjunction<'a> {
    comparisons: Vec<&'a Comparison>,
    effect: Vec<RightSide>,
    rows: RowSet,
}

/// The number of rows that are in all three sets.
fn common(a: &RowSet, b: &RowSet, c: &RowSet) -> u32 {
    let words = itertools::izip!(a.as_raw_slice(), b.as_raw_slice(), c.as_raw_slice());
    words.map(|(a, b, c)| (a & b & c).count_ones()).sum()
}

impl Demand<'_> {
    /// Commands of which each is enabled only in rows that call for its effect, and that together
    /// are enabled in every row that moves.
    pub fn merged(&self, budget: &Budget) -> Result<Vec<GuardedCommand>, Limit> {
        let comparisons = self.comparisons();
        let seeds = (EFFORT / (self.rows.len() * comparisons.len()).max(1)).max(1);
        let mut open = self.select(|_, next| next.is_some());
        let mut cases: Vec<Conjunction> = Vec::new();
        while open.any() {
            budget.check()?;
            let spread = open.iter_ones().step_by(open.count_ones().div_ceil(seeds));
            let starts = spread.flat_map(|seed| {
                self.effects(seed, &open)
                    .into_iter()
                    .map(move |effect| (seed, effect))
            });
            let grown = starts.map(|(seed, effect)| self.grow(seed, effect, &open, &comparisons));
            // The most rows for the words that it takes.
            let best = grown.min_by_key(|case| {
                let assigned = self.assigned(&case.effect).map(|(_, term)| term.cost());
                let cost: usize = case
                    .comparisons
                    .iter()
                    .map(|c| c.cost)
                    .chain(assigned)
                    .sum();
                Reverse(1000 * common(&case.rows, &open, &open) as usize / (cost + CASE_COST))
            });
            let best = best.expect("a row can always be given its own numbers");
            open &= !best.rows.clone();
            cases.push(best);
        }
        // Later cases may have made an earlier one needless.
        for index in (0..cases.len()).rev() {
            budget.check()?;
            let others = |row| {
                cases
                    .iter()
                    .enumerate()
                    .any(|(other, case)| other != index && case.rows[row])
            };
            if cases[index].rows.iter_ones().all(others) {
                cases.remove(index);
            }
        }
        cases.sort_by_key(|case| case.rows.first_one());
        let effects = cases.iter().map(|case| &case.effect).unique();
        Ok(effects.map(|effect| self.command(effect, &cases)).collect())
    }

    /// One command for each next state, with one conjunction for each of its rows.
    pub fn by_rows(&self) -> Vec<GuardedCommand> {
        let command = |next: &Values| {
            let rows = self.select(|_, other| other == Some(next));
            let case = |row: usize| {
                let values = self.inputs.iter().zip(self.rows[row].0);
                values
                    .map(|(input, value)| format!("{} == {value}", input.name))
                    .collect()
            };
            GuardedCommand {
                cases: rows.iter_ones().map(case).collect(),
                effect: self.effect(&Vec::from_iter(next.iter().copied().map(RightSide::Number))),
                rows,
            }
        };
        self.rows
            .iter()
            .filter_map(|&(_, next)| next)
            .unique()
            .map(command)
            .collect()
    }

    fn effect(&self, effect: &[RightSide]) -> String {
        let assignment = |(own, term): (usize, RightSide)| {
            format!("{} := {}", self.inputs[own].name, term.text(&self.inputs))
        };
        let assignments = self.assigned(effect).map(assignment).join(", ");
        if assignments.is_empty() {
            "skip".into()
        } else {
            assignments
        }
    }

    /// The own inputs that `effect` does not keep, with their new values.
    fn assigned(&self, effect: &[RightSide]) -> impl Iterator<Item = (usize, RightSide)> {
        let all = self.own.iter().copied().zip(effect.iter().copied());
        all.filter(|&(own, term)| term != RightSide::Input(own))
    }

    fn command(&self, effect: &[RightSide], cases: &[Conjunction]) -> GuardedCommand {
        let cases = cases.iter().filter(|case| case.effect == effect);
        GuardedCommand {
            cases: cases
                .clone()
                .map(|case| case.comparisons.iter().map(|c| c.text.clone()).collect())
                .collect(),
            effect: self.effect(effect),
            rows: cases.fold(self.select(|_, _| false), |rows, case| rows | &case.rows),
        }
    }

    fn select(&self, keep: impl Fn(&Values, Option<&Values>) -> bool) -> RowSet {
        let mut rows: RowSet = self
            .rows
            .iter()
            .map(|&(values, next)| keep(values, next))
            .collect();
        rows.set_uninitialized(false);
        rows
    }

    /// The inputs that hold `variable`, and where it counts from 0, their shifts.
    fn terms(&self, variable: usize) -> Vec<RightSide> {
        let inputs = || {
            self.inputs
                .iter()
                .positions(|input| input.variable == variable)
        };
        let values =
            iproduct!(inputs().collect_vec(), &self.rows).map(|(input, (row, _))| row[input]);
        let modulus = match values.minmax().into_option() {
            Some((0, last @ ..SHIFTS)) => last + 1,
            _ => 0,
        };
        let shifts = iproduct!(1..modulus, inputs().collect_vec())
            .map(|(by, input)| RightSide::Shifted(input, by, modulus));
        inputs().map(RightSide::Input).chain(shifts).collect()
    }

    /// The comparisons that guards are made of, each once for the rows in which it holds.
    fn comparisons(&self) -> Vec<Comparison> {
        type Operator = (&'static str, fn(&i64, &i64) -> bool);
        let operators: [Operator; 6] = [
            ("==", i64::eq),
            ("!=", i64::ne),
            ("<=", i64::le),
            (">=", i64::ge),
            ("<", i64::lt),
            (">", i64::gt),
        ];
        let mut all = Vec::new();
        for (index, input) in self.inputs.iter().enumerate() {
            let numbers = self
                .rows
                .iter()
                .map(|(row, _)| row[index])
                .sorted()
                .dedup()
                .map(RightSide::Number);
            let others = self
                .terms(input.variable)
                .into_iter()
                .filter(|term| match *term {
                    RightSide::Input(other) | RightSide::Shifted(other, ..) => other < index,
                    RightSide::Number(_) => false,
                });
            for term in numbers.chain(others) {
                let usable = if matches!(term, RightSide::Shifted(..)) {
                    1
                } else {
                    operators.len()
                };
                all.extend(
                    operators[..usable]
                        .iter()
                        .enumerate()
                        .map(|(rank, (sign, holds))| Comparison {
                            text: format!("{} {sign} {}", input.name, term.text(&self.inputs)),
                            cost: term.cost() + rank.min(2),
                            rows: self.select(|row, _| holds(&row[index], &term.value(row))),
                        }),
                );
            }
        }
        let plainest = all
            .into_iter()
            .enumerate()
            .sorted_by_key(|(_, comparison)| comparison.cost);
        let different =
            plainest.unique_by(|(_, comparison)| comparison.rows.as_raw_slice().to_vec());
        different
            .sorted_by_key(|&(index, _)| index)
            .map(|(_, comparison)| comparison)
            .collect()
    }

    /// Effects that do what the row `seed` calls for, made of the terms that suit most `open` rows.
    fn effects(&self, seed: usize, open: &RowSet) -> Vec<Vec<RightSide>> {
        let (row, next) = (
            self.rows[seed].0,
            self.rows[seed].1.expect("an open row moves"),
        );
        let options = self.own.iter().enumerate().map(|(variable, &own)| {
            let suited = |term: &RightSide| {
                let rows = open.iter_ones().map(|open| self.rows[open]);
                rows.filter(|(row, next)| {
                    next.is_some_and(|next| next[variable] == term.value(row))
                })
                .count()
            };
            let terms = [RightSide::Input(own), RightSide::Number(next[variable])]
                .into_iter()
                .chain(self.terms(variable));
            let terms = terms
                .unique()
                .filter(|term| term.value(row) == next[variable]);
            terms
                .sorted_by_cached_key(|term| Reverse(suited(term)))
                .take(if self.own.len() == 1 { EFFECTS } else { 2 })
                .collect_vec()
        });
        options.multi_cartesian_product().take(EFFECTS).collect()
    }

    /// Adds comparisons that hold in the row `seed` until no row is left that calls for another effect.
    fn grow<'c>(
        &self,
        seed: usize,
        effect: Vec<RightSide>,
        open: &RowSet,
        all: &'c [Comparison],
    ) -> Conjunction<'c> {
        let suits = |row: &Values, next: &Values| {
            effect
                .iter()
                .map(|term| term.value(row))
                .eq(next.iter().copied())
        };
        let wrong = self.select(|row, next| !next.is_some_and(|next| suits(row, next)));
        let wanted = !wrong.clone() & open;
        let everything = self.select(|_, _| true);
        let meeting = |chosen: &mut dyn Iterator<Item = &usize>| {
            chosen.fold(everything.clone(), |rows, &c| rows & &all[c].rows)
        };
        let (mut chosen, mut rows) = (Vec::new(), everything.clone());
        while let (bad @ 1.., good) = (
            common(&rows, &wrong, &wrong),
            common(&rows, &wanted, &wanted),
        ) {
            let purity = |good: u32, bad: u32| (f64::from(good) / f64::from(good + bad)).ln();
            let gains = all
                .iter()
                .enumerate()
                .filter(|(_, c)| c.rows[seed])
                .filter_map(|(index, c)| {
                    let left = [&wanted, &wrong].map(|set| common(&rows, set, &c.rows));
                    let gain = f64::from(left[0]) * (purity(left[0], left[1]) - purity(good, bad));
                    // Rounded, so that the choice is the same with any mathematical library.
                    (left[1] < bad).then_some((Reverse((gain * 1e6).round() as i64), c.cost, index))
                });
            let (.., best) = gains.min().expect("two rows differ in some input");
            rows &= &all[best].rows;
            chosen.push(best);
        }
        for comparison in chosen.clone() {
            let without = meeting(&mut chosen.iter().filter(|&&other| other != comparison));
            if common(&without, &wrong, &wrong) == 0 {
                chosen.retain(|&other| other != comparison);
                rows = without;
            }
        }
        Conjunction {
            comparisons: chosen
                .into_iter()
                .sorted()
                .map(|index| &all[index])
                .collect(),
            effect,
            rows,
        }
    }
}
