//! The tables that fill the holes of a sketch, as a formula to which flaws are added one by one.
//!
//! There is a variable for each choice of each row. A table gives the assignment in which just its
//! own choices are true. That satisfies the first clauses if the table is within the [`Scope`], and
//! each later one unless the table has the facts that it blocks.

use crate::{Cnf, Literal};
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{ChoiceId, Filling, RowId, Sketch};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Which tables a search is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    /// Only those in which a move ends its mover's privilege, as far as a row has a say in that.
    pub self_disabling: bool,
    /// In a repair, only those that change at most this many rows.
    pub most_changes: Option<usize>,
}

/// What a counterexample needs of one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Fact {
    /// It has this choice.
    Is(ChoiceId),
    /// It has any choice but that of no move.
    NotIdle,
}

/// A formula that is satisfiable if some table within a scope has none of the blocked facts.
#[derive(Clone, Debug)]
pub struct OpenFormula {
    cnf: Cnf,
    /// The variable of the first choice of each row.
    first: Vec<Literal>,
}

impl OpenFormula {
    /// The formula that blocks nothing.
    pub fn new(sketch: &Sketch, scope: Scope, budget: &Budget) -> Result<Self, Limit> {
        let (mut cnf, mut first) = (Cnf::default(), Vec::new());
        for row in sketch.rows() {
            budget.check()?;
            let choice = cnf.fresh(row.choices.len());
            first.push(choice(0));
            cnf.add_distinct((0..row.choices.len()).map(choice));
            // No clause gains from two moves that are true at once, so only these are kept apart.
            (1..row.choices.len()).for_each(|other| cnf.add([-choice(0), -choice(other)]));
        }
        let mut formula = Self { cnf, first };
        if scope.self_disabling {
            formula.add_self_disabling(sketch, budget)?;
        }
        if let Some(most) = scope.most_changes {
            formula.add_most_changes(sketch, most, budget)?;
        }
        Ok(formula)
    }

    /// The clauses.
    pub fn cnf(&self) -> &Cnf {
        &self.cnf
    }

    /// The variable that says that `row` has `choice`.
    #[inline]
    pub fn chosen(&self, row: RowId, choice: ChoiceId) -> Literal {
        self.first[row] + choice.0 as Literal
    }

    /// A table whose choices are true in a satisfying assignment. It changes no more rows than that.
    pub fn filling(&self, sketch: &Sketch, mut holds: impl FnMut(Literal) -> bool) -> Filling {
        let choice = |row: RowId| {
            let all = ChoiceId::all(sketch[row].choices.len());
            let mut choices = sketch[row].unchanged.into_iter().chain(all);
            let choice = choices.find(|&choice| holds(self.chosen(row, choice)));
            choice.expect("each row has a choice")
        };
        Filling(sketch.row_ids().map(choice).collect())
    }

    /// Rules out the tables that have all these facts, which are about different rows.
    pub fn block(&mut self, facts: &[(RowId, Fact)]) {
        let denial = |&(row, fact): &(RowId, Fact)| match fact {
            Fact::Is(choice) => -self.chosen(row, choice),
            Fact::NotIdle => self.chosen(row, ChoiceId::IDLE),
        };
        let clause: Vec<_> = facts.iter().map(denial).collect();
        self.cnf.add_distinct(clause);
    }

    fn add_self_disabling(&mut self, sketch: &Sketch, budget: &Budget) -> Result<(), Limit> {
        // In order, and each once, however the kinds are numbered.
        let mut clauses = BTreeSet::new();
        for table in sketch.protocol().kinds() {
            for view @ [left, _, right] in table.views() {
                budget.check()?;
                let before = &table[view];
                let moves = before.alternatives();
                for (choice, &next) in
                    moves.flat_map(|(c, nexts)| nexts.iter().map(move |n| (c, n)))
                {
                    let after = &table[[left, next, right]];
                    let mut idle = after.alternatives().filter(|(_, nexts)| nexts.is_empty());
                    let mut clause =
                        Vec::from_iter(before.row.map(|row| -self.chosen(row, choice)));
                    match after.row {
                        Some(row) => {
                            clause.extend(idle.map(|(choice, _)| self.chosen(row, choice)))
                        }
                        None if clause.is_empty() || idle.next().is_some() => continue,
                        None => {}
                    }
                    clauses.insert(clause);
                }
            }
        }
        clauses.into_iter().for_each(|clause| self.cnf.add(clause));
        Ok(())
    }

    /// A sequential counter: after each row, variable j is true if more than j rows have changed.
    fn add_most_changes(
        &mut self,
        sketch: &Sketch,
        most: usize,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut before: Vec<Literal> = Vec::new();
        for row in sketch.row_ids() {
            budget.check()?;
            let Some(unchanged) = sketch[row].unchanged else {
                continue;
            };
            let kept = self.chosen(row, unchanged);
            let count = (before.len() + 1).min(most);
            let after = Vec::from_iter((0..count).map(self.cnf.fresh(count)));
            for more in 0..=before.len() {
                let so_far = more.checked_sub(1).map(|j| -before[j]);
                self.cnf.add(
                    [kept]
                        .into_iter()
                        .chain(so_far)
                        .chain(after.get(more).copied()),
                );
            }
            before
                .iter()
                .zip(&after)
                .for_each(|(&old, &new)| self.cnf.add([-old, new]));
            before = after;
        }
        Ok(())
    }
}
