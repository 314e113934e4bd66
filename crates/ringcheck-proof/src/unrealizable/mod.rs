//! The certificate that no table fills the holes of a model so that it works.
//!
//! The checker builds the rows and the formula from the model. It replays each counterexample before
//! it adds the clause that blocks it, and then checks that the formula is unsatisfiable.

mod replay;

pub use replay::{Lasso, PartialReplay};

use crate::lrat::Lrat;
use crate::outcome::ensure;
use crate::{Proved, Rejection};
use itertools::Itertools;
use ringcheck_base::{Budget, Fairness};
use ringcheck_cnf::{Fact, OpenFormula, Scope};
use ringcheck_model::{Daemon, Model, Purpose, RowId, Sketch, SketchError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A proof that every deterministic table within a scope fails at one of some sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unrealizable {
    /// The lines of the model, with its `synthesize` statements.
    pub model: Vec<String>,
    /// The consts that are overridden.
    pub set: BTreeMap<String, i64>,
    /// Who moves in a step.
    pub daemon: Daemon,
    /// Which infinite executions count.
    pub fairness: Fairness,
    /// The sizes at which one table is to work, ascending.
    pub sizes: Vec<usize>,
    /// Whether rows may overrule the written rules.
    pub purpose: Purpose,
    /// The tables that are refuted.
    #[serde(flatten)]
    pub scope: Scope,
    /// The counterexamples whose clauses end the formula.
    pub counterexamples: Vec<SharedFlaw>,
    /// The proof.
    pub proof: Lrat,
}

/// A counterexample to every table that has some facts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedFlaw {
    /// What it needs of the rows, which ascend.
    pub rows: Vec<(RowId, Fact)>,
    /// What goes wrong.
    #[serde(flatten)]
    pub lasso: Lasso,
}

impl Unrealizable {
    /// Builds the formula and checks the proof against it.
    pub fn check(&self, budget: &Budget) -> Result<Proved, Rejection> {
        let invalid =
            |why: &dyn std::fmt::Display| Rejection::Invalid(format!("its model is wrong: {why}"));
        let model =
            Model::parse("the certificate", &self.model.join("\n")).map_err(|e| invalid(&e))?;
        ensure!(
            !self.sizes.is_empty() && self.sizes.is_sorted_by(|a, b| a < b),
            "it needs some sizes, in ascending order"
        );
        ensure!(
            !model.tree().has_coins(),
            "its model tosses coins, which a loop does not refute"
        );
        let set = Vec::from_iter(self.set.clone());
        let sketch = match model.sketch(&self.sizes, &set, self.purpose, budget) {
            Ok(sketch) => sketch,
            Err(SketchError::Instance(error)) => return Err(invalid(&error)),
            Err(SketchError::Limit(limit)) => return Err(limit.into()),
        };
        let mut formula = OpenFormula::new(&sketch, self.scope, budget)?;
        budget.phase(
            "replaying counterexamples",
            Some(self.counterexamples.len() as u64),
        );
        for (index, flaw) in self.counterexamples.iter().enumerate() {
            budget.advance(1)?;
            ensure!(
                self.confirms(&sketch, flaw, budget)?,
                "counterexample {index} does not follow from the rows that it names"
            );
            formula.block(&flaw.rows);
        }
        budget.phase("checking the proof", Some(self.proof.lemmas()));
        self.proof.refutes(formula.cnf(), budget)?;
        Ok(Proved(self.claim(&sketch)))
    }

    fn confirms(
        &self,
        sketch: &Sketch,
        flaw: &SharedFlaw,
        budget: &Budget,
    ) -> Result<bool, Rejection> {
        ensure!(
            flaw.rows.is_sorted_by(|a, b| a.0 < b.0),
            "the rows of a counterexample must ascend"
        );
        let mut facts = vec![None; sketch.rows().len()];
        for &(row, fact) in &flaw.rows {
            let choices = sketch
                .rows()
                .get(row.index())
                .map_or(0, |row| row.choices.len());
            let needed = if let Fact::Is(choice) = fact {
                choice.index()
            } else {
                0
            };
            ensure!(
                needed < choices,
                "there is no row {} with such a choice",
                row.0
            );
            facts[row.index()] = Some(fact);
        }
        let replay = PartialReplay::new(sketch, self.daemon, self.fairness, &flaw.lasso)?;
        Ok(replay.condemns(&facts, budget)?)
    }

    fn claim(&self, sketch: &Sketch) -> String {
        let Self {
            daemon,
            fairness,
            scope,
            ..
        } = self;
        let sort = if scope.self_disabling {
            "self-disabling"
        } else {
            "deterministic"
        };
        let (name, rows) = (sketch.model().name(), sketch.rows().len());
        let tables = match (self.purpose, scope.most_changes) {
            (Purpose::Completion, _) => format!("table for the {rows} missing rows of {name}"),
            (Purpose::Repair, None) => format!("repair of the {rows} rows of {name}"),
            (Purpose::Repair, Some(most)) => {
                format!("repair of at most {most} of the {rows} rows of {name}")
            }
        };
        let set = self
            .set
            .iter()
            .map(|(name, value)| format!("{name} = {value}, "));
        format!(
            "no {sort} {tables} works at all of n = {} ({}{daemon} {fairness} daemon)",
            self.sizes.iter().join(", "),
            set.collect::<String>()
        )
    }
}
