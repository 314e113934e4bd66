//! The certificate that a table works: the table itself, checked over every configuration.
//!
//! The check uses fixed points, and shares no search with the engines that it vouches for.

use crate::outcome::ensure;
use crate::{Proved, Rejection};
use ringcheck_base::{Budget, Fairness, Limit, Local, Process};
use ringcheck_cnf::{FormulaError, Numbering, Problem, RuleTable};
use serde::{Deserialize, Serialize};

/// A table that is claimed to pass all five properties, with the inferred legitimate set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkingTable {
    /// What it solves.
    pub problem: Problem,
    /// `[left, own, right, next]` for each privileged view.
    pub table: Vec<[Local; 4]>,
}

impl WorkingTable {
    /// Decides the properties one after another.
    pub fn check(&self, budget: &Budget) -> Result<Proved, Rejection> {
        let Problem { setting, states } = self.problem;
        self.problem.validate().map_err(FormulaError::Invalid)?;
        let table = RuleTable::from_rows(states, &self.table).map_err(Rejection::Invalid)?;
        ensure!(
            setting.stutter || self.table.iter().all(|row| row[1] != row[3]),
            "a move stutters"
        );
        let numbering = Numbering::new(setting.n, states)?;
        budget.admit(20 * numbering.size() as u64)?;
        budget.phase("checking the table", None);
        let ring = FixedPoints {
            numbering,
            table,
            fairness: setting.fairness,
            budget,
        };
        let privileges = |c| {
            ring.processes()
                .filter(|&p| ring.after(c, p).is_some())
                .count()
        };
        ensure!(
            !ring.select(|c| privileges(c) == 0)?.contains(&true),
            "a configuration is a deadlock"
        );
        // Whatever can reach a wrong number of privileges is outside L. The rest is closed.
        let everywhere = vec![true; ring.numbering.size()];
        let outside = ring.reaching(&everywhere, |c| privileges(c) != setting.k)?;
        let legitimate = outside.iter().filter(|&&outside| !outside).count();
        ensure!(
            !ring.can_stay_in(outside)?,
            "an execution stays outside the legitimate set"
        );
        // Every execution reaches L, so this need not be confined to L. The ring is uniform, so
        // process 0 stands for all.
        ensure!(
            !ring.can_stay_in(ring.select(|c| ring.after(c, Process(0)).is_none())?)?,
            "in an execution a process is never privileged"
        );
        Ok(Proved(format!(
            "a uniform {states}-state table works ({setting}); {legitimate} of {} configurations \
             are legitimate",
            ring.numbering.size()
        )))
    }
}

/// Sets of configurations under one table.
struct FixedPoints<'a> {
    numbering: Numbering,
    table: RuleTable,
    fairness: Fairness,
    budget: &'a Budget,
}

impl FixedPoints<'_> {
    fn processes(&self) -> impl Iterator<Item = Process> {
        Process::all(self.numbering.processes())
    }

    /// The configuration after a move of `process`, if it is privileged.
    fn after(&self, configuration: usize, process: Process) -> Option<usize> {
        let next = self
            .table
            .entry(self.numbering.view(configuration, process))?;
        Some(self.numbering.with(configuration, process, next))
    }

    fn pace(&self, count: usize) -> Result<(), Limit> {
        match count % 4096 {
            0 => self.budget.check(),
            _ => Ok(()),
        }
    }

    fn select(&self, keep: impl Fn(usize) -> bool) -> Result<Vec<bool>, Limit> {
        (0..self.numbering.size())
            .map(|c| self.pace(c).map(|()| keep(c)))
            .collect()
    }

    /// The configurations from which a path within `region` leads to a `target`.
    fn reaching(
        &self,
        region: &[bool],
        target: impl Fn(usize) -> bool,
    ) -> Result<Vec<bool>, Limit> {
        let mut found = self.select(|c| region[c] && target(c))?;
        let mut pending: Vec<usize> = (0..found.len()).filter(|&c| found[c]).collect();
        while let Some(to) = pending.pop() {
            self.pace(to)?;
            for process in self.processes() {
                for state in Local::all(self.table.states()) {
                    let from = self.numbering.with(to, process, state);
                    if region[from] && !found[from] && self.after(from, process) == Some(to) {
                        found[from] = true;
                        pending.push(from);
                    }
                }
            }
        }
        Ok(found)
    }

    /// Whether a permitted infinite execution stays in `region`, given that there is no deadlock.
    /// The region is cut down to where such an execution can go on, which never removes one.
    fn can_stay_in(&self, mut region: Vec<bool>) -> Result<bool, Limit> {
        loop {
            let before = region.clone();
            let moves_within = |c, p| self.after(c, p).map(|next| before[next]);
            region = self.select(|c| {
                before[c] && self.processes().any(|p| moves_within(c, p) == Some(true))
            })?;
            if self.fairness == Fairness::Weak {
                // Again and again, each process moves or is not privileged.
                for process in self.processes() {
                    region = self.reaching(&region, |c| moves_within(c, process) != Some(false))?;
                }
            }
            if region == before {
                return Ok(region.contains(&true));
            }
        }
    }
}
