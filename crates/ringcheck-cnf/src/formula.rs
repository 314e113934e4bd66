//! The formula, and the variables and clauses that describe a table.

use crate::legitimate::LegitimateVariables;
use crate::{BadProblem, Cnf, Literal, Numbering, Problem, RuleTable, Size, ViewNumber};
use itertools::Itertools;
use ringcheck_base::{Budget, Limit, Local};
use serde::{Deserialize, Serialize};

/// Names the formulas that this release builds.
pub const ENCODING_VERSION: u32 = 1;

/// How a formula rules out livelock and starvation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// Over all configurations, one loop at a time: see [`Formula::block`].
    Loops,
    /// Over all configurations, by ranks. Only tables that work satisfy this formula.
    Ranks,
    /// Over the configurations with this period alone. Tables that fail elsewhere satisfy it too.
    Periodic(usize),
}

/// Why there is no formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormulaError {
    /// The question makes no sense.
    #[error(transparent)]
    Invalid(#[from] BadProblem),
    /// The formula is too large.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// A question that makes no sense is beyond every method.
impl From<FormulaError> for Limit {
    fn from(error: FormulaError) -> Self {
        match error {
            FormulaError::Invalid(why) => Self::method(why),
            FormulaError::Limit(limit) => limit,
        }
    }
}

/// The first variables of every formula: for each view, one that says whether it is privileged,
/// and then one for each state that a turn in it may lead to.
#[derive(Clone, Copy)]
pub(crate) struct Entries {
    pub states: usize,
}

impl Entries {
    #[inline]
    pub fn privileged(self, view: ViewNumber) -> Literal {
        (1 + view.0 * (self.states + 1)) as Literal
    }

    #[inline]
    pub fn next(self, view: ViewNumber, state: Local) -> Literal {
        self.privileged(view) + 1 + Literal::from(state.0)
    }
}

/// A formula that is satisfiable if some table solves its problem.
pub struct Formula {
    pub(crate) problem: Problem,
    pub(crate) encoding: Encoding,
    pub(crate) cnf: Cnf,
    /// The whole ring, or one period of it.
    pub(crate) numbering: Numbering,
    pub(crate) entries: Entries,
    pub(crate) legitimate: LegitimateVariables,
}

impl Formula {
    /// Builds the formula. One that is too large is refused before any work is done.
    pub fn new(
        problem: Problem,
        encoding: Encoding,
        budget: &Budget,
    ) -> Result<Self, FormulaError> {
        let (size, numbering) = Size::with_numbering(problem, encoding)?;
        budget.admit(size.bytes())?;
        let entries = Entries {
            states: problem.states,
        };
        let mut cnf = Cnf::default();
        let _ = cnf.fresh(problem.states.pow(3) * (problem.states + 1));
        let legitimate = LegitimateVariables::new(&mut cnf, &numbering, budget)?;
        let mut formula = Self {
            problem,
            encoding,
            cnf,
            numbering,
            entries,
            legitimate,
        };
        formula.add_table();
        formula.add_legitimate(budget)?;
        if let Encoding::Periodic(_) = encoding {
            formula.add_rounds(budget)?;
        } else {
            formula.add_some_legitimate();
            formula.add_name_order();
        }
        if encoding == Encoding::Ranks {
            formula.add_ranks(budget)?;
        }
        debug_assert!(formula.cnf.count() as u64 <= size.clauses);
        Ok(formula)
    }

    /// The question.
    pub fn problem(&self) -> Problem {
        self.problem
    }

    /// How it is put.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The clauses.
    pub fn cnf(&self) -> &Cnf {
        &self.cnf
    }

    /// The table of a satisfying assignment, in which `holds` says whether a variable is true.
    pub fn table(&self, mut holds: impl FnMut(Literal) -> bool) -> RuleTable {
        let Self { entries, .. } = self;
        RuleTable::from_fn(entries.states, |view| {
            (self.occurs(view) && holds(entries.privileged(view))).then_some(())?;
            Local::all(entries.states).find(|&state| holds(entries.next(view, state)))
        })
    }

    /// The literals that are true exactly when the table is `table`.
    pub fn pin(&self, table: &RuleTable) -> Vec<Literal> {
        let Self { entries, .. } = self;
        let literals = |view| match table.entry(view) {
            Some(next) => vec![entries.privileged(view), entries.next(view, next)],
            None => vec![-entries.privileged(view)],
        };
        ViewNumber::all(entries.states).flat_map(literals).collect()
    }

    /// On a ring of two, or with period two, both neighbours are always in the same state.
    fn occurs(&self, view: ViewNumber) -> bool {
        let [left, _, right] = view.digits(self.entries.states);
        self.numbering.processes() > 2 || left == right
    }

    /// A turn leads to exactly one state, which is the own state unless the view is privileged.
    fn add_table(&mut self) {
        let entries = self.entries;
        for view in ViewNumber::all(entries.states) {
            if !self.occurs(view) {
                continue;
            }
            let nexts = Local::all(entries.states).map(|state| entries.next(view, state));
            self.cnf.add(nexts.clone());
            for (one, other) in nexts.tuple_combinations() {
                self.cnf.add([-one, -other]);
            }
            let stays = entries.next(view, view.digits(entries.states)[1]);
            self.cnf.add([entries.privileged(view), stays]);
            if !self.problem.setting.stutter {
                self.cnf.add([-entries.privileged(view), -stays]);
            }
        }
    }
}
