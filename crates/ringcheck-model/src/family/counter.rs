//! A ring condition as a finite automaton, which serves rings of every size.
//!
//! Each test in the condition is about a sum to which every process adds its share. The automaton
//! keeps that sum modulo a constant, or, where all shares have one sign, up to the size past which
//! the answer stays the same. Rings that end in the same state give every test the same answer, so
//! the condition itself is evaluated on the counts of the first that does.

use super::dependence::{Growing, Irregular, LinearTest, Question, SizeAnalysis};
use crate::program::{Operation, Value};
use crate::syntax::{Aggregate, Form, Id};
use crate::{Count, Instance, Labels, Tables, Term};
use hashbrown::HashMap;
use itertools::{Itertools, iproduct};
use ringcheck_base::{Budget, Limit};

/// The operations to spend on one automaton.
const WORK: usize = 1 << 24;

/// Reads the labels of the processes from the first to the last. It starts in state 0.
#[derive(Debug)]
pub struct Counter {
    letters: HashMap<Labels, usize>,
    /// By state, then letter.
    next: Vec<u32>,
    holds: Vec<bool>,
}

impl Counter {
    /// The state after a process with these `labels`, which must be from the family's tables.
    pub fn read(&self, state: u32, labels: &Labels) -> u32 {
        self.next[state as usize * self.letters.len() + self.letters[labels]]
    }

    /// Whether the condition holds of a ring that ends in `state`.
    pub fn holds(&self, state: u32) -> bool {
        self.holds[state as usize]
    }

    /// The automata of the target and of the assumption.
    pub(super) fn both(
        analysis: &SizeAnalysis,
        instance: &Instance,
        tables: &Tables,
        budget: &Budget,
    ) -> Result<(Self, Option<Self>), Limit> {
        let outcomes = tables
            .protocol()
            .kinds()
            .iter()
            .flat_map(|table| table.outcomes());
        // A ring of two has an empty outcome for the views that cannot occur. It may lack labels.
        let width = outcomes
            .clone()
            .map(|o| o.labels.values.len())
            .max()
            .unwrap_or(0);
        let labels: Vec<_> = outcomes.map(|outcome| &outcome.labels).unique().collect();
        let build = |roots: &[Id], also| {
            Condition::new(analysis, instance, roots, also)?.automaton(&labels, width, budget)
        };
        let tree = analysis.tree;
        let stated = tree.legitimate.or(tree.eventually);
        let target = build(stated.as_slice(), instance.spec().count_in_target())?;
        let assumed = Some(&tree.assumptions).filter(|roots| !roots.is_empty());
        Ok((target, assumed.map(|roots| build(roots, None)).transpose()?))
    }
}

