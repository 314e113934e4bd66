//! Checks each step of a proof by unit propagation along its hints.
//!
//! A clause is implied if assuming its negation makes the hints unit, one after another, until one
//! is false. Failing that, it may be a *resolution asymmetric tautology* (RAT): its resolvent with
//! every clause that holds the negation of its first literal is implied in that way. Adding such
//! a clause keeps a satisfiable formula satisfiable. So the empty clause refutes the formula.

use super::reader::Reader;
use super::{LratError, Step};
use crate::Rejection;
use crate::outcome::ensure;
use hashbrown::HashMap;
use ringcheck_base::Budget;
use ringcheck_cnf::{Cnf, Literal};
use std::io::BufRead;

const STEPS_PER_LOOK: u64 = 1024;

/// Confirms that `proof`, in text or binary LRAT, refutes `cnf`, and counts the clauses it adds.
pub fn check(cnf: &Cnf, proof: &mut dyn BufRead, budget: &Budget) -> Result<u64, LratError> {
    budget.admit((cnf.count() + 2 * cnf.variables()) as u64)?;
    let mut reader = Reader::new(proof)?;
    let mut checker = Checker::new(cnf);
    let (mut step, mut lemmas) = (Step::default(), 0);
    while reader.next(&mut step)? {
        let Some(number) = step.adds else {
            step.hints.iter().for_each(|&number| checker.delete(number));
            continue;
        };
        checker.add(number, &mut step)?;
        lemmas += 1;
        if step.literals.is_empty() {
            return Ok(lemmas);
        }
        if lemmas % STEPS_PER_LOOK == 0 {
            // A hash table that grows needs a new one of twice its size.
            budget.admit(2 * checker.clauses.lemmas.allocation_size() as u64)?;
            budget.advance(STEPS_PER_LOOK)?;
        }
    }
    Err(Rejection::Invalid("the proof ends before it derives the empty clause".into()).into())
}

/// The clauses that are neither deleted nor still to come.
struct Clauses<'a> {
    cnf: &'a Cnf,
    deleted: Vec<bool>,
    lemmas: HashMap<i64, Box<[Literal]>>,
}

impl Clauses<'_> {
    fn get(&self, number: i64) -> Option<&[Literal]> {
        let index = (number - 1) as usize;
        match self.deleted.get(index) {
            Some(&deleted) => (!deleted).then(|| self.cnf.clause(index)),
            None => self.lemmas.get(&number).map(|clause| &**clause),
        }
    }
}

/// The literals that are assumed or implied while one step is checked.
struct Trail {
    /// Whether each literal is true, at its [`slot`].
    values: Vec<bool>,
    trail: Vec<Literal>,
}

fn slot(literal: Literal) -> usize {
    2 * literal.unsigned_abs() as usize + usize::from(literal < 0)
}

impl Trail {
    fn holds(&self, literal: Literal) -> bool {
        self.values[slot(literal)]
    }

    fn set(&mut self, literal: Literal) {
        if !std::mem::replace(&mut self.values[slot(literal)], true) {
            self.trail.push(literal);
        }
    }

    /// Makes these literals false, and says whether that is a contradiction.
    fn deny(&mut self, mut literals: impl Iterator<Item = Literal>) -> bool {
        literals.any(|literal| {
            self.set(-literal);
            self.holds(literal)
        })
    }

    fn undo(&mut self, length: usize) {
        for literal in self.trail.drain(length..) {
            self.values[slot(literal)] = false;
        }
    }

    /// Propagates along positive hints, and says whether that leads to a contradiction.
    fn follow(&mut self, hints: &[i64], clauses: &Clauses) -> Result<bool, String> {
        for &hint in hints {
            let clause = (clauses.get(hint)).ok_or_else(|| format!("there is no clause {hint}"))?;
            let mut open = clause.iter().copied().filter(|&l| !self.holds(-l));
            let Some(unit) = open.next() else {
                return Ok(true);
            };
            if open.any(|other| other != unit) {
                return Err(format!("its hint {hint} is not a unit clause"));
            }
            self.set(unit);
        }
        Ok(false)
    }
}

