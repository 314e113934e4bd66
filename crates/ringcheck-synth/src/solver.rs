//! CaDiCaL, held to a budget, with a record of its reasoning.

use crate::recorder::{Recorder, TrimmedProof};
use cadical_sys::{CaDiCal, Status, Terminator};
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{Cnf, Literal};
use std::cell::RefCell;
use std::rc::Rc;

/// What CaDiCaL takes for a short clause with its watches, and for a variable, as measured.
const CLAUSE_BYTES: u64 = 120;
const VARIABLE_BYTES: u64 = 250;

/// CaDiCaL's heap is seen only by asking the system, which takes some microseconds.
const CALLS_PER_MEMORY_CHECK: u64 = 64;

/// What one call of the solver came to.
pub enum Solved {
    Satisfied,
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
        let lemmas = self.recorder.borrow().lemmas();
        let learned = lemmas - std::mem::replace(&mut self.reported, lemmas);
        self.calls += 1;
        let mut checked = self.budget.advance(learned as u64);
        if self.calls.is_multiple_of(CALLS_PER_MEMORY_CHECK) {
            checked = checked.and_then(|()| self.budget.check_resident());
        }
        self.limit = self.limit.take().or(checked.err());
        self.limit.is_some()
    }
}

/// A solver for one formula, which may grow between calls.
pub struct Solver {
    cadical: CaDiCal,
    /// The clauses that it has been given.
    loaded: usize,
    watch: Rc<RefCell<Watch>>,
}

impl Solver {
    /// The memory that CaDiCaL takes for a formula.
    pub fn bytes(clauses: u64, variables: u64) -> u64 {
        CLAUSE_BYTES * clauses + VARIABLE_BYTES * variables
    }

    /// A solver with these of CaDiCaL's options, for the variables of `cnf`.
    pub fn new(cnf: &Cnf, options: &[(&str, i32)], budget: &Budget) -> Result<Self, Limit> {
        budget.admit(Self::bytes(cnf.count() as u64, cnf.variables() as u64))?;
        let recorder = Rc::<RefCell<Recorder>>::default();
        let watch = Rc::new(RefCell::new(Watch {
            budget: budget.clone(),
            recorder: recorder.clone(),
            reported: 0,
            calls: 0,
            limit: None,
        }));
        let mut cadical = CaDiCal::new();
        // CaDiCaL has read its options from the `CADICAL_*` variables. Its `default` configuration
        // resets all that bear on the search but `check`.
        assert!(cadical.configure("default"));
        for &(name, value) in [("check", 0)].iter().chain(options) {
            assert!(cadical.set(name, value), "CaDiCaL has the option {name}");
        }
        cadical.connect_proof_tracer1(recorder, true, false);
        cadical.connect_terminator(watch.clone());
        cadical.resize(cnf.variables() as i32);
        let mut solver = Self {
            cadical,
            loaded: 0,
            watch,
        };
        solver.load(cnf).map(|()| solver)
    }

    /// Takes the clauses that `cnf` has gained.
    pub fn load(&mut self, cnf: &Cnf) -> Result<(), Limit> {
        for index in self.loaded..cnf.count() {
            if index % 4096 == 0 {
                self.watch.borrow().budget.check_resident()?;
            }
            self.cadical.clause6(cnf.clause(index));
        }
        self.loaded = cnf.count();
        Ok(())
    }

    /// Has it make `literal` true wherever it is free to choose.
    pub fn prefer(&mut self, literal: Literal) {
        self.cadical.phase(literal);
    }

    /// Searches for at most this many more conflicts, if a number is given.
    pub fn solve(&mut self, conflicts: Option<i32>) -> Result<Solved, Limit> {
        self.cadical.limit("conflicts", conflicts.unwrap_or(-1));
        // A call that needs few conflicts may never ask the watch, so ask it here too.
        let stopped = self.watch.borrow_mut().terminated();
        match if stopped {
            Status::UNKNOWN
        } else {
            self.cadical.solve()
        } {
            Status::SATISFIABLE => Ok(Solved::Satisfied),
            Status::UNSATISFIABLE => Ok(Solved::Refuted),
            Status::UNKNOWN => {
                (self.watch.borrow_mut().limit.take()).map_or(Ok(Solved::Undecided), Err)
            }
        }
    }

    /// Whether a variable is true, once the formula is satisfied.
    pub fn holds(&mut self, variable: Literal) -> bool {
        self.cadical.val(variable) > 0
    }

    /// CaDiCaL's own measure of its work, about one cache line each. It is the same in every run.
    pub fn ticks(&self) -> u64 {
        self.cadical.get_statistic_value("ticks") as u64
    }

    /// The proof, once the formula is refuted. It leaves out what it does not use of the clauses
    /// from index `optional` on. It is not checked.
    pub fn into_proof(self, optional: usize) -> TrimmedProof {
        drop(self.cadical);
        self.watch.borrow().recorder.borrow().trim(optional)
    }
}
