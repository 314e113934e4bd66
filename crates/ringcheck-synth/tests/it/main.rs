//! The encodings against the enumeration, the verifier and tables that are known to work.

mod encodings;
mod searches;
mod symmetry;
mod two_states;

use cadical_sys::{CaDiCal, Status};
use itertools::Itertools;
use ringcheck_base::{Budget, Fairness, Local};
use ringcheck_cnf::{Encoding, Formula, RuleTable, Setting};
use ringcheck_proof::{Proved, Rejection, WorkingTable};

fn weak(n: usize, k: usize) -> Setting {
    Setting {
        n,
        k,
        fairness: Fairness::Weak,
        stutter: true,
    }
}

fn unfair(n: usize, k: usize) -> Setting {
    Setting {
        fairness: Fairness::Unfair,
        ..weak(n, k)
    }
}

fn no_stutter(n: usize, k: usize) -> Setting {
    Setting {
        stutter: false,
        ..weak(n, k)
    }
}

/// The verdict of the certificate checker on a table.
fn certify(setting: Setting, table: &RuleTable) -> Result<Proved, Rejection> {
    let certificate = WorkingTable {
        problem: setting.with_states(table.states()),
        table: table.rows(),
    };
    certificate.check(&Budget::default())
}

/// The table under every renaming of its states, as it is and mirrored.
fn variants(table: &RuleTable) -> Vec<RuleTable> {
    let names = Local::all(table.states()).permutations(table.states());
    let variant = |(names, mirror): (Vec<Local>, bool)| {
        let mut rows = table.rows();
        for row in &mut rows {
            *row = row.map(|state| names[state]);
            row.swap(0, if mirror { 2 } else { 0 });
        }
        RuleTable::from_rows(table.states(), &rows).unwrap()
    };
    names
        .cartesian_product([false, true])
        .map(variant)
        .collect()
}

/// Tells which tables satisfy a formula.
struct Oracle {
    formula: Formula,
    solver: CaDiCal,
}

impl Oracle {
    fn new(setting: Setting, states: usize, encoding: Encoding) -> Self {
        let formula = Formula::new(setting.with_states(states), encoding, &Budget::default());
        Self::of(formula.unwrap())
    }

    fn of(formula: Formula) -> Self {
        let mut solver = CaDiCal::new();
        solver.set("lucky", 0);
        formula
            .cnf()
            .clauses()
            .for_each(|clause| solver.clause6(clause));
        Self { formula, solver }
    }

    fn accepts(&mut self, table: &RuleTable) -> bool {
        for literal in self.formula.pin(table) {
            self.solver.assume(literal);
        }
        self.solver.solve() == Status::SATISFIABLE
    }

    /// The formulas over all configurations keep only some of the names of each table.
    fn accepts_a_variant(&mut self, table: &RuleTable) -> bool {
        variants(table).iter().any(|variant| self.accepts(variant))
    }
}
