//! No deadlock, and a closed set L whose configurations have exactly k privileges.
//!
//! A working table satisfies these clauses with its largest such set. Rotating that set gives
//! another, so it is its own rotation, and one variable serves all rotations of a configuration.

use crate::{Cnf, Formula, Literal, Numbering};
use itertools::Itertools;
use ringcheck_base::{Budget, Limit, Local, Process};
use std::cmp::Reverse;

/// The variables that say which configurations are in L.
pub(crate) struct LegitimateVariables {
    first: Literal,
    /// The least configuration of each class of rotations.
    pub representatives: Vec<u32>,
    /// Each configuration's index in `representatives`.
    pub classes: Vec<u32>,
}

impl LegitimateVariables {
    pub fn new(cnf: &mut Cnf, numbering: &Numbering, budget: &Budget) -> Result<Self, Limit> {
        let mut representatives = Vec::new();
        let mut classes = vec![u32::MAX; numbering.size()];
        for configuration in 0..numbering.size() {
            if classes[configuration] == u32::MAX {
                budget.check()?;
                for process in Process::all(numbering.processes()) {
                    classes[numbering.rotate(configuration, process)] =
                        representatives.len() as u32;
                }
                representatives.push(configuration as u32);
            }
        }
        Ok(Self {
            first: cnf.fresh(representatives.len())(0),
            representatives,
            classes,
        })
    }

    /// True when `configuration` is in L.
    #[inline]
    pub fn holds(&self, configuration: usize) -> Literal {
        self.first + self.classes[configuration] as Literal
    }
}

impl Formula {
    /// Where one period is numbered, a position stands for a class of processes with equal views,
    /// and a turn for one turn of each. They are not neighbours, so that is a path of the ring.
    pub(crate) fn add_legitimate(&mut self, budget: &Budget) -> Result<(), Limit> {
        let Self {
            cnf,
            numbering,
            entries,
            legitimate,
            ..
        } = self;
        let (n, k) = (self.problem.setting.n, self.problem.setting.k);
        let copies = n / numbering.processes();
        for configuration in legitimate.representatives.iter().map(|&c| c as usize) {
            budget.check()?;
            let inside = legitimate.holds(configuration);
            let views = Process::all(numbering.processes())
                .map(|process| numbering.view(configuration, process));
            // Each view, with the number of processes that have it.
            let mut seen: Vec<(usize, Literal)> = (views.clone().sorted().dedup_with_count())
                .map(|(count, view)| (count * copies, entries.privileged(view)))
                .collect();
            seen.sort_by_key(|&(count, _)| Reverse(count));
            cnf.add(seen.iter().map(|&(_, privileged)| privileged));
            at_most(cnf, &mut vec![-inside], &seen, k);
            seen.iter_mut().for_each(|(_, literal)| *literal *= -1);
            at_most(cnf, &mut vec![-inside], &seen, n - k);
            for (process, view) in Process::enumerate(views) {
                for state in Local::all(entries.states) {
                    let after = legitimate.holds(numbering.with(configuration, process, state));
                    if after != inside {
                        cnf.add([-inside, -entries.next(view, state), after]);
                    }
                }
            }
        }
        Ok(())
    }

    /// L is not empty, as every fair execution reaches it. This says nothing of where it lies.
    pub(crate) fn add_some_legitimate(&mut self) {
        let representatives = self.legitimate.representatives.iter();
        self.cnf
            .add_distinct(representatives.map(|&c| self.legitimate.holds(c as usize)));
    }
}

/// Unless `clause` holds, the weights of the true literals add up to at most `bound`. The weights
/// descend, so each clause names a minimal set that is too heavy. The recursion is no deeper than
/// the ring is long.
fn at_most(cnf: &mut Cnf, clause: &mut Vec<Literal>, weighted: &[(usize, Literal)], bound: usize) {
    let mut rest: usize = weighted.iter().map(|&(weight, _)| weight).sum();
    for (index, &(weight, literal)) in weighted.iter().enumerate() {
        if rest <= bound {
            break;
        }
        rest -= weight;
        clause.push(-literal);
        match bound.checked_sub(weight) {
            Some(left) => at_most(cnf, clause, &weighted[index + 1..], left),
            None => cnf.add(clause.iter().copied()),
        }
        clause.pop();
    }
}
