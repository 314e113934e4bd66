//! A ring in motion. A move re-evaluates three processes, however many there are.

use crate::{BATCH, Result};
use ringcheck_base::Budget;
use ringcheck_model::{Instance, Marks, Scratch, Values};
use std::cell::RefCell;

/// One process's move.
pub struct Update {
    pub process: usize,
    pub rule: u32,
    pub next: Values,
}

/// What is remembered of a process's view.
#[derive(Clone, Copy, Default)]
struct View {
    /// Its index in `Simulator::privileged`.
    slot: Option<u32>,
    token: bool,
    terms: u32,
}

pub struct Simulator<'a> {
    pub instance: &'a Instance,
    variables: usize,
    /// Every process's values, end to end.
    pub values: Vec<i64>,
    views: Vec<View>,
    privileged: Vec<usize>,
    tokens: usize,
    counts: Vec<u32>,
    scratch: RefCell<Scratch>,
}

impl<'a> Simulator<'a> {
    /// The memory that any simulation of `instance` takes, with the copy of its start.
    pub fn bytes(instance: &Instance) -> u64 {
        let each = 2 * instance.variables().len() * size_of::<i64>() + size_of::<View>();
        each as u64 * instance.n() as u64
    }

    /// A ring in the configuration that `values` spells out, process by process.
    pub fn new(instance: &'a Instance, values: Vec<i64>, budget: &Budget) -> Result<Self> {
        let n = instance.n();
        let mut ring = Self {
            instance,
            variables: values.len() / n,
            values,
            views: vec![View::default(); n],
            privileged: Vec::new(),
            tokens: 0,
            scratch: RefCell::default(),
            counts: vec![
                0;
                instance
                    .legitimacy()
                    .map_or(0, |legitimacy| legitimacy.terms())
            ],
        };
        for process in 0..n {
            ring.refresh(process)?;
            if (process as u64 + 1).is_multiple_of(BATCH) {
                budget.check()?;
            }
        }
        Ok(ring)
    }

    pub fn n(&self) -> usize {
        self.views.len()
    }

    pub fn state(&self, process: usize) -> &[i64] {
        &self.values[process * self.variables..][..self.variables]
    }

    /// The privileged processes, in no order.
    pub fn privileged(&self) -> &[usize] {
        &self.privileged
    }

    pub fn is_privileged(&self, process: usize) -> bool {
        self.views[process].slot.is_some()
    }

    /// Whether the configuration is in the declared legitimate set, or else has k tokens.
    pub fn is_settled(&self) -> bool {
        match self.instance.legitimacy() {
            Some(legitimacy) => legitimacy.holds(&self.counts),
            None => Some(self.tokens) == self.instance.spec().privileges,
        }
    }

    /// The moves that `process` can make.
    pub fn moves(&self, process: usize) -> Result<Vec<Update>> {
        let mut moves = Vec::new();
        self.evaluate(process, |rule, next| {
            moves.push(Update {
                process,
                rule,
                next: next.to_vec(),
            })
        })?;
        Ok(moves)
    }

    /// Makes `moves` at once, and lists in `touched` the processes whose view they may change.
    pub fn step(&mut self, moves: &[Update], touched: &mut Vec<usize>) -> Result<()> {
        touched.clear();
        for Update { process, next, .. } in moves {
            self.values[process * self.variables..][..self.variables].copy_from_slice(next);
            touched.extend(self.instance.view(*process));
        }
        touched.sort_unstable();
        touched.dedup();
        touched
            .iter()
            .try_for_each(|&process| self.refresh(process))
    }

    fn evaluate(&self, process: usize, visit: impl FnMut(u32, &[i64])) -> Result<Marks> {
        let view = self
            .instance
            .view(process)
            .map(|process| self.state(process));
        Ok(self
            .instance
            .visit_moves(process, view, &mut self.scratch.borrow_mut(), visit)?)
    }

    fn refresh(&mut self, process: usize) -> Result<()> {
        let mut privileged = false;
        let Marks { token, terms, .. } = self.evaluate(process, |_, _| privileged = true)?;
        let old = self.views[process];
        for (term, count) in self.counts.iter_mut().enumerate() {
            *count = *count + (terms >> term & 1) - (old.terms >> term & 1);
        }
        self.tokens = self.tokens + usize::from(token) - usize::from(old.token);
        let slot = match (old.slot, privileged) {
            (None, true) => {
                self.privileged.push(process);
                Some(self.privileged.len() as u32 - 1)
            }
            (Some(slot), false) => {
                self.privileged.swap_remove(slot as usize);
                if let Some(&moved) = self.privileged.get(slot as usize) {
                    self.views[moved].slot = Some(slot);
                }
                None
            }
            (slot, _) => slot,
        };
        self.views[process] = View { slot, token, terms };
        Ok(())
    }
}
