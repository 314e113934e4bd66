//! A ring in motion. A move re-evaluates three processes, however many there are.

use crate::{BATCH, Result};
use fastrand::Rng;
use ringcheck_base::Budget;
use ringcheck_model::{Census, Instance, Labels, Probability, RuleId, Scratch, Term, Values};
use std::cell::RefCell;

/// One process's move.
pub struct Update {
    pub process: usize,
    pub rule: RuleId,
    pub next: Values,
}

/// What is remembered of a process's view.
#[derive(Clone, Default)]
struct View {
    /// Its index in `Simulator::privileged`.
    slot: Option<u32>,
    labels: Labels,
}

pub struct Simulator<'a> {
    pub instance: &'a Instance,
    variables: usize,
    /// Every process's values, end to end.
    pub values: Vec<i64>,
    views: Vec<View>,
    privileged: Vec<usize>,
    /// That of the target, and that of the assumption if there is one.
    censuses: Vec<Census<'a>>,
    /// Whether they read the labels of neighbours.
    wide: bool,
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
        let conditions = instance.conditions();
        let conditions = [&conditions.target]
            .into_iter()
            .chain(&conditions.assumption);
        let mut terms = conditions.clone().flat_map(|condition| condition.terms());
        let mut ring = Self {
            instance,
            variables: values.len() / n,
            values,
            views: vec![View::default(); n],
            privileged: Vec::new(),
            censuses: conditions.map(Census::new).collect(),
            wide: terms.any(|term| matches!(term, Term::Neighbours(_))),
            scratch: RefCell::default(),
        };
        for process in 0..n {
            ring.relabel(process, ring.evaluate(process, |_, _, _| {})?);
            if (process as u64 + 1).is_multiple_of(BATCH) {
                budget.check()?;
            }
        }
        (0..n).for_each(|process| ring.count(process, Census::add));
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

    /// Whether the configuration meets the model's target.
    pub fn is_settled(&self) -> bool {
        self.censuses[0].holds()
    }

    /// 0 if the configuration meets the model's assumption, as [`Census::distance`].
    pub fn distance_from_assumption(&self) -> u64 {
        self.censuses.get(1).map_or(0, Census::distance)
    }

    /// The move of each enabled rule of `process`, with its coins tossed.
    pub fn moves(&self, process: usize, coins: &mut Rng) -> Result<Vec<Update>> {
        let (mut moves, mut seen) = (Vec::<Update>::new(), 0.0);
        self.evaluate(process, |rule, next, probability| {
            match moves.last_mut().filter(|last| last.rule == rule) {
                // A result takes the place of those before it by its share of them all.
                Some(last) => {
                    seen += probability.get();
                    if coins.f64() * seen < probability.get() {
                        last.next.copy_from_slice(next);
                    }
                }
                None => {
                    seen = probability.get();
                    let next = next.to_vec();
                    moves.push(Update {
                        process,
                        rule,
                        next,
                    });
                }
            }
        })?;
        Ok(moves)
    }

    /// Gives processes new states at once, and lists in `touched` those whose view may change.
    pub fn assign<'s>(
        &mut self,
        states: impl IntoIterator<Item = (usize, &'s [i64])>,
        touched: &mut Vec<usize>,
    ) -> Result<()> {
        touched.clear();
        for (process, next) in states {
            self.values[process * self.variables..][..self.variables].copy_from_slice(next);
            touched.extend(self.instance.view(process));
        }
        touched.sort_unstable();
        touched.dedup();
        touched
            .iter()
            .try_for_each(|&process| self.refresh(process))
    }

    /// Evaluates a view again. Most often its labels stay, and nothing has to be counted again.
    fn refresh(&mut self, process: usize) -> Result<()> {
        let labels = self.evaluate(process, |_, _, _| {})?;
        if labels != self.views[process].labels {
            // On a ring of two, both neighbours are one process.
            let view = self.instance.view(process);
            let readers = if self.wide {
                &view[..self.n().min(3)]
            } else {
                &view[1..2]
            };
            readers.iter().for_each(|&p| self.count(p, Census::remove));
            self.relabel(process, labels);
            readers.iter().for_each(|&p| self.count(p, Census::add));
        }
        Ok(())
    }

    fn count(&mut self, process: usize, change: impl Fn(&mut Census<'a>, [&Labels; 3])) {
        let view = if self.wide {
            self.instance.view(process)
        } else {
            [process; 3]
        };
        for census in &mut self.censuses {
            change(census, view.map(|process| &self.views[process].labels));
        }
    }

    fn evaluate(
        &self,
        process: usize,
        visit: impl FnMut(RuleId, &[i64], Probability),
    ) -> Result<Labels> {
        let view = self
            .instance
            .view(process)
            .map(|process| self.state(process));
        Ok(self
            .instance
            .visit_moves(process, view, &mut self.scratch.borrow_mut(), visit)?)
    }

    fn relabel(&mut self, process: usize, labels: Labels) {
        let slot = match (self.views[process].slot, labels.privileged) {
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
        self.views[process] = View { slot, labels };
    }
}
