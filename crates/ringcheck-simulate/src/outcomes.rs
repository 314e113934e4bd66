//! The outcome of a view: from the protocol's tables, or for a protocol that is too large to be
//! worth them, from the program that would fill them. Both give the same moves in the same order.

use crate::Result;
use crate::simulator::Simulator;
use ringcheck_base::Budget;
use ringcheck_model::{Instance, Labels, Local, Probability, Process, RuleId, Scratch, Tables};
use std::borrow::Cow;
use std::cell::RefCell;

/// Larger tables are slower to look up than a view is to evaluate.
const MOST_VIEWS: u64 = 1 << 20;
/// An entry with its share of the outcomes is to take only a small part of the free memory.
const FREE_BYTES_A_VIEW: u64 = 1024;

/// The tables of a ring, and the values of each state of each kind, end to end.
pub struct Tabulated {
    tables: Tables,
    values: Vec<Vec<i64>>,
}

impl Tabulated {
    /// The tables, if they take less work than about so many `moves` would without them. A fault
    /// in some view leaves none, as an execution may never come there.
    pub fn for_moves(instance: &Instance, moves: u64, budget: &Budget) -> Option<Self> {
        budget.admit(Simulator::bytes(instance)).ok()?;
        let views = moves.saturating_add(instance.n() as u64).min(MOST_VIEWS);
        let views = views.min(budget.free_memory() / FREE_BYTES_A_VIEW);
        let tables = instance.small_tables(views as usize, budget)?;
        let mut values = Vec::new();
        for process in tables.processes() {
            if tables.kind(process).index() == values.len() {
                let states = Local::all(tables.states(process));
                values.push(states.flat_map(|it| instance.values(process, it)).collect());
            }
        }
        Some(Self { tables, values })
    }
}

/// A configuration, and the way to the outcomes of its views.
pub struct Outcomes<'a> {
    pub instance: &'a Instance,
    variables: usize,
    /// Every process's values, end to end.
    pub values: Vec<i64>,
    /// The tables, and the state of each process.
    tabulated: Option<(&'a Tabulated, Vec<Local>)>,
    scratch: RefCell<Scratch>,
}

impl<'a> Outcomes<'a> {
    pub fn new(instance: &'a Instance, tabulated: Option<&'a Tabulated>, values: Vec<i64>) -> Self {
        let variables = values.len() / instance.n();
        let state = |process: Process| {
            let own = &values[process.index() * variables..][..variables];
            local(instance, process, own)
        };
        let states = || Process::all(instance.n()).map(state).collect();
        Self {
            instance,
            variables,
            tabulated: tabulated.map(|tabulated| (tabulated, states())),
            values,
            scratch: RefCell::default(),
        }
    }

    #[inline]
    pub fn state(&self, process: Process) -> &[i64] {
        &self.values[process.index() * self.variables..][..self.variables]
    }

    #[inline]
    pub fn assign(&mut self, process: Process, next: &[i64]) {
        self.values[process.index() * self.variables..][..self.variables].copy_from_slice(next);
        if let Some((_, states)) = &mut self.tabulated {
            states[process] = local(self.instance, process, next);
        }
    }

    /// What holds in the view of `process`.
    #[inline]
    pub fn labels(&self, process: Process) -> Result<Cow<'a, Labels>> {
        Ok(match &self.tabulated {
            Some((it, states)) => Cow::Borrowed(&it.tables.outcome(states, process).labels),
            None => Cow::Owned(self.evaluate(process, |_, _, _| {})?),
        })
    }

    /// Gives `visit` each enabled rule of `process`, its next values, and their probability.
    #[inline]
    pub fn moves(
        &self,
        process: Process,
        mut visit: impl FnMut(RuleId, &[i64], Probability),
    ) -> Result<()> {
        let Some((Tabulated { tables, values }, states)) = &self.tabulated else {
            return self.evaluate(process, visit).map(drop);
        };
        let (outcome, values) = (
            tables.outcome(states, process),
            &values[tables.kind(process)],
        );
        for (index, step) in outcome.moves.iter().enumerate() {
            let next = &values[step.next.index() * self.variables..][..self.variables];
            visit(step.rule, next, outcome.probability(index));
        }
        Ok(())
    }

    fn evaluate(
        &self,
        process: Process,
        visit: impl FnMut(RuleId, &[i64], Probability),
    ) -> Result<Labels> {
        let members = process.neighbourhood(self.instance.n());
        let (view, scratch) = (
            members.map(|it| self.state(it)),
            &mut self.scratch.borrow_mut(),
        );
        Ok(self.instance.visit_moves(process, view, scratch, visit)?)
    }
}

fn local(instance: &Instance, process: Process, values: &[i64]) -> Local {
    let state = instance.local(process, values);
    state.expect("the values are in their domains")
}
