//! A ring in motion. A move re-evaluates three processes, however many there are.

use crate::outcomes::Outcomes;
use crate::{BATCH, Result};
use fastrand::Rng;
use ringcheck_base::Budget;
use ringcheck_model::{Census, Instance, KindId, Labels, Local, Process, RuleId, Term};
use smallvec::SmallVec;

/// One process's move.
pub struct Update {
    pub process: Process,
    pub rule: RuleId,
    pub next: SmallVec<[i64; 3]>,
}

/// The moves of a step, or those that a process can choose from.
pub type Updates = SmallVec<[Update; 2]>;

/// What is remembered of a process's view, beside the values among its labels. It is small, so that
/// a large ring stays in the cache.
#[derive(Clone, Copy, Default)]
struct Remembered {
    /// Its index in `Simulator::privileged`.
    slot: Option<u32>,
    bits: u32,
}

pub struct Simulator<'a> {
    pub instance: &'a Instance,
    pub outcomes: Outcomes<'a>,
    views: Vec<Remembered>,
    /// Every process's [`Labels::values`], end to end.
    label_values: Vec<i64>,
    privileged: Vec<Process>,
    /// That of the target, and that of the assumption if there is one.
    censuses: Vec<Census<'a>>,
    /// Whether they read the labels of neighbours.
    wide: bool,
}

impl<'a> Simulator<'a> {
    /// The memory that any simulation of `instance` takes, with the copy of its start.
    pub fn bytes(instance: &Instance) -> u64 {
        let each = 2 * instance.variables().len() * size_of::<i64>()
            + size_of::<(Remembered, KindId, Local)>();
        each as u64 * instance.n() as u64
    }

    /// A ring in the configuration of `outcomes`.
    pub fn new(outcomes: Outcomes<'a>, budget: &Budget) -> Result<Self> {
        let (instance, n) = (outcomes.instance, outcomes.instance.n());
        let conditions = instance.conditions();
        let conditions = [&conditions.target]
            .into_iter()
            .chain(&conditions.assumption);
        let mut terms = conditions.clone().flat_map(|condition| condition.terms());
        let mut ring = Self {
            instance,
            outcomes,
            views: vec![Remembered::default(); n],
            label_values: Vec::new(),
            privileged: Vec::new(),
            censuses: conditions.map(Census::new).collect(),
            wide: terms.any(|term| matches!(term, Term::Neighbours(_))),
        };
        for process in Process::all(n) {
            let labels = ring.outcomes.labels(process)?;
            ring.label_values.extend(&labels.values);
            ring.relabel(process, &labels);
            if (process.index() as u64 + 1).is_multiple_of(BATCH) {
                budget.check()?;
            }
        }
        Process::all(n).for_each(|process| ring.count(process, Census::add));
        Ok(ring)
    }

    pub fn n(&self) -> usize {
        self.views.len()
    }

    pub fn state(&self, process: Process) -> &[i64] {
        self.outcomes.state(process)
    }

    /// The privileged processes, in no order.
    pub fn privileged(&self) -> &[Process] {
        &self.privileged
    }

    pub fn is_privileged(&self, process: Process) -> bool {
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
    pub fn moves(&self, process: Process, coins: &mut Rng) -> Result<Updates> {
        let (mut moves, mut seen) = (Updates::new(), 0.0);
        self.outcomes.moves(process, |rule, next, probability| {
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
                    let next = SmallVec::from_slice(next);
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
        states: impl IntoIterator<Item = (Process, &'s [i64])>,
        touched: &mut Vec<Process>,
    ) -> Result<()> {
        touched.clear();
        for (process, next) in states {
            self.outcomes.assign(process, next);
            for member in process.neighbourhood(self.n()) {
                // Movers ascend, so this leaves the list all but sorted.
                if !touched.iter().rev().take(2).any(|&other| other == member) {
                    touched.push(member);
                }
            }
        }
        touched.sort();
        touched.dedup();
        touched
            .iter()
            .try_for_each(|&process| self.refresh(process))
    }

    /// Evaluates a view again. Only a change in its labels' values concerns its neighbours.
    fn refresh(&mut self, process: Process) -> Result<()> {
        let labels = self.outcomes.labels(process)?;
        let (before, count) = (self.views[process].bits, labels.values.len());
        if count == 0 || labels.values[..] == self.label_values[process.index() * count..][..count]
        {
            (self.censuses.iter_mut()).for_each(|census| census.change_bits(before, labels.bits));
            self.relabel(process, &labels);
        } else {
            // On a ring of two, both neighbours are one process.
            let view = process.neighbourhood(self.n());
            let readers = if self.wide {
                &view[..self.n().min(3)]
            } else {
                &view[1..2]
            };
            readers.iter().for_each(|&p| self.count(p, Census::remove));
            self.relabel(process, &labels);
            readers.iter().for_each(|&p| self.count(p, Census::add));
        }
        Ok(())
    }

    fn count(&mut self, process: Process, change: impl Fn(&mut Census<'a>, [&Labels; 3])) {
        let own = self.labels(process);
        let [left, _, right] = process.neighbourhood(self.n());
        let beside = self.wide.then(|| [left, right].map(|p| self.labels(p)));
        let view = (beside.as_ref()).map_or([&own; 3], |[left, right]| [left, &own, right]);
        for census in &mut self.censuses {
            change(census, view);
        }
    }

    /// Those labels of `process` that ring conditions read.
    fn labels(&self, process: Process) -> Labels {
        let view = self.views[process];
        let mut labels = Labels {
            privileged: view.slot.is_some(),
            bits: view.bits,
            ..Labels::default()
        };
        if !self.label_values.is_empty() {
            let count = self.label_values.len() / self.n();
            (labels.values)
                .extend_from_slice(&self.label_values[process.index() * count..][..count]);
        }
        labels
    }

    fn relabel(&mut self, process: Process, labels: &Labels) {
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
        let (bits, count) = (labels.bits, labels.values.len());
        self.views[process] = Remembered { slot, bits };
        if count > 0 {
            self.label_values[process.index() * count..][..count].copy_from_slice(&labels.values);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ringcheck_model::Model;

    #[test]
    fn counting_as_it_goes_agrees_with_counting_afresh() {
        let conditions = [
            "count(privileged) % 2 == 1",
            "count(privileged && right.privileged || left.big) % 2 == 1",
            "distinct(x + left.x) != any(left.privileged)",
        ];
        for (condition, n) in conditions.iter().flat_map(|c| (2..6).map(move |n| (c, n))) {
            let source = format!(
                "model m var x: 0..4 let big = x > right.x
                 rule Copy: x < left.x -> x := left.x legitimate {condition}"
            );
            let model = Model::parse("m.ring", &source).unwrap();
            let instance = model.instantiate(n, &[]).unwrap();
            let mut ring = Simulator::new(
                Outcomes::new(&instance, None, vec![0; n]),
                &Budget::default(),
            )
            .unwrap();
            let mut rng = Rng::with_seed(1);
            for _ in 0..200 {
                let change = [(Process(rng.usize(..n)), &[rng.i64(0..5)][..])];
                ring.assign(change, &mut Vec::new()).unwrap();
                let configuration = ring.outcomes.values.iter().map(|&x| vec![x]).collect();
                let labels = instance.labels(&configuration).unwrap();
                let afresh = instance.conditions().target.holds_in(n, |p| &labels[p]);
                assert_eq!(ring.is_settled(), afresh, "{condition}, {configuration:?}");
            }
        }
    }
}