struct Checker<'a> {
    clauses: Clauses<'a>,
    assignment: Trail,
    /// Dense numbers for the variables that the proof brings in, however large their own are.
    extra: HashMap<Literal, Literal>,
    /// The clauses that each literal has stood in. Only RAT steps need this, so the first makes it.
    occurrences: Option<HashMap<Literal, Vec<i64>>>,
}

impl<'a> Checker<'a> {
    fn new(cnf: &'a Cnf) -> Self {
        Self {
            clauses: Clauses {
                cnf,
                deleted: vec![false; cnf.count()],
                lemmas: HashMap::new(),
            },
            assignment: Trail {
                values: vec![false; 2 * cnf.variables() + 2],
                trail: Vec::new(),
            },
            extra: HashMap::new(),
            occurrences: None,
        }
    }

    /// Deleting is always sound, so a number that names no clause is let pass.
    fn delete(&mut self, number: i64) {
        if let Some(deleted) = self.clauses.deleted.get_mut((number - 1) as usize) {
            *deleted = true;
        } else {
            self.clauses.lemmas.remove(&number);
        }
    }

    fn add(&mut self, number: i64, step: &mut Step) -> Result<(), Rejection> {
        let originals = self.clauses.cnf.count();
        ensure!(
            number > originals as i64,
            "the proof adds a clause {number}, and the formula has {originals} already: \
             it is a proof of another formula, or it is DRAT and not LRAT"
        );
        ensure!(
            self.clauses.get(number).is_none(),
            "the proof adds clause {number} twice"
        );
        step.literals.iter_mut().for_each(|l| self.renumber(l));
        let justified = self.justify(&step.literals, &step.hints);
        self.assignment.undo(0);
        justified.map_err(|why| {
            Rejection::Invalid(format!(
                "clause {number} of the proof does not follow: {why}"
            ))
        })?;
        if let Some(occurrences) = &mut self.occurrences {
            note(occurrences, number, &step.literals);
        }
        self.clauses.lemmas.insert(number, step.literals[..].into());
        Ok(())
    }

    fn renumber(&mut self, literal: &mut Literal) {
        if literal.unsigned_abs() as usize > self.clauses.cnf.variables() {
            let values = &mut self.assignment.values;
            let variable = self.extra.entry(literal.abs()).or_insert_with(|| {
                values.extend([false; 2]);
                (values.len() / 2 - 1) as Literal
            });
            *literal = *variable * literal.signum();
        }
    }

    fn justify(&mut self, clause: &[Literal], hints: &[i64]) -> Result<(), String> {
        let shared = hints.iter().take_while(|&&hint| hint > 0).count();
        let (shared, cases) = hints.split_at(shared);
        if self.assignment.deny(clause.iter().copied())
            || self.assignment.follow(shared, &self.clauses)?
        {
            return Ok(());
        }
        let no_conflict = || "its hints lead to no contradiction".to_string();
        let pivot = *clause.first().ok_or_else(no_conflict)?;
        let cases: HashMap<i64, &[i64]> = (cases.chunk_by(|_, &hint| hint > 0))
            .map(|case| (-case[0], &case[1..]))
            .collect();
        let clauses = &self.clauses;
        let occurrences = self.occurrences.get_or_insert_with(|| {
            let mut occurrences = HashMap::new();
            let numbers = (1..=clauses.cnf.count() as i64).chain(clauses.lemmas.keys().copied());
            for number in numbers {
                let clause = clauses.get(number).unwrap_or_default();
                note(&mut occurrences, number, clause);
            }
            occurrences
        });
        let length = self.assignment.trail.len();
        for &number in occurrences.get(&-pivot).into_iter().flatten() {
            // The clause may be gone, and its number may have been given to another.
            let Some(other) = clauses.get(number).filter(|other| other.contains(&-pivot)) else {
                continue;
            };
            let hints = cases.get(&number).copied().unwrap_or_default();
            let rest = other.iter().copied().filter(|&literal| literal != -pivot);
            if !(self.assignment.deny(rest) || self.assignment.follow(hints, clauses)?) {
                return Err(no_conflict());
            }
            self.assignment.undo(length);
        }
        Ok(())
    }
}

/// Notes where the literals of a clause stand.
fn note(occurrences: &mut HashMap<Literal, Vec<i64>>, number: i64, clause: &[Literal]) {
    for &literal in clause {
        occurrences.entry(literal).or_default().push(number);
    }
}
