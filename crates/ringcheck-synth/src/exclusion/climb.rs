//! Searches over all configurations with one state, then two, and so on.

use super::search::admit;
use crate::{Answer, search, two_state_tables};
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{Encoding, MAX_STATES, Numbering, Problem, RuleTable, Setting, Size};
use ringcheck_proof::Refutation;

// What counts as quick is told by sizes and work, never by the clock, so it is the same everywhere.
const QUICK_CONFIGURATIONS: usize = 20_000;
const QUICK_CLAUSES: u64 = 300_000;
const QUICK_EFFORT: u64 = 12_000_000;

/// How far to go, unless a table is found first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// As far as is quick, but not past this number of states.
    Quick(usize),
    /// Until a limit is met.
    Fewest,
    /// Through every number of states up to this one.
    Through(usize),
    /// As far as is quick, and then straight to this number: finding a table can be much easier
    /// than refuting all smaller ones.
    Straight(usize),
}

/// What a series of searches came to.
#[derive(Clone, Debug, Default)]
pub struct Climb {
    /// How many two-state tables work, if they were all tried one by one.
    pub enumerated: Option<usize>,
    /// The refutation of the most states.
    pub refutation: Option<Refutation>,
    /// A table that works.
    pub table: Option<RuleTable>,
    /// The number of states that was left undecided, and why.
    pub stopped: Option<(usize, Limit)>,
}

impl Climb {
    /// No table with up to this many states works.
    pub fn refuted_states(&self) -> usize {
        self.refutation.as_ref().map_or(0, |r| r.problem.states)
    }

    /// The limit that it met.
    pub fn limit(&self) -> Option<&Limit> {
        self.stopped.as_ref().map(|(_, limit)| limit)
    }

    /// Searches one problem, and says whether it was refuted.
    fn refutes(&mut self, problem: Problem, effort: u64, budget: &Budget) -> bool {
        match self.answer(problem, effort, budget) {
            Ok(Some(Answer::Refuted(refutation))) => self.refutation = Some(refutation),
            Ok(Some(Answer::Table(table))) => self.table = Some(table),
            Ok(None) => {}
            Err(limit) => self.stopped = Some((problem.states, limit)),
        }
        self.refuted_states() == problem.states
    }

    fn answer(
        &mut self,
        problem: Problem,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<Answer>, Limit> {
        let answer = search(problem, effort, budget)?;
        if let Some(answer) = &answer
            && problem.states == 2
            && is_quick(problem)
        {
            let working = two_state_tables(problem.setting, budget)?;
            let agree = match answer {
                Answer::Table(table) => working.contains(table),
                Answer::Refuted(_) => working.is_empty(),
            };
            assert!(agree, "the solver and the enumeration disagree");
            self.enumerated = Some(working.len());
        }
        Ok(answer)
    }
}

fn is_quick(problem: Problem) -> bool {
    let numbering = Numbering::new(problem.setting.n, problem.states);
    numbering.is_ok_and(|numbering| numbering.size() <= QUICK_CONFIGURATIONS)
        && Size::of(problem, Encoding::Loops).is_ok_and(|size| size.clauses <= QUICK_CLAUSES)
}

/// Looks for a table with few states. If the states to reach cannot fit, it goes as far as is quick.
pub fn climb(setting: Setting, reach: Reach, budget: &Budget) -> Climb {
    let mut climb = Climb::default();
    let last = match reach {
        Reach::Fewest => MAX_STATES,
        Reach::Quick(last) | Reach::Through(last) | Reach::Straight(last) => last,
    };
    let fits = admit(setting.with_states(last), Encoding::Loops, budget);
    let thorough = reach == Reach::Fewest || (reach == Reach::Through(last) && fits.is_ok());
    let effort = if thorough { u64::MAX } else { QUICK_EFFORT };
    let quick_only = reach == Reach::Quick(last);
    let on_the_way = if quick_only {
        last
    } else {
        last.saturating_sub(1)
    };
    for problem in (1..=on_the_way).map(|states| setting.with_states(states)) {
        if !((thorough || is_quick(problem)) && climb.refutes(problem, effort, budget)) {
            break;
        }
    }
    if !quick_only && climb.table.is_none() && climb.stopped.is_none() {
        climb.refutes(setting.with_states(last), u64::MAX, budget);
    }
    climb
}
