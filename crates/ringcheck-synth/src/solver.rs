//! CaDiCaL, held to a budget, with a record of its reasoning.

use crate::recorder::Recorder;
use cadical_sys::{CaDiCal, Status, Terminator};
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{BadLoop, ENCODING_VERSION, Encoding, Formula, Problem, RuleTable, Size};
use ringcheck_proof::{Refutation, Rejection};
use std::cell::RefCell;
use std::rc::Rc;

/// What CaDiCaL takes for a short clause with its watches, and for a variable, as measured.
const CLAUSE_BYTES: u64 = 120;
const VARIABLE_BYTES: u64 = 250;

/// CaDiCaL's heap is seen only by asking the system, which takes some microseconds.
const CALLS_PER_MEMORY_CHECK: u64 = 64;

/// What one call of the solver came to.
pub enum Solved {
    Satisfied(RuleTable),
    Refuted,
    /// It used up its conflicts.
    Undecided,
}

/// The solver asks this, many times a second, whether to stop.
struct Watch {
    budget: Budget,
    recorder: Rc<RefCell<Recorder>>,
    reported: usize,
    calls: u64,
    limit: Option<Limit>,
}

impl Terminator for Watch {
    fn terminated(&mut self) -> bool {
        let recorder = self.recorder.borrow();
        let learned = recorder.lemmas() - std::mem::replace(&mut self.reported, recorder.lemmas());
        let checked = self.budget.advance(learned as u64).and_then(|()| {
            self.calls += 1;
            match self.calls % CALLS_PER_MEMORY_CHECK {
                0 => self.budget.check_resident(),
                _ => Ok(()),
            }
        });
        self.limit = self.limit.take().or(checked.err());
        self.limit.is_some()
    }
}

pub struct Solver {
    cadical: CaDiCal,
    formula: Formula,
    loops: Vec<BadLoop>,
    watch: Rc<RefCell<Watch>>,
}

/// Fails unless a formula and CaDiCaL's copy of it would fit.
pub fn admit(problem: Problem, encoding: Encoding, budget: &Budget) -> Result<(), Limit> {
    let size = Size::of(problem, encoding)?;
    budget.admit(CLAUSE_BYTES * size.clauses + VARIABLE_BYTES * size.variables + size.bytes())
}

impl Solver {
    /// A solver with these of CaDiCaL's options, loaded with the formula.
    pub fn new(
        problem: Problem,
        encoding: Encoding,
        options: &[(&str, i32)],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        admit(problem, encoding, budget)?;
        let recorder = Rc::<RefCell<Recorder>>::default();
        let watch = Rc::new(RefCell::new(Watch {
            budget: budget.clone(),
            recorder: recorder.clone(),
            reported: 0,
            calls: 0,
            limit: None,
        }));
        let formula = Formula::new(problem, encoding, budget)?;
        let mut cadical = CaDiCal::new();
        // CaDiCaL has read its options from the `CADICAL_*` variables. Its `default` configuration
        // resets all that bear on the search but `check`.
        assert!(cadical.configure("default"));
        for &(name, value) in [("check", 0)].iter().chain(options) {
            assert!(cadical.set(name, value), "CaDiCaL has the option {name}");
        }
        cadical.connect_proof_tracer1(recorder, true, false);
        cadical.connect_terminator(watch.clone());
        cadical.resize(formula.cnf().variables() as i32);
        for (index, clause) in formula.cnf().clauses().enumerate() {
            if index % 4096 == 0 {
                budget.check_resident()?;
            }
            cadical.clause6(clause);
        }
        Ok(Self {
            cadical,
            formula,
            loops: Vec::new(),
            watch,
        })
    }

    /// Searches for at most this many more conflicts, if a number is given.
    pub fn solve(&mut self, conflicts: Option<i32>) -> Result<Solved, Limit> {
        self.cadical.limit("conflicts", conflicts.unwrap_or(-1));
        // A call that needs few conflicts may never ask the watch, so ask it here too.
        let stopped = self.watch.borrow_mut().terminated();
        let status = if stopped {
            Status::UNKNOWN
        } else {
            self.cadical.solve()
        };
        match status {
            Status::SATISFIABLE => {
                let table = self
                    .formula
                    .table(|variable| self.cadical.val(variable) > 0);
                Ok(Solved::Satisfied(table))
            }
            Status::UNSATISFIABLE => Ok(Solved::Refuted),
            Status::UNKNOWN => self
                .watch
                .borrow_mut()
                .limit
                .take()
                .map_or(Ok(Solved::Undecided), Err),
        }
    }

    /// Rules out every table that has this loop.
    pub fn block(&mut self, bad: BadLoop) {
        let clause = self.formula.block(&bad);
        let clause = clause.expect("the search finds only permitted loops");
        self.cadical.clause6(clause);
        self.loops.push(bad);
    }

    /// CaDiCaL's own measure of its work, about one cache line each. It is the same in every run.
    pub fn ticks(&self) -> u64 {
        self.cadical.get_statistic_value("ticks") as u64
    }

    /// The certificate of a refuted formula, with only the loops that it needs. It is not checked.
    pub fn into_refutation(self) -> Refutation {
        let Self {
            cadical,
            formula,
            loops,
            watch,
        } = self;
        drop(cadical);
        let first_loop = formula.cnf().count() - loops.len();
        let (proof, used) = watch.borrow().recorder.borrow().trim(first_loop);
        let loops = loops.into_iter().zip(used);
        Refutation {
            problem: formula.problem(),
            encoding: formula.encoding(),
            encoding_version: ENCODING_VERSION,
            loops: loops
                .filter_map(|(bad, used)| used.then_some(bad))
                .collect(),
            proof,
        }
    }
}

/// Passes a refutation through the checker, which builds the formula anew.
pub fn checked(refutation: Refutation, budget: &Budget) -> Result<Refutation, Limit> {
    match refutation.check(budget) {
        Ok(_) => Ok(refutation),
        Err(Rejection::Limit(limit)) => Err(limit),
        Err(Rejection::Invalid(why)) => panic!("the solver's proof is invalid: {why}"),
    }
}
