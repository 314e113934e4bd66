//! All tables with two states, one by one and with no solver.

use super::search::{filling_of, inspector};
use rayon::prelude::*;
use ringcheck_base::{Budget, Limit, Local};
use ringcheck_cnf::{RuleTable, Setting};

/// Every two-state table that works.
pub fn two_state_tables(setting: Setting, budget: &Budget) -> Result<Vec<RuleTable>, Limit> {
    setting.validate().map_err(Limit::method)?;
    let inspector = inspector(setting.with_states(2), budget)?;
    let choices = 2 + usize::from(setting.stutter);
    budget.phase("trying every 2-state table", Some(choices.pow(8) as u64));
    let try_table = |number: usize| {
        budget.advance(1)?;
        let mut digits = number;
        let table = RuleTable::from_fn(2, |view| {
            let (own, digit) = (view.digits(2)[1], digits % choices);
            digits /= choices;
            [None, Some(Local(1 - own.0)), Some(own)][digit]
        });
        Ok(inspector
            .works(&filling_of(inspector.sketch(), &table))?
            .then_some(table))
    };
    let numbers = (0..choices.pow(8)).into_par_iter();
    numbers
        .map(try_table)
        .filter_map(Result::transpose)
        .collect()
}
