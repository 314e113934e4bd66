//! The step as an operator on one number for each orbit of a set, and 0 everywhere else.

use crate::step::{Combine, MeanStep};
use crate::{Mdp, Orbits};
use rayon::prelude::*;
use ringcheck_base::{Jagged, Limit};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The entries of a vector that a thread takes in one go.
pub(crate) const GRAIN: usize = 1 << 15;
/// The most entries for which the matrix of a policy is built.
const MATRIX: f64 = (1 << 26) as f64;

pub(crate) struct Operator<'a> {
    mdp: &'a Mdp<'a>,
    set: &'a Orbits,
    step: MeanStep<'a, f64>,
    /// For each slot, the index of its orbit in the set, or one that is past the end.
    indices: Vec<u32>,
    dense: Vec<f64>,
}

impl<'a> Operator<'a> {
    pub fn new(mdp: &'a Mdp<'a>, set: &'a Orbits) -> Result<Self, Limit> {
        let mut indices = mdp.dense(u32::MAX)?;
        mdp.paint(&mut indices, set, &|index| index as u32)?;
        Ok(Self {
            mdp,
            set,
            step: MeanStep::new(mdp, set),
            indices,
            dense: mdp.dense(0.0)?,
        })
    }

    /// One step from `values`, where the configurations outside the set have the value `outside`.
    pub fn apply(
        &mut self,
        values: &[f64],
        outside: f64,
        results: &mut [f64],
        decide: Combine<f64>,
    ) -> Result<(), Limit> {
        let chunks = self
            .dense
            .par_chunks_mut(GRAIN)
            .zip(self.indices.par_chunks(GRAIN));
        chunks.for_each(|(dense, indices)| {
            for (value, &index) in dense.iter_mut().zip(indices) {
                *value = values.get(index as usize).copied().unwrap_or(outside);
            }
        });
        self.step.apply(&self.dense, results, decide)
    }

    /// One step from `values` by the choices that make it greatest, and those choices.
    pub fn maximise(&mut self, values: &[f64], results: &mut [f64]) -> Result<Policy, Limit> {
        let chosen: Vec<AtomicU32> = values.iter().map(|_| AtomicU32::new(0)).collect();
        self.apply(values, 0.0, results, &|index, _, values| {
            let best = (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]));
            let best = best.expect("deadlocks are ruled out");
            chosen[index].store(best as u32, Relaxed);
            values[best]
        })?;
        Ok(Policy(
            chosen.into_iter().map(AtomicU32::into_inner).collect(),
        ))
    }

    /// The Markov chain that is left when the daemon follows `policy`.
    pub fn chain(&self, policy: Policy) -> Result<Chain, Limit> {
        let (mut rows, most) = (Jagged::new(), self.step.cost.min(MATRIX));
        let bytes = |entries: f64| (2.0 * entries) as u64 * size_of::<(u32, f64)>() as u64;
        for (index, (&code, &chosen)) in self.set.codes.iter().zip(&policy.0).enumerate() {
            // A matrix has to pay for itself, and the rows so far show early on that it will not.
            let share = (index as f64 / policy.0.len() as f64 + 0.01).min(1.0);
            let mut room = most * share - rows.items().len() as f64;
            let (situation, mut choices) = (self.mdp.situation(code), 0..chosen);
            situation.choices(&mut |choice| {
                if choices.next().is_some() {
                    return ControlFlow::Continue(());
                }
                room -= situation.width(choice) as f64;
                if room >= 0.0 {
                    situation.outcomes(choice, &mut |slot, probability| {
                        if self.indices[slot] != u32::MAX {
                            rows.push((self.indices[slot], probability));
                        }
                    });
                }
                ControlFlow::Break(())
            })?;
            let growth = bytes(rows.items().len() as f64);
            if room < 0.0 || index % 4096 == 0 && self.mdp.budget.admit(growth).is_err() {
                return Ok(Chain::Implicit(policy));
            }
            rows.end_list();
        }
        Ok(Chain::Matrix(rows))
    }

    /// One step of `chain` from `values`.
    pub fn follow(
        &mut self,
        chain: &Chain,
        values: &[f64],
        results: &mut [f64],
    ) -> Result<(), Limit> {
        match chain {
            Chain::Implicit(Policy(chosen)) => {
                self.apply(values, 0.0, results, &|index, _, all| {
                    all[chosen[index] as usize]
                })
            }
            Chain::Matrix(rows) => {
                let rows_done = results.par_iter_mut().enumerate().with_min_len(GRAIN / 8);
                rows_done.for_each(|(index, result)| {
                    let part =
                        |&(next, probability): &(u32, f64)| probability * values[next as usize];
                    *result = rows[index].iter().map(part).sum();
                });
                self.mdp.budget.check()
            }
        }
    }
}

/// For each orbit, the number of the daemon's choice.
pub(crate) struct Policy(Vec<u32>);

/// A step in which the daemon has no choice left.
pub(crate) enum Chain {
    Implicit(Policy),
    /// For each orbit, the orbits that it leads to, and with what probability.
    Matrix(Jagged<(u32, f64)>),
}
