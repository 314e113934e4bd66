//! Loops that no working table has, and the clauses that block them.

use crate::{Encoding, Formula, Literal};
use ringcheck_base::{Fairness, Local, Process};
use serde::{Deserialize, Serialize};

/// Turns that lead from a configuration back to it, in a way that the daemon may repeat for ever.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BadLoop {
    /// The state of each process at the start.
    pub start: Vec<Local>,
    /// Each turn's process, and the state that it has afterwards.
    pub turns: Vec<(Process, Local)>,
    /// The process that is never privileged on the loop. `None` makes the loop a livelock.
    pub starved: Option<Process>,
}

impl Formula {
    /// Replays `bad`, and adds the clause that a table does not have it. The error is the reason
    /// why it is no loop that the daemon permits.
    ///
    /// The clause holds for a working table. If the table takes all these turns, then the loop is
    /// a permitted execution, or a deadlock if no turn is a move. So the loop reaches L, and being
    /// a loop, it starts there. Every process is then privileged somewhere on it.
    pub fn block(&mut self, bad: &BadLoop) -> Result<&[Literal], String> {
        let Self {
            numbering, entries, ..
        } = &*self;
        let n = numbering.processes();
        if self.encoding != Encoding::Loops {
            return Err("this encoding takes no loops".into());
        }
        let mut states = bad.start.iter().chain(bad.turns.iter().map(|(_, s)| s));
        let mut processes = bad.turns.iter().map(|(p, _)| p).chain(&bad.starved);
        if bad.start.len() != n
            || states.any(|s| s.index() >= entries.states)
            || processes.any(|p| p.index() >= n)
        {
            return Err("it does not fit the ring".into());
        }
        let unfair = self.problem.setting.fairness == Fairness::Unfair;
        let served = |process| bad.turns.iter().any(|&(p, _)| p == process);
        if bad.turns.is_empty() || !(unfair || Process::all(n).all(served)) {
            return Err("the daemon does not permit it".into());
        }
        let start = Process::all(n)
            .map(|p| bad.start[p].index() * numbering.weight(p))
            .sum();
        let mut here = start;
        let mut clause = Vec::new();
        for &(process, state) in &bad.turns {
            let view = numbering.view(here, process);
            clause.push(-entries.next(view, state));
            // Where not everyone gets a turn, idle turns alone would be no deadlock and no
            // execution. So under the unfair daemon every turn must be a move.
            if unfair && state == numbering.state(here, process) {
                clause.push(-entries.privileged(view));
            }
            clause.push(match bad.starved {
                Some(starved) => entries.privileged(numbering.view(here, starved)),
                None => self.legitimate.holds(start),
            });
            here = numbering.with(here, process, state);
        }
        if here != start {
            return Err("it does not end where it starts".into());
        }
        clause.sort_unstable();
        clause.dedup();
        self.cnf.add_distinct(clause);
        Ok(self.cnf.clause(self.cnf.count() - 1))
    }
}
