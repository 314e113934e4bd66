//! Finds a uniform table, or shows that there is none.

use super::argument::bundle;
use crate::{Climb, Confirmation, Existence, Reach, VerifiedTable, climb, period};
use ringcheck_base::{Budget, Limit};
use ringcheck_cnf::{BadProblem, Setting};
use ringcheck_proof::Certificate;

/// All that [`synthesize_table`] learned.
#[derive(Debug)]
pub struct TableSynthesis {
    /// The question.
    pub setting: Setting,
    /// The number of states that was asked for.
    pub states: Option<usize>,
    /// The period by which the symmetry argument rules out every table. Then nothing is searched.
    pub period: Option<usize>,
    /// The searches.
    pub climb: Climb,
    /// The table of the search, filled up to `states`.
    pub table: Confirmation<VerifiedTable>,
}

/// Looks for a table with this many `states`, or with the fewest that work.
pub fn synthesize_table(
    setting: Setting,
    states: Option<usize>,
    budget: &Budget,
) -> Result<TableSynthesis, BadProblem> {
    setting.with_states(states.unwrap_or(1)).validate()?;
    let period = period(setting.n, setting.k);
    let climb = match period {
        Some(_) => Climb::default(),
        None => climb(
            setting,
            states.map_or(Reach::Fewest, Reach::Straight),
            budget,
        ),
    };
    let table = climb.table.as_ref().map(|table| {
        let widened = table.widened(states.unwrap_or(table.states()));
        VerifiedTable::new(widened, setting, budget)
    });
    Ok(TableSynthesis {
        setting,
        states,
        period,
        climb,
        table: table.transpose().into(),
    })
}

impl TableSynthesis {
    /// The answer.
    pub fn verdict(&self) -> Existence {
        if self.table.passed().is_some() {
            Existence::Found
        } else if self.period.is_some() || self.states == Some(self.climb.refuted_states()) {
            Existence::None
        } else {
            Existence::Unknown
        }
    }

    /// The first limit that was met.
    pub fn limit(&self) -> Option<&Limit> {
        self.climb.limit().or(self.table.limit())
    }

    /// The evidence for all that was proved, if anything was.
    pub fn into_certificate(self) -> Option<Certificate> {
        bundle(
            self.setting,
            self.period,
            self.table.passed(),
            self.climb.refutation,
        )
    }
}