/// Some expressions that must all hold, and perhaps a count of a flag.
struct Condition<'a> {
    analysis: &'a SizeAnalysis<'a>,
    roots: &'a [Id],
    also: Option<Count>,
    nodes: Vec<Id>,
    aggregates: Vec<(Id, &'a Term)>,
    tests: Vec<(Id, &'a LinearTest)>,
    reads_neighbours: bool,
}

/// What the automaton remembers.
#[derive(Clone, PartialEq, Eq, Hash)]
struct CounterState {
    /// For each test, what is kept of its sum.
    sums: Vec<i64>,
    flagged: usize,
    /// If neighbours are read, the first two letters and the latest two. Those at the ends are not
    /// counted until the ring closes.
    letters: Vec<usize>,
}

/// The true numbers of some processes.
#[derive(Clone)]
struct TrueCounts {
    n: i64,
    aggregates: Vec<i64>,
}

impl<'a> Condition<'a> {
    fn new(
        analysis: &'a SizeAnalysis,
        instance: &'a Instance,
        roots: &'a [Id],
        also: Option<Count>,
    ) -> Result<Self, Limit> {
        let nodes = analysis.beneath(roots.iter().copied())?;
        let term = |&id: &Id| Some((id, instance.aggregates.get(&id)?));
        let test = |&id: &Id| Some((id, analysis.tests.get(&id)?));
        let aggregates: Vec<_> = nodes.iter().filter_map(term).collect();
        Ok(Self {
            analysis,
            roots,
            also,
            reads_neighbours: aggregates
                .iter()
                .any(|(_, term)| !matches!(term, Term::View(_))),
            aggregates,
            tests: nodes.iter().filter_map(test).collect(),
            nodes,
        })
    }

    fn automaton(
        &self,
        labels: &[&Labels],
        width: usize,
        budget: &Budget,
    ) -> Result<Counter, Limit> {
        let pad = |&labels: &&Labels| {
            let mut labels = labels.clone();
            labels.values.resize(width, 0);
            labels
        };
        let alphabet: Vec<_> = labels.iter().map(pad).collect();
        let per_step = 1 + self.aggregates.len() * (1 + self.tests.len());
        let mut work = 0;
        let mut spend = |operations: usize| {
            work = operations.saturating_add(work);
            if work > WORK {
                return Err(Limit::method(Irregular::TooManyCounts));
            }
            budget.check()
        };
        let sides = if self.reads_neighbours {
            alphabet.len()
        } else {
            1
        };
        spend(
            sides
                .saturating_pow(2)
                .saturating_mul(alphabet.len() * per_step),
        )?;
        self.check_signs(&alphabet, &alphabet[..sides])?;
        let start = CounterState {
            sums: vec![0; self.tests.len()],
            flagged: 0,
            letters: Vec::new(),
        };
        let none = TrueCounts {
            n: 0,
            aggregates: vec![0; self.aggregates.len()],
        };
        let mut numbers = HashMap::<_, _>::from([(start.clone(), 0)]);
        let mut found = vec![(start, none)];
        let (mut next, mut holds) = (Vec::new(), Vec::new());
        let mut values = vec![Ok(0); self.analysis.dependence.len()];
        while let Some(here) = found.get(holds.len()).cloned() {
            spend(self.nodes.len() + 8 * alphabet.len() * per_step)?;
            for letter in 0..alphabet.len() {
                let (mut state, mut counts) = here.clone();
                self.read(&mut state, &mut counts, letter, &alphabet);
                next.push(*numbers.entry(state).or_insert_with_key(|state| {
                    found.push((state.clone(), counts));
                    found.len() as u32 - 1
                }));
            }
            let (mut state, mut counts) = here;
            if let [first, second, before, last] = state.letters[..] {
                for window in [[before, last, first], [last, first, second]] {
                    self.add(
                        &mut state,
                        &mut counts,
                        window.map(|letter| &alphabet[letter]),
                    );
                }
            }
            let also = self
                .also
                .is_none_or(|also| (state.flagged == also.number) == also.equal);
            holds.push(self.evaluate(&counts, &mut values)? && also);
        }
        Ok(Counter {
            letters: labels
                .iter()
                .map(|&labels| labels.clone())
                .zip(0..)
                .collect(),
            next,
            holds,
        })
    }

    /// A sum can be capped only if it never turns back.
    fn check_signs(&self, alphabet: &[Labels], neighbours: &[Labels]) -> Result<(), Limit> {
        for &(id, test) in &self.tests {
            let windows = iproduct!(neighbours, alphabet, neighbours);
            let signs =
                windows.map(|window| self.share(test, &self.counted(window.into())).signum());
            if matches!(test.question, Question::Sign(_)) && !signs.filter(|&s| s != 0).all_equal()
            {
                return Err(self.analysis.blame(id));
            }
        }
        Ok(())
    }

    fn read(
        &self,
        state: &mut CounterState,
        counts: &mut TrueCounts,
        letter: usize,
        alphabet: &[Labels],
    ) {
        match state.letters[..] {
            _ if !self.reads_neighbours => self.add(state, counts, [&alphabet[letter]; 3]),
            [] => state.letters = vec![letter],
            [first] => state.letters = vec![first, letter, first, letter],
            [first, second, left, own] => {
                self.add(state, counts, [left, own, letter].map(|l| &alphabet[l]));
                state.letters = vec![first, second, own, letter];
            }
            _ => unreachable!("it has no letter, one or four"),
        }
    }

    /// Counts the process in the middle of `window`.
    fn add(&self, state: &mut CounterState, counts: &mut TrueCounts, window: [&Labels; 3]) {
        let counted = self.counted(window);
        counts.n += 1;
        (counts.aggregates.iter_mut().zip(&counted)).for_each(|(count, more)| *count += more);
        for (sum, (_, test)) in state.sums.iter_mut().zip(&self.tests) {
            let (whole, cap) = (
                *sum + self.share(test, &counted),
                test.sum.constant.abs() + 1,
            );
            *sum = match test.question {
                Question::Sign(_) => whole.clamp(-cap, cap),
                Question::Remainder(modulus) => whole.rem_euclid(modulus as i64),
            };
        }
        if let Some(Count { flag, number, .. }) = self.also {
            state.flagged = (state.flagged + usize::from(window[1].has(flag))).min(number + 1);
        }
    }

    /// For each aggregate, 1 if it counts the process in the middle of `window`, or else 0.
    fn counted(&self, window: [&Labels; 3]) -> Vec<i64> {
        let counts = |&(_, term): &(Id, &Term)| match term {
            Term::View(bit) => window[1].bits >> bit & 1 == 1,
            Term::Neighbours(test) => test.holds(window),
            Term::Different(_) => unreachable!("`distinct` is irregular"),
        };
        self.aggregates.iter().map(counts).map(i64::from).collect()
    }

    /// What a process adds to the sum of `test`.
    fn share(&self, test: &LinearTest, counted: &[i64]) -> i64 {
        let of = |(&(id, _), &counted): (&(Id, _), &i64)| {
            counted * test.sum.multiple(Growing::Count(id))
        };
        test.sum.multiple(Growing::Size) + self.aggregates.iter().zip(counted).map(of).sum::<i64>()
    }

    /// Whether the expressions hold of a ring with these counts.
    fn evaluate(&self, counts: &TrueCounts, values: &mut [Value]) -> Result<bool, Limit> {
        let tree = self.analysis.tree;
        let mut aggregates = counts.aggregates.iter();
        for &id in &self.nodes {
            values[id] = match tree.expressions[id].form {
                Form::Size => Ok(counts.n),
                Form::Defined(index) => {
                    (self.analysis.given(id)).map_or(values[tree.definitions[index].value], Ok)
                }
                Form::Aggregate(aggregate, _) => {
                    let &count = aggregates
                        .next()
                        .expect("they are in the order of the nodes");
                    Ok(match aggregate {
                        Aggregate::All => (count == counts.n).into(),
                        Aggregate::Any => (count > 0).into(),
                        Aggregate::Count => count,
                        Aggregate::Distinct => unreachable!("`distinct` is irregular"),
                    })
                }
                form => Operation::of(form, id, |operand| operand)
                    .expect("the checker keeps views out of ring conditions")
                    .run(|operand| values[operand], |_| 0),
            };
        }
        self.roots.iter().try_fold(true, |so_far, &root| {
            let value = values[root].map_err(|_| self.analysis.blame(root))?;
            Ok(so_far && value != 0)
        })
    }
}
