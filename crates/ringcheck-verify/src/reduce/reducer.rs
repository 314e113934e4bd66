//! Applies the two rules in turn, and writes down the steps for a certificate.

use super::cycle_rule;
use super::joint::Serial;
use super::moves::{CandidateMoves, LinkClass};
use super::weight_rule::{ProgramSize, Projection, Weights};
use ringcheck_base::{Budget, Limit};
use ringcheck_model::{Instance, Process, Tables};
use ringcheck_proof::ring::{PairTable, Rule, Step};

/// The moves that are left, and why the others went.
pub(super) struct Reducer<'a> {
    instance: &'a Instance,
    tables: &'a Tables,
    budget: &'a Budget,
    pub moves: CandidateMoves,
    /// The steps so far, if they are asked for.
    pub record: Option<Vec<Step>>,
}

impl<'a> Reducer<'a> {
    pub fn new(
        instance: &'a Instance,
        tables: &'a Tables,
        serial: Serial,
        record: bool,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        Ok(Self {
            instance,
            tables,
            budget,
            moves: CandidateMoves::new(tables, serial, budget)?,
            record: record.then(Vec::new),
        })
    }

    /// Drops moves until no rule drops any, solving no program larger than `size`.
    pub fn run(&mut self, size: ProgramSize) -> Result<(), Limit> {
        // These programs are tiny, and what they drop makes the first pair graphs much smaller.
        for variable in 0..self.instance.variables().len() {
            self.apply_weight_rule(Projection::Difference(variable), size)?;
        }
        self.settle(size)?;
        let shared = self.moves.classes.len() < self.moves.site_of.len();
        // On a uniform ring the rules would find the same for each link on its own.
        if shared && self.moves.classes.len() > 1 {
            self.moves.unshare(self.tables);
            self.settle(size)?;
        }
        Ok(())
    }

    fn settle(&mut self, size: ProgramSize) -> Result<(), Limit> {
        let projections = Projection::all(self.instance.variables().len());
        loop {
            self.apply_cycle_rule()?;
            let mut dropped = false;
            for &projection in &projections {
                dropped = dropped || self.apply_weight_rule(projection, size)?;
            }
            if !dropped {
                return Ok(());
            }
        }
    }

    fn apply_cycle_rule(&mut self) -> Result<(), Limit> {
        let mut stale = vec![true; self.moves.classes.len()];
        while let Some(class) = stale.iter().position(|&stale| stale) {
            stale[class] = false;
            let ranks = cycle_rule::apply(&mut self.moves, class, &mut stale, self.budget)?;
            if let (Some(ranks), Some(record)) = (ranks, &mut self.record) {
                let class = &self.moves.classes[class];
                let row = |row: &[u32]| row.iter().map(|&rank| rank.into()).collect();
                record.push(Step {
                    rule: Rule::Cycle,
                    tables: vec![PairTable {
                        links: links(class, self.tables),
                        variable: None,
                        rows: ranks.chunks(class.width).map(row).collect(),
                    }],
                });
            }
        }
        Ok(())
    }

    fn apply_weight_rule(
        &mut self,
        projection: Projection,
        size: ProgramSize,
    ) -> Result<bool, Limit> {
        let model = (self.instance, self.tables);
        let proposed = Weights::propose(&self.moves, projection, size, model, self.budget)?;
        let Some(weights) = proposed.filter(|weights| weights.apply(&mut self.moves)) else {
            return Ok(false);
        };
        if let Some(record) = &mut self.record {
            let variable = projection
                .variable()
                .map(|v| self.instance.variables()[v].clone());
            let tables = self.moves.classes.iter().zip(weights.tables);
            let tables =
                tables.filter(|(_, rows)| rows.iter().flatten().any(|&weight| weight != 0));
            let table = |(class, rows)| PairTable {
                links: links(class, self.tables),
                variable: variable.clone(),
                rows,
            };
            record.push(Step {
                rule: Rule::Weight,
                tables: tables.map(table).collect(),
            });
        }
        Ok(true)
    }
}

fn links(class: &LinkClass, tables: &Tables) -> Option<Vec<Process>> {
    (class.links.len() < tables.n()).then(|| class.links.iter().copied().map(Process).collect())
}
