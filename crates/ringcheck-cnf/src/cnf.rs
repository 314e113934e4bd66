//! A list of clauses.

use ringcheck_base::Jagged;
use std::io::{self, Write};

/// A variable's number, from 1, or its negation, as in DIMACS.
pub type Literal = i32;

/// A formula in conjunctive normal form. No clause repeats a literal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cnf {
    variables: Literal,
    clauses: Jagged<Literal>,
}

impl Cnf {
    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables as usize
    }

    /// The number of clauses.
    #[inline]
    pub fn count(&self) -> usize {
        self.clauses.len()
    }

    /// The clause with this index, from 0.
    #[inline]
    pub fn clause(&self, index: usize) -> &[Literal] {
        &self.clauses[index]
    }

    /// All clauses, in order.
    pub fn clauses(&self) -> impl Iterator<Item = &[Literal]> {
        self.clauses.lists()
    }

    /// Makes `count` new variables.
    pub fn fresh(&mut self, count: usize) -> impl Fn(usize) -> Literal + Copy + use<> {
        let first = self.variables + 1;
        self.variables += count as Literal;
        move |index| {
            debug_assert!(index < count);
            first + index as Literal
        }
    }

    /// Adds a clause over variables that exist.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Literal>) {
        let start = self.clauses.items().len();
        // This is quadratic, so long clauses go through `add_distinct`.
        for literal in clause {
            debug_assert!((1..=self.variables).contains(&literal.abs()));
            if !self.clauses.items()[start..].contains(&literal) {
                self.clauses.push(literal);
            }
        }
        self.clauses.end_list();
    }

    /// Adds a clause that is known to repeat no literal.
    pub(crate) fn add_distinct(&mut self, clause: impl IntoIterator<Item = Literal>) {
        self.clauses.push_list(clause);
    }

    /// Where `condition` is true, requires the first bits of the pairs to be a binary number no
    /// smaller than the second bits, the most significant pair first. The result is forced true
    /// if `condition` is and the numbers are equal, and is free to be false otherwise.
    pub(crate) fn at_least(
        &mut self,
        condition: Literal,
        pairs: impl IntoIterator<Item = (Literal, Literal)>,
    ) -> Literal {
        pairs.into_iter().fold(condition, |tied, (high, low)| {
            let still_tied = self.fresh(1)(0);
            self.add([-tied, high, -low]);
            self.add([-tied, high, still_tied]);
            self.add([-tied, -low, still_tied]);
            still_tied
        })
    }

    /// Writes the formula in the DIMACS format.
    pub fn write_dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "p cnf {} {}", self.variables, self.count())?;
        for clause in self.clauses() {
            for literal in clause {
                write!(out, "{literal} ")?;
            }
            out.write_all(b"0\n")?;
        }
        Ok(())
    }
}
